"""A decision that finds no review open is told what the pack is doing, and what to do."""

from unittest.mock import AsyncMock

import pytest

from apps.operations.pack.decide import decide, open_review_of
from apps.operations.pack.review import submit_review
from apps.operations.pack.status import state_of
from services.pack import corrections
from shopforge.messages.pack.decisions import Approval, Edit, Rejection
from shopforge.messages.pack.pack import PackState
from shopforge.messages.pack.reviews import Outcome
from shopforge.pack.decisions import RefusedError
from tests.support.catalogue import stock
from tests.support.packs import REVISION


@pytest.mark.parametrize(
    ("state", "why"),
    [
        (PackState.DONE, "is already approved. `edit pack` changes it"),
        (PackState.REJECTED, "was rejected. `retry pack` takes it up again"),
        (PackState.FAILED, "has failed. `retry pack` takes it up again"),
    ],
)
async def test_a_pack_that_has_ended_says_how(shelf, state, why):
    await stock(shelf, "pack", "a.jpg", state=state)
    refusal = f"^Nothing was changed, because pack pack {why}.$"
    for attempt in (
        decide(shelf, "pack", Approval(revision=REVISION)),
        decide(shelf, "pack", Rejection(revision="any")),
        submit_review(shelf, "pack", Edit(revision=REVISION), approve=True),
    ):
        with pytest.raises(RefusedError, match=refusal):
            await attempt
    with pytest.raises(RefusedError, match=refusal):
        open_review_of(await state_of(shelf, "pack"))


@pytest.mark.parametrize("was", [PackState.WAITING, PackState.DONE])
async def test_a_second_edit_is_told_to_wait_for_the_first(shelf, monkeypatch, was):
    # This shop has no Temporal, so the first edit is never built.
    monkeypatch.setattr("apps.operations.pack.status.check_run", AsyncMock())
    review = await stock(shelf, "pack", "a.jpg", state=was)
    if was is PackState.DONE:
        await corrections.correct(shelf.database, "pack", Edit(revision=REVISION, price=8))
    else:
        async with shelf.database.transaction() as transaction:
            await transaction.reviews.close("pack", review, Outcome.CHANGED)
            await transaction.packs.set_state("pack", PackState.WORKING)

    second = Edit(revision=REVISION, price=9)
    refusal = (
        "^Nothing was changed, because pack pack is still working. "
        "Try again when it is ready: `status pack --wait` tells you when.$"
    )
    with pytest.raises(RefusedError, match=refusal):
        open_review_of(await state_of(shelf, "pack"))
    with pytest.raises(RefusedError, match=refusal):
        await submit_review(shelf, "pack", second, approve=False)
    with pytest.raises(RefusedError, match=refusal):
        await corrections.correct(shelf.database, "pack", second)
