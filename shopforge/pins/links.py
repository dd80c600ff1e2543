"""Where a pin leads."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from shopforge.errors import UnusableInputError

EXAMPLE = "https://www.etsy.com/listing/1234567890"
# Leaves room for the marks, within the 2048 characters that Pinterest takes.
MAX_ADDRESS = 1000
# Differs from pin to pin, which is how one is found again after a lost reply.
MARK = "utm_content"


def listing_address(text: str) -> str:
    """The address without what a browser added to it. It need not be Etsy's."""
    text = text.strip()
    try:
        address = urlsplit(text)
        host = address.hostname or ""
    except ValueError:
        raise _unusable("is not a web address") from None
    if address.scheme not in ("http", "https") or "." not in host:
        raise _unusable("is not a web address")
    if len(text) > MAX_ADDRESS or " " in text or not text.isprintable():
        raise _unusable(f"holds a space, or is over {MAX_ADDRESS} characters long")
    if address.username is not None:
        raise _unusable("holds a login, which every pin would show")
    query = [pair for pair in parse_qsl(address.query) if not pair[0].startswith("utm_")]
    if host == "etsy.com" or host.endswith(".etsy.com"):
        if not re.match(r"(/[a-z]{2}(-[a-z]{2})?)?/listing/[0-9]+(/|$)", address.path):
            raise _unusable("is not a listing's public page. Open the listing as a buyer would")
        query = []
    return address._replace(query=urlencode(query), fragment="").geturl()


def pin_link(listing_url: str, pack_id: str, take: int, number: int) -> str:
    marks = {
        "utm_source": "pinterest",
        "utm_medium": "social",
        "utm_campaign": pack_id,
        MARK: f"{pack_id}.{take}.{number}",
    }
    return f"{listing_url}{'&' if '?' in listing_url else '?'}{urlencode(marks)}"


def mark_of(link: str) -> str | None:
    return dict(parse_qsl(link.partition("?")[2].partition("#")[0])).get(MARK)


def _unusable(fault: str) -> UnusableInputError:
    return UnusableInputError(f"The listing's address {fault}. Give one such as {EXAMPLE}.")
