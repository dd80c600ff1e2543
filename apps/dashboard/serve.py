"""Serves the dashboard until the process is told to stop."""

import asyncio
import logging
import socket

import uvicorn

from apps.dashboard.app import create_app
from apps.operations.shop import open_shop
from apps.server_log import start_logging
from shopforge.errors import UnusableInputError

log = logging.getLogger("shopforge.dashboard")

STOP_PATIENCE_SECONDS = 2


def listen_on(host: str, port: int) -> socket.socket:
    """A browser that comes before the shop is open then waits, and is not turned away."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise UnusableInputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from error


def serve(listener: socket.socket) -> None:
    start_logging(log)
    asyncio.run(_serve(listener))


async def _serve(listener: socket.socket) -> None:
    async with open_shop(log.info) as shop:
        server: uvicorn.Server = uvicorn.Server(
            uvicorn.Config(
                create_app(shop, is_stopping=lambda: server.should_exit),
                log_config=None,
                # The login link and a vendor's consent carry secrets in their queries.
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=STOP_PATIENCE_SECONDS,
            )
        )
        log.info("Serving on %s, port %d.", *listener.getsockname()[:2])
        await server.serve([listener])
