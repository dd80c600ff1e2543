from temporalio import activity

from activities.adapter import adapted
from services.trials import TrialService
from shopforge.messages.runs import PackOrder


class TrialActivities:
    def __init__(self, service: TrialService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def settle_trials(self, order: PackOrder) -> None:
        await self._service.settle_trials(order)
