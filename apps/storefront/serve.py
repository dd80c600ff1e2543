"""The storefront as `apps.serving` runs it."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from starlette.types import ASGIApp

from apps.operations.shop import Shop
from apps.storefront.app import create_app
from shopforge.vendors.clients import Clients


@asynccontextmanager
async def open_app(shop: Shop, _is_stopping: Callable[[], bool]) -> AsyncIterator[ASGIApp]:
    async with Clients(shop.environment) as clients:
        yield create_app(shop, clients)
