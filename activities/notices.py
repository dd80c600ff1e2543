from temporalio import activity

from activities.adapter import adapted
from services.notices import NoticeService


class NoticeActivities:
    def __init__(self, service: NoticeService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def tell_owner(self, _: None) -> int:
        return await self._service.tell_owner()
