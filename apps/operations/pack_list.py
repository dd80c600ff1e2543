"""Every pack at a glance: a fixed number of light queries, and few questions to Temporal."""

import asyncio
from decimal import Decimal

from apps.operations.pin_notices import pin_notices
from apps.operations.run_checks import checked_against_run
from apps.operations.shop import Shop
from shopforge.errors import UnusableInputError
from shopforge.messages.batches import Batch, PackRow
from shopforge.messages.holds import Vendor
from shopforge.messages.pack import PackState

# The rest of a batch only waits for its turn, and is asked about as it moves up.
QUEUED_CHECKED = 6


async def list_packs(
    shop: Shop, batch_id: str | None = None, *, check_paused: bool = False
) -> list[PackRow]:
    """Oldest first. `check_paused` costs the import of Temporal's SDK, even if nothing works."""
    async with shop.database.snapshot() as reading:
        rows = await reading.packs.rows(batch_id)
        costs, notices = await reading.ledger.settled_by_account(), await pin_notices(reading)
    at_work = [row for row in rows if row.state is PackState.WORKING]
    queue = [row.id for row in at_work if row.batch]
    doubted = {*(row.id for row in at_work if not row.batch), *queue[:QUEUED_CHECKED]}
    if check_paused and (live := [row.id for row in rows if row.state.is_live]):
        from apps.operations.runs import without_runs

        doubted.update(await without_runs(shop, live))
    checks = await asyncio.gather(*(checked_against_run(shop, each) for each in doubted))
    troubles = dict(zip(doubted, checks, strict=True))

    def completed(row: PackRow) -> PackRow:
        known = {"cost": costs.get(row.id, Decimal(0)), "pins_notice": notices.get(row.id)}
        trouble = troubles.get(row.id, {})
        no_review = {"review": None, "revision": None} if "state" in trouble else {}
        return row.model_copy(update={**known, **trouble, **no_review})

    return [completed(row) for row in rows]


async def batch_named(shop: Shop, batch_id: str) -> Batch:
    async with shop.database.snapshot() as reading:
        batch = next((each for each in await reading.batches.all() if each.id == batch_id), None)
    if batch is None:
        raise UnusableInputError(f"There is no batch {batch_id!r}. `status` lists the packs.")
    return batch.model_copy(update={"packs": tuple(await list_packs(shop, batch_id))})


async def batch_of(shop: Shop, pack_id: str) -> Batch | None:
    async with shop.database.snapshot() as reading:
        batch_id = await reading.batches.id_of(pack_id)
    return await batch_named(shop, batch_id) if batch_id else None


async def revoked_vendors(shop: Shop) -> list[Vendor]:
    """A Schedule that loses its token stops, and no pack is held to say so."""
    async with shop.database.snapshot() as reading:
        stored = {v: await reading.connections.find(v) for v in (Vendor.ETSY, Vendor.PINTEREST)}
    if not (doubted := [vendor for vendor, each in stored.items() if each and not each.tokens]):
        return []
    # The vendors' clients are slow to import.
    from services.connections import Connections

    connections = Connections(shop.database, shop.environment)
    return [
        vendor
        for vendor in doubted
        if await connections.is_connected(vendor) and await connections.is_revoked(vendor)
    ]
