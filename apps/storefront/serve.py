"""Serves the storefront until the process is told to stop."""

import asyncio
import logging
from contextlib import suppress

import uvicorn

from apps.operations.shop import open_shop
from apps.server_log import start_logging
from apps.storefront.app import create_app
from shopforge.vendors.clients import Clients

log = logging.getLogger("shopforge.storefront")

STOP_PATIENCE_SECONDS = 5


def serve(host: str, port: int) -> None:
    start_logging(log)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(host, port))


async def _serve(host: str, port: int) -> None:
    async with open_shop(log.info) as shop, Clients(shop.environment) as clients:
        config = uvicorn.Config(
            create_app(shop, clients),
            host=host,
            port=port,
            log_config=None,
            # An order's address is its only lock.
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=STOP_PATIENCE_SECONDS,
        )
        log.info("Serving the store at http://%s:%d.", host, port)
        await uvicorn.Server(config).serve()
