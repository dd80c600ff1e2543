"""The store's pages, and what each of them is given."""

from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from apps.operations.shop import Shop
from apps.stack.external import load_environment
from apps.storefront.countries import countries_in_words
from services.merch_checkout import picture_path
from shopforge.errors import UnusableInputError
from shopforge.messages.money import money
from shopforge.messages.settings import Settings
from shopforge.settings import load_settings


async def _with_current_keys(request: Request) -> Shop:
    """On a server, nothing restarts the storefront when .env changes."""
    shop: Shop = request.app.state.shop
    # A slip in the file should not close a store that is open.
    with suppress(UnusableInputError):
        shop.environment = load_environment(shop.home)
    return shop


async def _settings_of(request: Request) -> Settings:
    return load_settings(request.app.state.shop.home)


CurrentShop = Annotated[Shop, Depends(_with_current_keys)]
CurrentSettings = Annotated[Settings, Depends(_settings_of)]


def page(template: str, settings: Settings, /, status: int = 200, **context: object) -> Response:
    store = settings.storefront
    name = store.name or settings.shop.name or "The shirt shop"
    html = _templates.get_template(template).render(
        context, name=name, store=store, currency=settings.merch.currency
    )
    return HTMLResponse(html, status)


def apology(request: Request, status: int) -> Response:
    settings = Settings()
    # A wrong setting may be what there is to apologise for.
    with suppress(UnusableInputError):
        settings = load_settings(request.app.state.shop.home)
    return page("apology.html", settings, status=status, code=status)


_templates = Environment(
    loader=PackageLoader("apps.storefront"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(money=money, picture=picture_path, countries=countries_in_words)
