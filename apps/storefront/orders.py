"""The page where a buyer follows an order."""

import logging
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, HTTPException, Path, Response

from apps.operations.merch_orders import wake_order
from apps.operations.shop import Shop
from apps.storefront.rendering import CurrentSettings, CurrentShop, page
from shopforge.errors import OutageError
from shopforge.messages.merch_orders import Order, PrintStatus, Stage

log = logging.getLogger("shopforge.storefront")
router = APIRouter()

STEPS = {
    Stage.PAID: "Paid",
    Stage.ACCEPTED: "Accepted",
    Stage.IN_PRODUCTION: "Printing",
    Stage.SHIPPED: "Shipped",
}
NEWS = {
    Stage.OPEN: ("Confirming your payment", "This takes a few seconds. The page updates itself."),
    Stage.PAYING: (
        "Your payment is on its way",
        "This way of paying takes a few days. We print your order as soon as it arrives.",
    ),
    Stage.ABANDONED: ("This checkout has ended", "We have no payment for it."),
    Stage.DECLINED: ("Your payment did not go through", "Nothing will be printed."),
    Stage.PAID: ("Thank you", "We have your payment, and your order goes to the printer next."),
    Stage.ACCEPTED: ("Thank you", "Your order is with the printer."),
    Stage.IN_PRODUCTION: ("Your order is being printed", "Tracking appears here when it ships."),
    Stage.SHIPPED: ("Your order is on its way", "It has left the printer."),
}
REFRESH_SECONDS = 3


@router.get("/orders/{token}")
async def order_page(
    token: Annotated[str, Path(pattern=r"^[A-Za-z0-9_-]{32}$")],
    shop: CurrentShop,
    settings: CurrentSettings,
    later: BackgroundTasks,
) -> Response:
    async with shop.database.snapshot() as reading:
        order = await reading.merch_orders.with_token(token)
        if order is None or order.session_id is None:
            raise HTTPException(404)
        product = await reading.merch_designs.find_product(order.basket.slug)
    headline, detail = _news_of(order)
    is_going_ahead = order.is_paid and order.is_live and not order.is_stopped
    response = page(
        "order.html",
        settings,
        order=order,
        headline=headline,
        detail=detail,
        steps=[(name, order.stage.has_reached(s)) for s, name in STEPS.items() if is_going_ahead],
        parcels=[p for job in order.prints if job.reading for p in job.reading.parcels],
        product=product if product and product.on_sale and settings.merch.enabled else None,
    )
    response.headers.update({"Cache-Control": "no-store", "X-Robots-Tag": "noindex"})
    if order.stage is Stage.OPEN:
        # A buyer who is back from Stripe need not wait for the webhook.
        later.add_task(nudge, shop, order.session_id, is_news=False)
        response.headers["Refresh"] = str(REFRESH_SECONDS)
    return response


async def nudge(shop: Shop, session_id: str, *, is_news: bool) -> None:
    try:
        await wake_order(shop, session_id, is_news=is_news)
    except OutageError as error:
        log.warning("An order is left for the drain. %s", error)


def _news_of(order: Order) -> tuple[str, str]:
    if order.payment and order.is_stopped:
        if order.payment.is_disputed:
            return "This payment is disputed", "Your bank will tell you the outcome."
        return "This order was refunded", "The money can take 5 to 10 working days to show."
    if order.is_paid and not order.is_live:
        return "This was a test order", "No money was taken, and nothing will be printed."
    job = order.print
    if job and job.status in (PrintStatus.CANCELLED, PrintStatus.FAILED, PrintStatus.ON_HOLD):
        return (
            "Your order is delayed",
            "The printer met a snag. We will write if we need anything from you.",
        )
    if job and len(order.prints) > 1 and not job.is_over:
        return "Your order is being printed again", "Tracking appears here when it ships."
    return NEWS[order.stage]
