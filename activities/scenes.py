from temporalio import activity

from activities.adapter import adapted
from services.scenes import SceneService
from shopforge.messages.runs import MadeScene, SceneOrder, ScenesOrder


class SceneActivities:
    def __init__(self, service: SceneService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def design_scenes(self, order: ScenesOrder) -> list[SceneOrder]:
        return await self._service.design_scenes(order)

    @activity.defn
    @adapted()
    async def make_scene(self, order: SceneOrder) -> MadeScene:
        return await self._service.make_scene(order)
