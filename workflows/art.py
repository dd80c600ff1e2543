"""Gathers a pack's art and settles which of it is kept."""

from temporalio import workflow

from workflows.calls import call, call_imaging
from workflows.vendors import CallsVendors

with workflow.unsafe.imports_passed_through():
    from activities.art import ArtActivities
    from activities.generation import GenerationActivities
    from activities.judging import JudgingActivities
    from shopforge.messages.base import Receipt
    from shopforge.messages.runs import (
        ArtList,
        ArtworkOrder,
        ItemOrder,
        PackOrder,
        Selected,
        SelectionOrder,
        ShortfallOrder,
    )


@workflow.defn(name="Art")
class ArtWorkflow(CallsVendors):
    @workflow.init
    def __init__(self, order: PackOrder) -> None:
        super().__init__()
        self._pack_id = order.pack_id
        self._artworks: dict[int, Receipt] = {}

    @workflow.run
    async def run(self, order: PackOrder) -> Selected:
        due = await call(ArtActivities.list_artworks, order, "What the pack holds")
        selected = await self._gather(
            "Making the art" if due.generated else "Checking the art", due
        )
        while due.generated and (due := await self._make_up_shortfall(selected, due)).numbers:
            selected = await self._gather("Replacing what failed", due)
        return selected

    async def _gather(self, step: str, due: ArtList) -> Selected:
        gathered = await self._step_each(step, (self._artwork(due, n) for n in due.numbers))
        self._artworks |= zip(due.numbers, gathered, strict=True)
        return await call(
            ArtActivities.select_art,
            SelectionOrder(pack_id=self._pack_id, artworks=self._artworks),
            "Leave out what is dropped, unusable or there twice",
        )

    async def _artwork(self, due: ArtList, number: int) -> Receipt:
        order, name = ArtworkOrder(pack_id=self._pack_id, number=number), f"Artwork {number}"
        if due.generated:
            await self._call_gemini(GenerationActivities.generate, order, name)
        artwork = await call_imaging(ArtActivities.prepare_artwork, order, name)
        if not due.judged:
            return artwork
        judging = ItemOrder(pack_id=self._pack_id, on=artwork, number=number)
        return await self._call_claude(JudgingActivities.judge_artwork, judging, name)

    async def _make_up_shortfall(self, selected: Selected, seen: ArtList) -> ArtList:
        order = ShortfallOrder(pack_id=self._pack_id, on=selected.selection, takes=seen.takes)
        summary = "Revise the prompts, or take spares"
        return await self._call_claude(GenerationActivities.make_up_shortfall, order, summary)
