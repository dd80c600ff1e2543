from temporalio import activity

from activities.adapter import adapted
from services.advice import AdviceService
from shopforge.messages.base import Receipt
from shopforge.messages.runs import Order


class AdviceActivities:
    def __init__(self, service: AdviceService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def advise(self, order: Order) -> Receipt:
        return await self._service.advise(order)
