from temporalio import activity

from activities.adapter import adapted
from services.art import ArtService
from shopforge.messages.base import Receipt
from shopforge.messages.runs import ArtList, ArtworkOrder, PackOrder, Selected, SelectionOrder


class ArtActivities:
    def __init__(self, service: ArtService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def list_artworks(self, order: PackOrder) -> ArtList:
        return await self._service.list_artworks(order)

    @activity.defn
    @adapted()
    async def prepare_artwork(self, order: ArtworkOrder) -> Receipt:
        return await self._service.prepare_artwork(order)

    @activity.defn
    @adapted()
    async def select_art(self, order: SelectionOrder) -> Selected:
        return await self._service.select_art(order)
