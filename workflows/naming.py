"""Names a single listing after what its artwork shows."""

from temporalio import workflow

from workflows.calls import call_imaging
from workflows.vendors import CallsVendors

with workflow.unsafe.imports_passed_through():
    from activities.art import ArtActivities
    from activities.naming import NamingActivities
    from shopforge.messages.runs import ArtworkOrder, Order, PackOrder


@workflow.defn(name="Naming")
class NamingWorkflow(CallsVendors):
    @workflow.run
    async def run(self, order: PackOrder) -> None:
        first = ArtworkOrder(pack_id=order.pack_id, number=1)
        preparing = call_imaging(ArtActivities.prepare_artwork, first, "Artwork 1")
        artwork = Order(pack_id=order.pack_id, on=await self._step("Checking the art", preparing))
        naming = self._call_claude(NamingActivities.name_artwork, artwork, "What it shows")
        await self._step("Naming the artwork", naming)
