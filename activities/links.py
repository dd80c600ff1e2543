from temporalio import activity

from activities.adapter import adapted
from services.links import LinkService


class LinkActivities:
    def __init__(self, service: LinkService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def check_links(self, _: None) -> int:
        return await self._service.check_links()
