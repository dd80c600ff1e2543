from datetime import UTC, datetime, timedelta

import pytest

from shopforge.messages.pins import PinExport, PinRetry, PinState
from tests.pins import PinShop


@pytest.mark.parametrize("decision", [PinRetry, PinExport])
async def test_a_closed_window_is_named_with_a_way_on(database, store, pinterest, decision):
    shop = PinShop(database, store, pinterest.keys())
    revision, last = await shop.at_review(), datetime.now(UTC).date() + timedelta(days=2)
    await shop.signal("approve", {"revision": revision, "last_day": str(last)})
    refused = [each.changed(state=PinState.REFUSED) for each in await shop.picked()]
    async with database.transaction() as transaction:
        await transaction.pins.save(*refused)
    await shop.let_pass("pack", days=14)

    ruling = await shop.signal(decision.signal, {"revision": revision})
    assert ruling.outcome is None
    assert ruling.detail.startswith("It is too late for these pins")
    assert "`pins pack --cancel`" in ruling.detail and "fewer" not in ruling.detail
    assert await shop.states() == ["refused"] * 2
