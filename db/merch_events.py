from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from db.repository import NOW, Repository
from db.tables_merch_orders import merch_events, merch_orders
from shopforge.messages.merch_orders import StripeEvent

events, orders = merch_events.c, merch_orders.c
# A refund or a dispute names the payment, and not the Session.
IS_ABOUT_ORDER = (events.session_id == orders.session_id) | (
    events.payment_intent == orders.payment_intent
)


class MerchEvents(Repository):
    async def add(self, event: StripeEvent) -> str | None:
        """Returns the Session to wake, if the event is about an order and not yet handled."""
        await self._connection.execute(
            insert(merch_events)
            .values(**event.model_dump(), received_at=NOW, is_handled=False)
            .on_conflict_do_nothing()
        )
        query = sa.select(orders.session_id).join_from(merch_events, merch_orders, IS_ABOUT_ORDER)
        session_id: str | None = await self._connection.scalar(
            query.where(events.id == event.id, ~events.is_handled)
        )
        return session_id

    async def mark_handled(self, number: int, read_at: datetime) -> None:
        await self._connection.execute(
            sa.update(merch_events)
            .where(IS_ABOUT_ORDER, orders.number == number, events.received_at <= read_at)
            .where(~events.is_handled)
            .values(is_handled=True)
        )

    async def unhandled(self) -> dict[str, datetime]:
        """Each Session that has such an event, and when its first one came."""
        query = (
            sa.select(orders.session_id, sa.func.min(events.received_at))
            .join_from(merch_events, merch_orders, IS_ABOUT_ORDER)
            .where(~events.is_handled)
            .group_by(orders.session_id)
        )
        return dict((await self._connection.execute(query)).all())

    async def forget_before(self, moment: datetime) -> None:
        await self._connection.execute(sa.delete(merch_events).where(events.received_at < moment))
