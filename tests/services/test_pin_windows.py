from datetime import datetime, timedelta
from itertools import pairwise

import pytest

from shopforge.messages.pin_runs import PinsStage
from shopforge.messages.pins import PinState
from tests.pins import PinShop


@pytest.fixture
def shop(database, store, pinterest):
    shop = PinShop(database, store, pinterest.keys())
    shop.set(spacing_minutes=180, per_day=2)
    return shop


def day(ahead):
    return (datetime.now().astimezone() + timedelta(days=ahead)).date()


async def pick(shop, revision, first, last):
    window = {"first_day": str(day(first)), "last_day": str(day(last))}
    return await shop.signal("approve", {"revision": revision, **window})


async def test_pins_are_spread_over_their_window_and_hold_no_other_pack_up(shop, pinterest):
    await pick(shop, await shop.at_review(count=4), 30, 37)
    slots = [each.slot.astimezone() for each in await shop.picked()]
    assert slots[0].date() == day(30) and slots[-1].date() <= day(37)
    assert all(later - earlier > timedelta(hours=47) for earlier, later in pairwise(slots))
    assert (await shop.post()).seconds > timedelta(days=28).total_seconds()

    await shop.queue("now", count=1)
    await shop.post_all("now")
    assert [pin["title"] for pin in pinterest.pins] == ["Idea 1 of now"]


async def test_a_window_that_cannot_be_kept_leaves_the_review_open(shop):
    revision = await shop.at_review(count=4)
    for first, last, cause in (
        (3, 3, "Only 2 of 4"),
        (5, 4, "before it begins"),
        (-5, -2, "ended on"),
        (500, 510, "400 days"),
    ):
        ruling = await pick(shop, revision, first, last)
        assert (ruling.outcome, cause in ruling.detail) == (None, True), ruling.detail
    assert await shop.picked() == []
    assert (await pick(shop, revision, 3, 5)).outcome == "approved"


async def test_a_pin_that_sleeps_through_its_window_is_never_posted(shop, pinterest):
    await pick(shop, await shop.at_review(count=2), 1, 2)
    await shop.let_pass("pack", days=4)
    assert (await shop.post_all()).stage is PinsStage.DONE
    assert (await shop.states(), pinterest.pins) == (["cancelled"] * 2, [])


async def refuse_all(shop):
    refused = [each.but(state=PinState.REFUSED) for each in await shop.picked()]
    async with shop.database.transaction() as transaction:
        await transaction.pins.save(*refused)


@pytest.mark.parametrize("signal", ["retry", "export"])
async def test_a_closed_window_is_named_with_a_way_on(shop, signal):
    await pick(shop, revision := await shop.at_review(), 1, 2)
    await refuse_all(shop)
    await shop.let_pass("pack", days=14)
    ruling = await shop.signal(signal, {"revision": revision})
    assert ruling.outcome is None
    assert ruling.detail.startswith("It is too late for these pins")
    assert "`pins pack --cancel`" in ruling.detail
    assert await shop.states() == ["refused"] * 2


@pytest.mark.parametrize(("signal", "state"), [("retry", "queued"), ("export", "exported")])
async def test_those_that_still_fit_go_on_and_the_rest_are_named(shop, signal, state):
    await pick(shop, revision := await shop.at_review(count=4), 3, 5)
    await refuse_all(shop)
    # That leaves one day of the window.
    await shop.let_pass("pack", days=2)
    ruling = await shop.signal(signal, {"revision": revision})
    assert "Cancelled pin 3 and pin 4" in ruling.detail
    assert await shop.states() == [state, state, "cancelled", "cancelled"]
