"""For work that can as well be done next time, and so does not wait long for a vendor."""

from datetime import timedelta

from temporalio import workflow

from workflows.vendors import CallsVendors, failure_for

with workflow.unsafe.imports_passed_through():
    from shopforge.messages.holds import Hold, Wait

PATIENCE = timedelta(minutes=1)


class CallsVendorsImpatiently(CallsVendors):
    async def _wait(self, wait: Wait) -> None:
        if workflow.now() + timedelta(seconds=wait.seconds) > workflow.info().start_time + PATIENCE:
            hold = Hold(reason=f"ShopForge is waiting for {wait.reason}.", remedy="Try it later.")
            raise failure_for(hold)
        await super()._wait(wait)
