from temporalio import activity

from activities.adapter import adapted
from services.pack import PackService
from shopforge.messages.runs import Failure, Order, PackOrder, Signal, Standing


class PackActivities:
    def __init__(self, service: PackService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def find_standing(self, order: PackOrder) -> Standing:
        return await self._service.find_standing(order)

    @activity.defn
    @adapted()
    async def open_review(self, order: Order) -> Standing:
        return await self._service.open_review(order)

    @activity.defn
    @adapted()
    async def rule_on(self, signal: Signal) -> Standing:
        return await self._service.rule_on(signal)

    @activity.defn
    @adapted()
    async def finish(self, order: PackOrder) -> Standing:
        return await self._service.finish(order)

    @activity.defn
    @adapted()
    async def record_failure(self, failure: Failure) -> None:
        await self._service.record_failure(failure)
