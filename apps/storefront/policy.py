"""The headers that every reply carries."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shopforge.environment import Environment

CHECKOUT_ORIGIN = "https://checkout.stripe.com"


def checkout_origin(environment: Environment) -> str:
    address = urlsplit(environment.shopforge_stripe_url or CHECKOUT_ORIGIN)
    return f"{address.scheme}://{address.netloc}"


def with_policy(app: ASGIApp, environment: Environment) -> ASGIApp:
    policy = {
        # A browser holds a form's redirect to `form-action` too.
        "Content-Security-Policy": (
            "default-src 'none'; img-src 'self'; style-src 'self'; font-src 'self'; "
            f"form-action 'self' {checkout_origin(environment)}; base-uri 'none'; "
            "frame-ancestors 'none'"
        ),
        # A link to the carrier must not hand over the address of the order's page.
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in policy.items():
                    headers.setdefault(name, value)
            await send(message)

        # Link previews and uptime checks ask with HEAD. The server leaves the body out.
        is_head = scope.get("method") == "HEAD"
        await app({**scope, "method": "GET"} if is_head else scope, receive, send_with_policy)

    return guarded
