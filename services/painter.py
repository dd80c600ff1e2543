"""The one way to get an image from Gemini."""

import asyncio
from decimal import Decimal
from functools import partial

from services.purchases import Payer, Purchases, patiently
from shopforge.errors import UnusableInputError
from shopforge.imaging.loading import measure
from shopforge.messages.holds import Vendor
from shopforge.messages.models import ImageModel
from shopforge.messages.money import CALLS_AT_ONCE
from shopforge.messages.plan import Generated
from shopforge.store import FileStore
from shopforge.vendors.clients import Clients
from shopforge.vendors.prices import most_for_gemini
from shopforge.vendors.requests import Commission


class Painter:
    def __init__(self, store: FileStore, purchases: Purchases, clients: Clients) -> None:
        self._store = store
        self._purchases = purchases
        self._clients = clients
        self._turns = asyncio.Semaphore(CALLS_AT_ONCE)

    async def paint(
        self, payer: Payer, step: str, purpose: str, model: ImageModel, commission: Commission
    ) -> Generated:
        generated = partial(Generated, model=model.id, ordered_pixels=model.pixels)

        async def make() -> tuple[Generated, Decimal]:
            gemini = await self._clients.gemini()
            drawn = await gemini.draw(model, commission, payer.settings.vendors.timeout_seconds)
            if (image := drawn.image) is None:
                return generated(refusal=drawn.refusal), drawn.usd
            file = await patiently(lambda: asyncio.to_thread(self._store.put_original, image))
            return generated(image=file, suffix=_suffix_of(image)), drawn.usd

        usd = most_for_gemini(model, commission.prompt, len(commission.jpegs))
        call = payer.call(step, purpose, Vendor.GEMINI, model.id, usd)
        async with self._turns:
            # An image that could not be stored would be paid for twice.
            self._store.require_room()
            return await self._purchases.buy(payer, call, Generated, make)


def _suffix_of(image: bytes) -> str:
    try:
        return measure(image).suffix
    except UnusableInputError:
        # The image gates will say what is wrong with it.
        return ""
