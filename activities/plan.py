from temporalio import activity

from activities.adapter import adapted
from services.plan import PlanService
from shopforge.messages.base import Receipt
from shopforge.messages.runs import PackOrder


class PlanActivities:
    def __init__(self, service: PlanService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def propose_plan(self, order: PackOrder) -> Receipt:
        return await self._service.propose_plan(order)
