from temporalio import activity

from activities.adapter import adapted
from services.merch_drain import DrainService
from services.merch_orders import OrderService
from shopforge.messages.merch_orders import Drained, OrderKey, OrderMove, OrderStanding


class OrderActivities:
    def __init__(self, orders: OrderService, drain: DrainService) -> None:
        self._orders = orders
        self._drain = drain

    @activity.defn
    @adapted()
    async def read_payment(self, key: OrderKey) -> OrderStanding:
        return await self._orders.make(OrderMove.READ_PAYMENT, key)

    @activity.defn
    @adapted()
    async def make_refund(self, key: OrderKey) -> OrderStanding:
        return await self._orders.make(OrderMove.REFUND, key)

    @activity.defn
    @adapted()
    async def read_print(self, key: OrderKey) -> OrderStanding:
        return await self._orders.make(OrderMove.READ_PRINT, key)

    @activity.defn
    @adapted()
    async def cancel_print(self, key: OrderKey) -> OrderStanding:
        return await self._orders.make(OrderMove.CANCEL, key)

    @activity.defn
    @adapted()
    async def draft_print(self, key: OrderKey) -> OrderStanding:
        return await self._orders.make(OrderMove.DRAFT, key)

    @activity.defn
    @adapted()
    async def confirm_print(self, key: OrderKey) -> OrderStanding:
        return await self._orders.make(OrderMove.CONFIRM, key)

    @activity.defn
    @adapted()
    async def reconcile_orders(self, _: None) -> Drained:
        return await self._drain.reconcile()
