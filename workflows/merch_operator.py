"""The shirt store's daily round."""

from temporalio import workflow

from workflows.calls import call
from workflows.learning import start_learning
from workflows.merch_drops import start_runs
from workflows.names import OPERATOR_WORKFLOW

with workflow.unsafe.imports_passed_through():
    from activities.merch_operator import OperatorActivities


@workflow.defn(name=OPERATOR_WORKFLOW)
class OperatorWorkflow:
    @workflow.run
    async def run(self) -> None:
        await start_runs(await call(OperatorActivities.operate_store, None, "Make the day's round"))
        await start_learning(None)
