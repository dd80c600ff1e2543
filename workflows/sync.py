"""Reads the shop's figures from Etsy, and starts the pins of each pack that has gone live."""

from temporalio import workflow

from workflows.names import SYNC_WORKFLOW
from workflows.pins import start_pins
from workflows.vendors import BRIEF_PATIENCE_SECONDS, CallsVendors

with workflow.unsafe.imports_passed_through():
    from activities.sync import SyncActivities
    from shopforge.messages.sync_runs import Synced


@workflow.defn(name=SYNC_WORKFLOW)
class SyncWorkflow(CallsVendors):
    patience_seconds = BRIEF_PATIENCE_SECONDS
    command = "sync"

    @workflow.run
    async def run(self) -> Synced:
        synced = await self._call_patiently(SyncActivities.read_shop, None, "Read the shop")
        for order in synced.to_pin:
            await start_pins(order)
        return synced
