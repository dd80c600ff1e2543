"""Every link here leads to a server that the test has started, or is never fetched."""

import httpx2
import pytest

from services.links import FAILURES_BEFORE_DEAD, LinkService
from shopforge.environment import Environment
from shopforge.links import find_fault
from tests.drafts import Seller
from tests.vendors.host import FileHost
from tests.vendors.server import Response


@pytest.fixture(scope="module")
def _host():
    with FileHost() as started:
        yield started


@pytest.fixture
def host(_host):
    _host.reset()
    return _host


@pytest.mark.parametrize(
    ("response", "reason", "is_certain"),
    [
        (Response(404), "it answers 404", True),
        (Response(403), "it answers 403", True),
        (Response(503), "it answers 503", False),
        (Response(302, headers={"Location": "/v3/signin"}), "it asks the buyer to sign in", True),
        (Response(302, headers={"Location": "/set"}), "it cannot be reached", False),
    ],
)
async def test_a_fault_is_named(host, response, reason, is_certain):
    host.pages |= {"/set": response, "/v3/signin": Response()}
    fault = await find_fault(f"{host.url}/set", with_archives=False)
    assert (fault.reason, fault.is_certain) == (reason, is_certain)


@pytest.mark.parametrize("link", ["https://example.com/set", "https://my.shop.invalid/"])
async def test_an_example_address_is_dead_and_is_not_fetched(link, monkeypatch):
    monkeypatch.setattr(
        httpx2.AsyncClient, "stream", lambda *_, **__: pytest.fail("it was fetched")
    )
    assert "only an example" in (await find_fault(link, with_archives=False)).reason


async def test_a_link_dies_at_once_or_after_repeated_trouble_and_can_recover(database, home, host):
    seller, host.pages["/set"] = Seller(database, home, {}), Response()
    await seller.show(link=f"{host.url}/unapproved")
    await seller.approve()
    await seller.approve(link=f"{host.url}/set")

    async def dead_after(status):
        host.pages["/set"] = Response(status)
        return await LinkService(database, Environment()).check_links()

    statuses = [200, 404, 503, 200, *[503] * FAILURES_BEFORE_DEAD, 200]
    assert [await dead_after(status) for status in statuses] == [0, 1, 1, 0, 0, 0, 1, 0]
    assert {request.path for request in host.requests} == {"/set"}


@pytest.mark.parametrize(("path", "is_dead"), [("/set", True), ("/new", False), ("", False)])
async def test_a_dead_link_is_forgotten_once_another_is_approved(
    database, home, host, path, is_dead
):
    seller, host.pages["/set"] = Seller(database, home, {}), Response(404)
    await seller.approve(link=f"{host.url}/set")
    assert await LinkService(database, Environment()).check_links() == 1
    await seller.correct(link=path and host.url + path)
    await seller.decide("approve")
    async with database.snapshot() as reading:
        assert bool(await reading.link_checks.find(seller.id)) == is_dead
