"""Orders of the shirt store that wait for the owner."""

from db.database import Transaction
from services.merch_alarms import alarms
from shopforge.messages.waiting import Waiting


async def waiting(reading: Transaction) -> list[Waiting]:
    return [
        Waiting(
            key=f"order.{alarm.order or 'all'}.{alarm.kind}.{alarm.since.timestamp():.0f}",
            kind="Shirt order",
            title=f"Order {alarm.order}" if alarm.order else "The store's orders",
            detail=f"{alarm.reason} {alarm.remedy}",
            path=f"/shirts/orders/{alarm.order}" if alarm.order else "/shirts/orders",
            action="Open",
            since=alarm.since,
            is_trouble=True,
        )
        for alarm in await alarms(reading)
    ]
