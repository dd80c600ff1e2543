from temporalio import activity

from activities.adapter import adapted
from services.naming import NamingService
from shopforge.messages.runs import Order


class NamingActivities:
    def __init__(self, service: NamingService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def name_artwork(self, order: Order) -> None:
        await self._service.name_artwork(order)
