"""Has models put the report's figures into words. The figures stand without them."""

from temporalio import workflow
from temporalio.exceptions import FailureError

from workflows.names import NARRATIVE_WORKFLOW
from workflows.vendors import BRIEF_PATIENCE_SECONDS, CallsVendors, hold_in

with workflow.unsafe.imports_passed_through():
    from activities.report import ReportActivities
    from shopforge.messages.base import Receipt
    from shopforge.messages.report import Narrative


@workflow.defn(name=NARRATIVE_WORKFLOW)
class NarrativeWorkflow(CallsVendors):
    patience_seconds = BRIEF_PATIENCE_SECONDS
    command = "report"

    @workflow.run
    async def run(self, figures: Receipt) -> Narrative:
        try:
            return await self._call_claude(ReportActivities.write_narrative, figures, "Reflect")
        except FailureError as error:
            if (hold := hold_in(error)) is None:
                raise
            told = hold.detail_for(self.command).removesuffix(".")
            return Narrative(awaits=f"a call that can be made. {told}")
