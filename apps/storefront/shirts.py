"""The catalogue, each shirt's page, the way to the checkout, and the store's terms."""

import logging
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Path, Response
from fastapi.responses import RedirectResponse

from apps.operations.shop import Shop
from apps.storefront.policy import checkout_origin
from apps.storefront.rendering import CurrentSettings, CurrentShop, page
from services.merch_checkout import MOST_SHIRTS, Checkout, CheckoutClosedError, selling_mode
from shopforge.errors import UnusableInputError
from shopforge.messages.catalogue import Product
from shopforge.messages.settings import Settings
from shopforge.vendors.clients import Clients
from shopforge.vendors.errors import VendorError

log = logging.getLogger("shopforge.storefront")
router = APIRouter()

NO_CHECKOUT = "The checkout could not be opened, and nothing was charged. Try again in a moment."


async def _on_sale(
    slug: Annotated[str, Path(pattern=r"^[\w-]{1,200}$")],
    shop: CurrentShop,
    settings: CurrentSettings,
) -> Product:
    async with shop.database.snapshot() as reading:
        product = await reading.merch_designs.find_product(slug)
    if not (product and product.on_sale and settings.merch.enabled):
        raise HTTPException(404)
    return product


OnSale = Annotated[Product, Depends(_on_sale)]


@router.get("/")
async def catalogue(shop: CurrentShop, settings: CurrentSettings) -> Response:
    async with shop.database.snapshot() as reading:
        products = await reading.merch_designs.on_sale() if settings.merch.enabled else []
    return page("catalogue.html", settings, products=products)


@router.get("/shirts/{slug}")
async def shirt(product: OnSale, shop: CurrentShop, settings: CurrentSettings) -> Response:
    return await _shirt_page(product, shop, settings)


@router.post("/shirts/{slug}/checkout")
async def check_out(
    product: OnSale,
    shop: CurrentShop,
    settings: CurrentSettings,
    size: Annotated[str, Form()] = "",
    quantity: Annotated[int, Form()] = 1,
) -> Response:
    try:
        async with Clients(shop.environment) as clients:
            checkout = Checkout(shop.database, shop.environment, clients, settings)
            link = await checkout.begin(product, size, quantity)
    except UnusableInputError as error:
        return await _shirt_page(product, shop, settings, 400, str(error))
    except CheckoutClosedError as error:
        return await _shirt_page(product, shop, settings, 503, str(error))
    except VendorError as error:
        log.error("A buyer could not check out. %s", error)
        return await _shirt_page(product, shop, settings, 503, NO_CHECKOUT)
    if link.startswith(f"{checkout_origin(shop.environment)}/"):
        return RedirectResponse(link, 303)
    # The content policy would stop a redirect to a checkout on the owner's own domain.
    return page("onward.html", settings, link=link)


@router.get("/shipping")
async def shipping(settings: CurrentSettings) -> Response:
    return page("shipping.html", settings)


@router.get("/returns")
async def returns(settings: CurrentSettings) -> Response:
    return page("returns.html", settings)


async def _shirt_page(
    product: Product, shop: Shop, settings: Settings, status: int = 200, problem: str = ""
) -> Response:
    async with shop.database.snapshot() as reading:
        mode = await selling_mode(reading, settings, shop.environment)
    context = {"product": product, "mode": mode, "most": MOST_SHIRTS, "problem": problem}
    return page("shirt.html", settings, status, **context)
