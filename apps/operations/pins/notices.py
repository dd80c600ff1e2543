"""Finds the packs whose pins need the owner's attention."""

from db.database import Transaction
from shopforge.messages.holds import Vendor
from shopforge.messages.pins.pins import NOTICE, PinState


async def pin_notices(reading: Transaction, only: str | None = None) -> dict[str, str]:
    """A few words on why, for each such pack or for the one that is named."""
    pins, notices = reading.pins, {}
    if pause := await reading.vendors.pause_of(Vendor.PINTEREST):
        queued = await pins.packs_with(PinState.QUEUED, only)
        notices = dict.fromkeys(queued, f"Its pins are paused. {pause.reason}")
    for pack_id in await pins.deferred(NOTICE, only):
        notices[pack_id] = "Its next pins are due to be exported."
    for pack_id in await pins.packs_with(PinState.REFUSED, only):
        notices[pack_id] = "Some of its pins were refused."
    for pack_id in await pins.packs_with(PinState.UNKNOWN, only):
        notices[pack_id] = "One of its pins may or may not have been posted."
    for each in await pins.unsettled_sets(only):
        if each.hold:
            notices[each.pack_id] = "Its pins are held. " + each.hold.reason
        elif each.is_in_review:
            notices[each.pack_id] = "Its pins are waiting for you to pick."
    return notices
