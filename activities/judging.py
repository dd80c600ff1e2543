from temporalio import activity

from activities.adapter import adapted
from services.judging import JudgingService
from shopforge.messages.base import Receipt
from shopforge.messages.runs import ItemOrder


class JudgingActivities:
    def __init__(self, service: JudgingService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def judge_artwork(self, order: ItemOrder) -> Receipt:
        return await self._service.judge_artwork(order)
