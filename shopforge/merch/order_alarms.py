"""When an order needs the owner. Worked out on reading, so it rings even with no worker."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from shopforge.merch.order_moves import Obstacle, failed_refund, is_rehearsed, obstacle_to
from shopforge.messages.merch_orders import Alarm, Order, PrintStatus, Trouble
from shopforge.messages.money import money

# A failure that ends sooner than this is not worth the owner's time.
PATIENCE = timedelta(hours=1)
LONGEST_PRODUCTION = timedelta(days=14)
KEEPS_TRYING = "ShopForge keeps trying."


def alarm_of(order: Order, now: datetime) -> Alarm | None:
    """The most pressing one."""
    found = next(_obstacles(order, now), None)
    since = order.notes[-1].at if order.notes else order.opened_at
    return Alarm(order=order.number, since=since, **found._asdict()) if found else None


def needs_owner(trouble: Trouble, now: datetime) -> bool:
    return bool(trouble.remedy) or now - trouble.since > PATIENCE


def _obstacles(order: Order, now: datetime) -> Iterator[Obstacle]:
    if order.payment and (order.payment.dispute or "").endswith("needs_response"):
        remedy = "Answer it in Stripe's dashboard before the date shown there."
        yield Obstacle("dispute", "The buyer has disputed the payment.", remedy)
    if refund := failed_refund(order, now):
        amount = money(refund.amount, order.basket.currency)
        reason = f"The refund of {amount} did not reach the buyer."
        yield Obstacle("refund_failed", reason, "Stripe's dashboard says why, and who they are.")
    for move, trouble in order.troubles.items():
        if needs_owner(trouble, now):
            yield Obstacle(move, trouble.reason, trouble.remedy or KEEPS_TRYING)
    job = order.print
    if job and job.is_lost:
        remedy = (
            "If PRINTFUL_API_KEY or PRINTFUL_STORE_ID has changed since it was sent, put the old "
            "one back in .env. If not, find out from Printful or the buyer how it ended, and run "
            f"`shopforge merch mark {order.number} shipped` or `cancelled`."
        )
        yield Obstacle("lost", "Printful has no record of it any more.", remedy)
    if obstacle := obstacle_to(order):
        yield obstacle
    if job is None or job.is_over or is_rehearsed(order):
        return
    waited, at_printful = now - job.asked_at, "See what Printful's dashboard says of it."
    if order.is_stopped:
        if job.status is PrintStatus.IN_PRODUCTION:
            reason = "The money was taken back too late to stop the print."
            yield Obstacle("too_late", reason, "It will ship, unless Printful's support can help.")
    elif job.status is PrintStatus.IN_PRODUCTION:
        if waited > LONGEST_PRODUCTION:
            reason = f"It has not shipped after {LONGEST_PRODUCTION.days} days."
            yield Obstacle("not_shipped", reason, at_printful)
    elif waited > timedelta(hours=(hours := order.limits.alarm_after_hours)):
        reason = f"It is paid for, and not in production after {hours:g} hours."
        remedy = at_printful if job.reading else "Run `shopforge merch drain`."
        yield Obstacle("overdue", reason, remedy)
