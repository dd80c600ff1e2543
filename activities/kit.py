from temporalio import activity

from activities.adapter import adapted
from services.kit import KitService
from shopforge.messages.base import Receipt
from shopforge.messages.runs import HoldOrder, Order, ProposalOrder


class KitActivities:
    def __init__(self, service: KitService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def propose_art(self, order: Order) -> Receipt:
        return await self._service.propose_art(order)

    @activity.defn
    @adapted()
    async def propose_listing(self, order: ProposalOrder) -> Receipt:
        return await self._service.propose_listing(order)

    @activity.defn
    @adapted()
    async def propose_hold(self, order: HoldOrder) -> Receipt:
        return await self._service.propose_hold(order)

    @activity.defn
    @adapted()
    async def write_kit(self, order: Order) -> None:
        await self._service.write_kit(order)
