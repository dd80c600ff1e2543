"""Gathers a pack's art and settles which of it is kept."""

from temporalio import workflow

from workflows.calls import call, call_imaging
from workflows.progress import ReportsProgress

with workflow.unsafe.imports_passed_through():
    from activities.art import ArtActivities
    from shopforge.messages.runs import ArtOrder, ArtworkOrder, Selected, SelectionOrder


@workflow.defn(name="Art")
class ArtWorkflow(ReportsProgress):
    @workflow.run
    async def run(self, order: ArtOrder) -> Selected:
        artworks = await self._step_each(
            "Checking the art",
            (
                call_imaging(
                    ArtActivities.prepare_artwork,
                    ArtworkOrder(pack_id=order.pack_id, number=number),
                    f"Artwork {number}",
                )
                for number in range(1, order.artworks + 1)
            ),
        )
        return await call(
            ArtActivities.select_art,
            SelectionOrder(pack_id=order.pack_id, artworks=artworks),
            "Leave out what is dropped, unusable or there twice",
        )
