from temporalio import activity

from activities.adapter import adapted
from services.drafts import DraftService
from shopforge.messages.drafts import UploadOrder
from shopforge.messages.runs import PackOrder


class DraftActivities:
    def __init__(self, service: DraftService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def create_draft(self, order: PackOrder) -> tuple[str, ...]:
        return await self._service.create_draft(order)

    @activity.defn
    @adapted()
    async def upload_to_draft(self, order: UploadOrder) -> None:
        await self._service.upload(order)

    @activity.defn
    @adapted()
    async def check_draft(self, order: PackOrder) -> None:
        await self._service.check_draft(order)
