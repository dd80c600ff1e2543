from temporalio import activity

from activities.adapter import adapted
from services.wording import WordingService
from shopforge.messages.base import Receipt
from shopforge.messages.runs import ShootOrder


class WordingActivities:
    def __init__(self, service: WordingService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def write_listing(self, order: ShootOrder) -> Receipt:
        return await self._service.write_listing(order)
