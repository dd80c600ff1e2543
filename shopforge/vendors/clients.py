"""Creates a worker's vendor clients on first use.

Each SDK is slow to import, so it is loaded in a thread, where it cannot delay a heartbeat.
"""

import asyncio
from typing import TYPE_CHECKING, Self

import httpx2

from shopforge.environment import Environment
from shopforge.messages.holds import Vendor
from shopforge.remedies import Remedy
from shopforge.vendors.errors import SetupError
from shopforge.vendors.http import header_value, new_client
from shopforge.vendors.printful.gateway import PrintfulGateway

if TYPE_CHECKING:
    from shopforge.vendors.claude import Claude
    from shopforge.vendors.gemini import Gemini
    from shopforge.vendors.stripe.client import Stripe


class Clients:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self._claude: Claude | None = None
        self._gemini: Gemini | None = None
        self._stripe: Stripe | None = None
        self._http: httpx2.AsyncClient | None = None
        # Without the lock, concurrent calls would each create a client and load the certificates.
        self._connecting = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def claude(self) -> "Claude":
        def connect() -> "Claude":
            from shopforge.vendors.claude import Claude

            keys = self.environment
            workspace_id = header_value(keys, "ANTHROPIC_WORKSPACE_ID")
            return Claude(self._key(Vendor.ANTHROPIC), keys.shopforge_anthropic_url, workspace_id)

        async with self._connecting:
            self._claude = self._claude or await asyncio.to_thread(connect)
        return self._claude

    async def gemini(self) -> "Gemini":
        def connect() -> "Gemini":
            from shopforge.vendors.gemini import Gemini

            return Gemini(self._key(Vendor.GEMINI), self.environment.shopforge_gemini_url)

        async with self._connecting:
            self._gemini = self._gemini or await asyncio.to_thread(connect)
        return self._gemini

    async def stripe(self) -> "Stripe":
        def connect() -> "Stripe":
            from shopforge.vendors.stripe.client import Stripe

            return Stripe(self.environment)

        async with self._connecting:
            self._stripe = self._stripe or await asyncio.to_thread(connect)
        return self._stripe

    def printful(self) -> PrintfulGateway:
        self._http = self._http or new_client()
        return PrintfulGateway.of(self._http, self.environment)

    async def close(self) -> None:
        for client in (self._claude, self._gemini, self._stripe):
            if client:
                await client.close()
        if self._http:
            await self._http.aclose()

    def _key(self, vendor: Vendor) -> str:
        name = f"{vendor.name}_API_KEY"
        key = header_value(self.environment, name)
        if not key:
            raise SetupError(
                f"There is no {vendor} key ({name}).", "Put it in " + Remedy.KEYS() + "."
            )
        return key
