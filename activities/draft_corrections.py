from temporalio import activity

from activities.adapter import adapted
from services.draft_corrections import DraftCorrectionService
from shopforge.messages.corrections import ChangeOrder, Corrected
from shopforge.messages.runs import PackOrder


class DraftCorrectionActivities:
    def __init__(self, service: DraftCorrectionService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def list_changes(self, order: PackOrder) -> Corrected:
        return await self._service.list_changes(order)

    @activity.defn
    @adapted()
    async def make_change(self, order: ChangeOrder) -> None:
        await self._service.make_change(order)
