from temporalio import activity

from activities.adapter import adapted
from services.experiments import ExperimentService
from shopforge.messages.experiments import DesignOrder


class ExperimentActivities:
    def __init__(self, service: ExperimentService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def look_at_experiments(self, _: None) -> None:
        await self._service.look_at_experiments()

    @activity.defn
    @adapted()
    async def design_experiment(self, order: DesignOrder) -> int | None:
        return await self._service.design_experiment(order)
