"""Serves the dashboard until the process is told to stop."""

import asyncio
import logging

import uvicorn

from apps.dashboard.app import create_app
from apps.operations.shop import open_shop

log = logging.getLogger("shopforge.dashboard")

STOP_PATIENCE_SECONDS = 2


def serve(host: str, port: int) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    log.setLevel(logging.INFO)
    asyncio.run(_serve(host, port))


async def _serve(host: str, port: int) -> None:
    async with open_shop(log.info) as shop:
        server: uvicorn.Server = uvicorn.Server(
            uvicorn.Config(
                create_app(shop, is_stopping=lambda: server.should_exit),
                host=host,
                port=port,
                log_config=None,
                # The login link and a vendor's consent carry secrets in their queries.
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=STOP_PATIENCE_SECONDS,
            )
        )
        log.info("Serving on %s, port %d.", host, port)
        await server.serve()
