from temporalio import activity

from activities.adapter import adapted
from services.photos import PhotoService
from shopforge.messages.base import Receipt
from shopforge.messages.runs import ItemOrder, Order, PlannedShoot, ShootOrder


class PhotoActivities:
    def __init__(self, service: PhotoService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def direct_photos(self, order: Order) -> Receipt | None:
        return await self._service.direct_photos(order)

    @activity.defn
    @adapted()
    async def plan_shoot(self, order: ShootOrder) -> PlannedShoot:
        return await self._service.plan_shoot(order)

    @activity.defn
    @adapted()
    async def make_photo(self, order: ItemOrder) -> Receipt:
        return await self._service.make_photo(order)

    @activity.defn
    @adapted()
    async def make_video(self, order: Order) -> Receipt:
        return await self._service.make_video(order)
