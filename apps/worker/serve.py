"""Runs the workers until the process is told to stop."""

import asyncio
import logging
import signal

from apps.operations.shop import open_shop
from apps.worker.assembly import workers

log = logging.getLogger("shopforge.worker")


def serve() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    log.setLevel(logging.INFO)
    asyncio.run(_serve())


async def _serve() -> None:
    stop = asyncio.Event()
    async with open_shop(log.info) as shop:
        with workers(shop, await shop.temporal()) as (main, images):
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
            async with main, images:
                log.info(
                    "Polling %s and %s at %s.",
                    main.task_queue,
                    images.task_queue,
                    shop.endpoints.temporal_address,
                )
                await stop.wait()
