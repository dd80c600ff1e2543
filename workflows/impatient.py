"""For work that can as well be done next time, and so does not wait long for a vendor."""

from temporalio import workflow
from temporalio.exceptions import ApplicationError

from workflows.vendors import CallsVendors

with workflow.unsafe.imports_passed_through():
    from shopforge.errors import HoldError
    from shopforge.messages.holds import Hold, Wait

PATIENCE_SECONDS = 30


class CallsVendorsImpatiently(CallsVendors):
    def __init__(self) -> None:
        super().__init__()
        self._seconds_waited = 0.0

    async def _wait(self, wait: Wait) -> None:
        self._seconds_waited += wait.seconds
        if self._seconds_waited > PATIENCE_SECONDS:
            hold = Hold(reason=f"ShopForge is waiting for {wait.reason}.", remedy="Try it later.")
            raise ApplicationError(hold.detail, hold, type=HoldError.__name__)
        await super()._wait(wait)
