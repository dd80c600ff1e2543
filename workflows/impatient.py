"""For work that can as well be done next time, and so does not wait long for a vendor."""

from datetime import timedelta

from temporalio import workflow
from temporalio.exceptions import ApplicationError

from workflows.vendors import CallsVendors

with workflow.unsafe.imports_passed_through():
    from shopforge.errors import HoldError
    from shopforge.messages.holds import Hold, Wait

PATIENCE = timedelta(minutes=1)


class CallsVendorsImpatiently(CallsVendors):
    async def _wait(self, wait: Wait) -> None:
        if workflow.now() + timedelta(seconds=wait.seconds) > workflow.info().start_time + PATIENCE:
            hold = Hold(reason=f"ShopForge is waiting for {wait.reason}.", remedy="Try it later.")
            raise ApplicationError(hold.detail, hold, type=HoldError.__name__)
        await super()._wait(wait)
