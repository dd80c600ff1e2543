"""Runs the workers until the process is told to stop."""

import asyncio
import logging
import signal

from apps.operations.holds import resume_for_new_keys
from apps.operations.shop import open_shop
from apps.server_log import start_logging
from apps.worker.assembly import working
from apps.worker.schedules import ensure_schedules

log = logging.getLogger("shopforge.worker")


def serve() -> None:
    start_logging(log)
    asyncio.run(_serve())


async def _serve() -> None:
    stop = asyncio.Event()
    async with open_shop(log.info) as shop:
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await resume_for_new_keys(shop)
        await ensure_schedules(shop)
        async with working(shop):
            log.info("Working for Temporal at %s.", shop.endpoints.temporal_address)
            await stop.wait()
            log.info("Stopping, once any paid calls have come back.")
