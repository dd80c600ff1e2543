from temporalio import activity

from activities.adapter import adapted
from services.downloads import DownloadService
from shopforge.messages.runs import Order


class DownloadActivities:
    def __init__(self, service: DownloadService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def share_full_set(self, order: Order) -> None:
        await self._service.share_full_set(order)
