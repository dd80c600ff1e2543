"""Reads the shop's figures from Etsy, and starts the pins of each pack that has gone live."""

import math

from temporalio import workflow

from workflows.names import SYNC_WORKFLOW
from workflows.pins import start_pins
from workflows.vendors import CallsVendors, failure_for

with workflow.unsafe.imports_passed_through():
    from activities.sync import SyncActivities
    from shopforge.messages.holds import Hold, Wait
    from shopforge.messages.sync_runs import Synced

# The owner may be watching, and the Schedule will try again in any case.
PATIENCE_SECONDS = 20


@workflow.defn(name=SYNC_WORKFLOW)
class SyncWorkflow(CallsVendors):
    def __init__(self) -> None:
        super().__init__()
        self._seconds_waited = 0.0

    @workflow.run
    async def run(self) -> Synced:
        synced = await self._call_patiently(SyncActivities.read_shop, None, "Read the shop")
        for order in synced.to_pin:
            await start_pins(order)
        return synced

    async def _wait(self, wait: Wait) -> None:
        self._seconds_waited += wait.seconds
        if self._seconds_waited > PATIENCE_SECONDS:
            hold = Hold(
                reason=f"Nothing was read: ShopForge is waiting for {wait.reason}.",
                remedy=f"Run `sync` again in {math.ceil(wait.seconds / 60)} min.",
            )
            raise failure_for(hold)
        await super()._wait(wait)
