"""All that waits for the owner."""

from db.database import Transaction
from services.waiting import merch_drops, merch_orders
from shopforge.messages.waiting import Waiting

SOURCES = (merch_orders.waiting, merch_drops.waiting)


async def all_waiting(reading: Transaction) -> list[Waiting]:
    """Trouble comes first."""
    found = [each for source in SOURCES for each in await source(reading)]
    return sorted(found, key=lambda each: not each.is_trouble)
