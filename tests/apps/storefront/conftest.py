import httpx2
import pytest

from apps.storefront.app import create_app
from tests.shirt_store import ADDRESS


@pytest.fixture
def visitor(counter):
    """Makes a client of the storefront, with the keys that the store has at that moment."""

    def new():
        transport = httpx2.ASGITransport(create_app(counter.shop, counter.clients))
        return httpx2.AsyncClient(transport=transport, base_url=ADDRESS)

    return new
