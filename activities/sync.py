from temporalio import activity

from activities.adapter import adapted
from services.sync import SyncService
from shopforge.messages.sync_runs import Synced


class SyncActivities:
    def __init__(self, service: SyncService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def read_shop(self, _: None) -> Synced:
        return await self._service.sync()
