"""Has a model design an experiment, and looks at those that are running."""

from temporalio import workflow

from workflows.calls import call
from workflows.names import DESIGN_EXPERIMENT_WORKFLOW, LOOK_WORKFLOW
from workflows.vendors import BRIEF_PATIENCE_SECONDS, CallsVendors

with workflow.unsafe.imports_passed_through():
    from activities.experiments import ExperimentActivities
    from shopforge.messages.experiments import DesignOrder


@workflow.defn(name=DESIGN_EXPERIMENT_WORKFLOW)
class DesignExperimentWorkflow(CallsVendors):
    patience_seconds = BRIEF_PATIENCE_SECONDS

    @workflow.run
    async def run(self, order: DesignOrder) -> int | None:
        designing = self._call_claude(ExperimentActivities.design_experiment, order, "Design it")
        return await self._step("Designing an experiment", designing)


@workflow.defn(name=LOOK_WORKFLOW)
class LookAtExperimentsWorkflow:
    @workflow.run
    async def run(self) -> None:
        await call(ExperimentActivities.look_at_experiments, None, "Test at each checkpoint")
