"""Makes rooms for the scene library."""

from temporalio import workflow

from workflows.names import SCENES_WORKFLOW
from workflows.vendors import CallsVendors

with workflow.unsafe.imports_passed_through():
    from activities.scenes import SceneActivities
    from shopforge.messages.runs import MadeScene, ScenesOrder


@workflow.defn(name=SCENES_WORKFLOW)
class ScenesWorkflow(CallsVendors):
    @workflow.run
    async def run(self, order: ScenesOrder) -> tuple[MadeScene, ...]:
        designing = self._call_claude(SceneActivities.design_scenes, order, "Design the rooms")
        rooms = await self._step("Designing the rooms", designing)
        return await self._step_each(
            "Making the rooms",
            (self._call_gemini(SceneActivities.make_scene, r, f"Room {r.number}") for r in rooms),
        )
