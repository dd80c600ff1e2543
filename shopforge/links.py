"""Opens a delivery link as a buyer who is not signed in would."""

import asyncio
import re
from urllib.parse import urljoin

import httpx2

from shopforge.messages.links import LinkFault
from shopforge.vendors.http import new_client

TIMEOUT_SECONDS = 30
MAX_PAGE_BYTES = 200_000
GONE = (401, 403, 404, 410)
# Reserved for examples, so no buyer could download from them.
_PLACEHOLDER = re.compile(r"(.*\.)?(example\.(com|net|org)|example|invalid|test)\.?")
_SIGN_IN = re.compile(r"(?i)^(accounts|login)\.|/(log|sign)[-_]?in\b")
_ARCHIVE = re.compile(rb'href="([\w./-]+\.zip)"')


async def find_fault(link: str, *, with_archives: bool) -> LinkFault | None:
    """`with_archives` also tries each ZIP that the page offers. None is downloaded."""
    async with new_client() as http:
        page, fault = await _open(http, link, "it", MAX_PAGE_BYTES if with_archives else 0)
        if fault or not with_archives:
            return fault
        paths = [path.decode() for path in _ARCHIVE.findall(page)]
        for path in paths:
            _, fault = await _open(http, urljoin(link, path), path.rpartition("/")[2], 0)
            if fault:
                return fault
    return None if paths else LinkFault(reason="its page offers no download", is_certain=True)


async def _open(
    http: httpx2.AsyncClient, link: str, name: str, most: int
) -> tuple[bytes, LinkFault | None]:
    start = b""
    try:
        if _PLACEHOLDER.fullmatch(httpx2.URL(link).host):
            return start, LinkFault(reason=f"{name} is only an example address", is_certain=True)
        # Some hosts refuse HEAD, so this is a GET that is cut short.
        opening = http.stream("GET", link, follow_redirects=True, timeout=TIMEOUT_SECONDS)
        async with asyncio.timeout(TIMEOUT_SECONDS), opening as response:
            if most:
                async for chunk in response.aiter_bytes():
                    if len(start := start + chunk) >= most:
                        break
    except (httpx2.InvalidURL, UnicodeError):
        return start, LinkFault(reason=f"{name} is not a web address", is_certain=True)
    except (httpx2.HTTPError, TimeoutError):
        return start, LinkFault(reason=f"{name} cannot be reached", is_certain=False)
    status, landed = response.status_code, f"{response.url.host}{response.url.path}"
    if response.history and _SIGN_IN.search(landed):
        return start, LinkFault(reason=f"{name} asks the buyer to sign in", is_certain=True)
    if response.is_success:
        return start, None
    return start, LinkFault(reason=f"{name} answers {status}", is_certain=status in GONE)
