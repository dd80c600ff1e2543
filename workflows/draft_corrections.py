"""Takes an approved correction to the public bucket, and to the pack's Etsy draft."""

from temporalio import workflow

from workflows.calls import call
from workflows.vendors import CallsVendors

with workflow.unsafe.imports_passed_through():
    from activities.downloads import DownloadActivities
    from activities.draft_corrections import DraftCorrectionActivities
    from shopforge.messages.corrections import ChangeOrder
    from shopforge.messages.runs import Order, PackOrder


@workflow.defn(name="Correction")
class CorrectionWorkflow(CallsVendors):
    @workflow.run
    async def run(self, order: PackOrder) -> None:
        due = await call(DraftCorrectionActivities.list_changes, order, "What has changed")
        if due.delivery:
            full_set = Order(pack_id=order.pack_id, on=due.delivery)
            sharing = self._call_patiently(DownloadActivities.share_full_set, full_set, "Bucket")
            await self._step("Updating the buyers' link", sharing)
        for name in due.changes:
            change = ChangeOrder(pack_id=order.pack_id, name=name)
            making = self._call_patiently(DraftCorrectionActivities.make_change, change, name)
            await self._step("Correcting the Etsy draft", making)
