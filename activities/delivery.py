from temporalio import activity

from activities.adapter import adapted
from services.delivery import DeliveryService
from shopforge.messages.base import Receipt
from shopforge.messages.runs import BundleOrder, DeliveryOrder, ItemOrder


class DeliveryActivities:
    def __init__(self, service: DeliveryService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def plan_delivery(self, order: DeliveryOrder) -> Receipt:
        return await self._service.plan_delivery(order)

    @activity.defn
    @adapted()
    async def host_prints(self, order: ItemOrder) -> Receipt:
        return await self._service.host_prints(order)

    @activity.defn
    @adapted()
    async def bundle_files(self, order: BundleOrder) -> Receipt | None:
        return await self._service.bundle_files(order)
