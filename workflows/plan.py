"""Plans a pack whose art is to be generated."""

from temporalio import workflow

from workflows.vendors import CallsVendors

with workflow.unsafe.imports_passed_through():
    from activities.plan import PlanActivities
    from shopforge.messages.base import Receipt
    from shopforge.messages.runs import PackOrder


@workflow.defn(name="Plan")
class PlanWorkflow(CallsVendors):
    @workflow.run
    async def run(self, order: PackOrder) -> Receipt:
        planning = self._call_claude(
            PlanActivities.propose_plan, order, "Concept, prompts and cost"
        )
        return await self._step("Planning the pack", planning)
