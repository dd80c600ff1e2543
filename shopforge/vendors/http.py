"""What the clients that speak plain HTTP share."""

import asyncio
from functools import cache

import httpx2

from shopforge.messages.holds import Vendor
from shopforge.vendors.errors import NEVER_SENT, ReplyLostError, VendorDownError

# Reading the certificates takes far longer than a call.
_trusted = cache(httpx2.create_ssl_context)


def new_client() -> httpx2.AsyncClient:
    return httpx2.AsyncClient(verify=_trusted())


async def send_once(
    http: httpx2.AsyncClient, request: httpx2.Request, vendor: Vendor, timeout: float
) -> httpx2.Response:
    """Its errors have no cause attached, because the library's may quote a header."""
    request.extensions["timeout"] = httpx2.Timeout(timeout).as_dict()
    try:
        # The library's timeout bounds each read, and a lease has to outlast the whole call.
        async with asyncio.timeout(timeout):
            return await http.send(request)
    except NEVER_SENT:
        raise VendorDownError(f"{vendor} cannot be reached.") from None
    except (httpx2.HTTPError, TimeoutError):
        raise ReplyLostError(f"{vendor}'s reply was lost.") from None


def body_of(response: httpx2.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return None
