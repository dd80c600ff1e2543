from temporalio import activity

from activities.adapter import adapted
from services.prints import PrintService
from shopforge.messages.base import Receipt
from shopforge.messages.runs import PrintOrder


class PrintActivities:
    def __init__(self, service: PrintService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def make_prints(self, order: PrintOrder) -> Receipt:
        return await self._service.make_prints(order)
