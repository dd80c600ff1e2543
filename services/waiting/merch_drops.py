"""Drops and proposals of the shirt store that wait for the owner."""

from db.database import Transaction
from shopforge.messages.waiting import Waiting


async def waiting(reading: Transaction) -> list[Waiting]:
    return []
