"""The vendors that a worker has keys for.

Each SDK is slow to import, so it loads on first use, in a thread that holds up no heartbeat.
"""

import asyncio
import hashlib
from typing import TYPE_CHECKING, Self

import httpx2
from pydantic import SecretStr

from shopforge.environment import Environment
from shopforge.messages.holds import Vendor
from shopforge.vendors.errors import SetupError
from shopforge.vendors.http import new_client
from shopforge.vendors.printful.gateway import PrintfulGateway

if TYPE_CHECKING:
    from shopforge.vendors.claude import Claude
    from shopforge.vendors.gemini import Gemini
    from shopforge.vendors.stripe.client import Stripe


class Clients:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._claude: Claude | None = None
        self._gemini: Gemini | None = None
        self._stripe: Stripe | None = None
        self._http: httpx2.AsyncClient | None = None
        # Many calls may begin at once, and each would make a client and read the certificates.
        self._connecting = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def claude(self) -> "Claude":
        def connect() -> "Claude":
            from shopforge.vendors.claude import Claude

            return Claude(self._key(Vendor.ANTHROPIC), self._environment.shopforge_anthropic_url)

        async with self._connecting:
            self._claude = self._claude or await asyncio.to_thread(connect)
        return self._claude

    async def gemini(self) -> "Gemini":
        def connect() -> "Gemini":
            from shopforge.vendors.gemini import Gemini

            return Gemini(self._key(Vendor.GEMINI), self._environment.shopforge_gemini_url)

        async with self._connecting:
            self._gemini = self._gemini or await asyncio.to_thread(connect)
        return self._gemini

    async def stripe(self) -> "Stripe":
        def connect() -> "Stripe":
            from shopforge.vendors.stripe.client import Stripe

            return Stripe(self._environment)

        async with self._connecting:
            self._stripe = self._stripe or await asyncio.to_thread(connect)
        return self._stripe

    def printful(self) -> PrintfulGateway:
        self._http = self._http or new_client()
        return PrintfulGateway.of(self._http, self._environment)

    def key_digest(self, vendor: Vendor) -> str:
        """Tells one key from another without keeping either. Empty if there is none."""
        key = self._secret(vendor)
        return hashlib.sha256(key.get_secret_value().encode()).hexdigest()[:16] if key else ""

    async def close(self) -> None:
        for client in (self._claude, self._gemini, self._stripe):
            if client:
                await client.close()
        if self._http:
            await self._http.aclose()

    def _secret(self, vendor: Vendor) -> SecretStr | None:
        keys = self._environment
        return {
            Vendor.GEMINI: keys.gemini_api_key,
            Vendor.ANTHROPIC: keys.anthropic_api_key,
            Vendor.PRINTFUL: keys.printful_api_key,
            Vendor.STRIPE: keys.stripe_secret_key,
        }[vendor]

    def _key(self, vendor: Vendor) -> str:
        name = f"{vendor.name}_API_KEY"
        secret = self._secret(vendor)
        key = secret.get_secret_value().strip() if secret else ""
        if not key:
            raise SetupError(f"The worker has no {name}.", "Put it in .env.")
        # An HTTP library would refuse it with an error that quotes it.
        if not (key.isascii() and key.isprintable()):
            raise SetupError(
                f"{name} holds a character that no key has.", "Copy it into .env again."
            )
        return key
