"""Printful's rate limit, which orders, the drain and products all share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from db.database import Database
from services.vendor_health import require_unpaused
from shopforge.messages.holds import Vendor, Wait
from shopforge.vendors.clients import Clients
from shopforge.vendors.errors import RateLimitedError
from shopforge.vendors.printful.gateway import PrintfulGateway


@asynccontextmanager
async def calling_printful(database: Database, clients: Clients) -> AsyncIterator[PrintfulGateway]:
    """A call made before a lockout is over would start it again."""
    async with database.snapshot() as reading:
        await require_unpaused(reading, Vendor.PRINTFUL)
    try:
        yield clients.printful()
    except RateLimitedError as error:
        async with database.transaction() as transaction:
            wait = Wait(seconds=error.seconds or 0, reason="Printful's rate limit")
            await transaction.vendors.pause(Vendor.PRINTFUL, wait)
        raise
