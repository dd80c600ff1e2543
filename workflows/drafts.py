"""Makes an approved kit into an Etsy draft."""

import asyncio

from temporalio import workflow

from workflows.vendors import CallsVendors

with workflow.unsafe.imports_passed_through():
    from activities.drafts import DraftActivities
    from shopforge.messages.drafts import UploadOrder
    from shopforge.messages.runs import PackOrder


@workflow.defn(name="Draft")
class DraftWorkflow(CallsVendors):
    def __init__(self) -> None:
        super().__init__()
        # Etsy gives uploads that arrive together the same rank.
        self._upload_turn = asyncio.Lock()

    @workflow.run
    async def run(self, order: PackOrder) -> None:
        creating = self._call_patiently(DraftActivities.create_draft, order, "Words and attributes")
        names = await self._step("Making the Etsy draft", creating)
        uploads = (self._upload(UploadOrder(pack_id=order.pack_id, name=name)) for name in names)
        await self._step_each("Uploading to Etsy", uploads)
        checking = self._call_patiently(DraftActivities.check_draft, order, "Compare with the kit")
        await self._step("Reading the draft back", checking)

    async def _upload(self, order: UploadOrder) -> None:
        async with self._upload_turn:
            await self._call_patiently(DraftActivities.upload_to_draft, order, order.name)
