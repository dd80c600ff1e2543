"""Takes up a failed or rejected pack in a new run, which reuses all finished work."""

import asyncio

from apps.operations.decide import decide
from apps.operations.holds import refresh_settings
from apps.operations.patience import poll
from apps.operations.runs import health_of, start_run
from apps.operations.shop import Shop
from apps.operations.status import state_of
from services.pack import reopen
from shopforge.errors import ShopForgeError, UnusableInputError
from shopforge.messages.decisions import Edit
from shopforge.messages.pack import PackState

CLOSING_PATIENCE_SECONDS = 60


async def retry(shop: Shop, pack_id: str) -> None:
    status = await state_of(shop, pack_id)
    pack, review = status.pack, status.open_review
    if review and review.proposal.hold:
        await decide(shop, pack_id, Edit(revision=review.revision))
        return
    if pack.state not in (PackState.FAILED, PackState.REJECTED):
        raise UnusableInputError(
            f"Pack {pack_id} is {pack.state}. `retry` is for a pack that has failed, was rejected, "
            "or waits for a vendor or a budget."
        )
    await wait_for_last_run(shop, pack_id)
    await refresh_settings(shop, pack_id)
    await reopen(shop.database, pack_id)
    await start_run(shop, pack)


async def wait_for_last_run(shop: Shop, pack_id: str) -> None:
    """A run that is started too soon would join the one that is about to end."""

    async def last_run_closed() -> bool | None:
        # If the pack is live again, another command got there first.
        is_live = (await state_of(shop, pack_id)).pack.state.is_live
        return is_live or bool((await health_of(shop, pack_id)).ended) or None

    try:
        await asyncio.wait_for(poll(last_run_closed), CLOSING_PATIENCE_SECONDS)
    except TimeoutError:
        raise ShopForgeError("Its last run needs a worker to end it. See `doctor`.") from None
