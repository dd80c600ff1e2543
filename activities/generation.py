from temporalio import activity

from activities.adapter import adapted
from services.generation import GenerationService
from shopforge.messages.plan import Generated
from shopforge.messages.runs import ArtList, ArtworkOrder, ItemOrder, ShortfallOrder


class GenerationActivities:
    def __init__(self, service: GenerationService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def generate(self, order: ArtworkOrder) -> None:
        await self._service.generate(order)

    @activity.defn
    @adapted()
    async def make_up_shortfall(self, order: ShortfallOrder) -> ArtList:
        return await self._service.make_up_shortfall(order)

    @activity.defn
    @adapted()
    async def upscale(self, order: ItemOrder) -> Generated:
        return await self._service.upscale(order)
