"""Everything about the store's orders that needs the owner."""

from db.database import Transaction
from shopforge.merch.order_alarms import KEEPS_TRYING, PATIENCE, alarm_of, needs_owner
from shopforge.messages.merch_orders import Alarm


async def alarms(reading: Transaction) -> list[Alarm]:
    """Those about the whole store, and then each order's, the oldest order first."""
    now = await reading.merch_orders.now()
    found = []
    trouble = await reading.merch_store.drain_trouble()
    if trouble and needs_owner(trouble, now):
        reason = f"Orders cannot be checked. {trouble.reason}"
        remedy = trouble.remedy or KEEPS_TRYING
        found.append(
            Alarm(kind="drain", order=None, reason=reason, remedy=remedy, since=trouble.since)
        )
    first = min((await reading.merch_events.unhandled()).values(), default=now)
    if now - first > PATIENCE:
        reason = "Stripe has news of an order that no worker has acted on."
        remedy = "Run `shopforge doctor`."
        found.append(Alarm(kind="unread", order=None, reason=reason, remedy=remedy, since=first))
    orders = reversed(await reading.merch_orders.unsettled())
    return [*found, *filter(None, (alarm_of(order, now) for order in orders))]
