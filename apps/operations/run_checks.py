"""A run that was terminated, or whose code fails, cannot say so in Postgres. These checks do."""

import asyncio
from contextlib import suppress
from datetime import timedelta

from apps.operations.shop import Shop
from shopforge.errors import OutageError
from shopforge.messages.pack import PackState

WATCH_SECONDS = 3
# A pack's row is written just before its run starts.
RUN_START_GRACE = timedelta(seconds=10)
# The rest of a batch only waits for its turn, and is asked about as it moves up.
QUEUED_CHECKED = 6
STUCK = "Its workflow code fails each time a worker tries it. See `replay`, then `retry`."


async def check_run(shop: Shop, pack_id: str) -> None:
    """Records what is wrong with a live pack's run, or that nothing is any longer."""
    async with shop.database.snapshot() as reading:
        pack = next(iter(await reading.packs.live(pack_id)), None)
    if pack is None:
        return
    # Temporal's SDK is slow to import.
    from apps.operations.runs import health_of

    health = await health_of(shop, pack_id)
    error = STUCK if health.stuck else None
    # A run that ended before the last change is the one that a new run is about to follow.
    is_overdue = pack.unchanged_for > RUN_START_GRACE or health.was_stopped_after(pack.changed_at)
    if health.ended and is_overdue:
        error = f"Its run in Temporal is {health.ended}."
    if error != pack.error:
        async with shop.database.transaction() as transaction:
            if error:
                await transaction.packs.set_run_error(pack, error)
            else:
                await transaction.packs.clear_run_error(pack_id)


async def watch_runs(shop: Shop) -> None:
    """Each worker does this until it stops, so that a list of packs need not ask Temporal."""
    while True:
        with suppress(OutageError):
            for pack_id in await _doubted(shop):
                await check_run(shop, pack_id)
        await asyncio.sleep(WATCH_SECONDS)


async def _doubted(shop: Shop) -> set[str]:
    """Packs at work, which may be stuck, and those on which Postgres and Temporal disagree."""
    from apps.operations.runs import count_running, those_running

    async with shop.database.snapshot() as reading:
        live = await reading.packs.live()
    well = [pack for pack in live if pack.error is None]
    at_work = [pack for pack in well if pack.state is PackState.WORKING]
    queue = [pack.id for pack in at_work if pack.batch]
    doubted = {*(pack.id for pack in at_work if not pack.batch), *queue[:QUEUED_CHECKED]}
    # Counting a thousand runs costs next to nothing, and listing them does not.
    if await count_running(shop) != len(well):
        running = await those_running(shop, (pack.id for pack in live))
        doubted |= running ^ {pack.id for pack in well}
    return doubted


async def checked_against_run(shop: Shop, pack_id: str) -> dict[str, object]:
    await check_run(shop, pack_id)
    async with shop.database.snapshot() as reading:
        error = (await reading.packs.get(pack_id)).error
    return {"error": error} if error else {}
