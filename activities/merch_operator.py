from temporalio import activity

from activities.adapter import adapted
from services.merch_operator import OperatorService
from shopforge.messages.merch_designs import DueWork


class OperatorActivities:
    def __init__(self, service: OperatorService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def operate_store(self, _: None) -> DueWork:
        return await self._service.run()
