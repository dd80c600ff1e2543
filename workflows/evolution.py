"""After a consolidation: take back edits that have lost their grounds, and propose new ones."""

from temporalio import workflow
from temporalio.exceptions import FailureError

from workflows.calls import call
from workflows.names import EVOLUTION_WORKFLOW
from workflows.vendors import BRIEF_PATIENCE_SECONDS, CallsVendors, hold_in

with workflow.unsafe.imports_passed_through():
    from activities.evolution import EvolutionActivities
    from shopforge.messages.skill_edits import Evolved


@workflow.defn(name=EVOLUTION_WORKFLOW)
class EvolutionWorkflow(CallsVendors):
    patience_seconds = BRIEF_PATIENCE_SECONDS
    command = "skills evolve"

    @workflow.run
    async def run(self) -> Evolved:
        withdrawn = await call(EvolutionActivities.withdraw_edits, None, "Take back doubted edits")
        ripe = await call(EvolutionActivities.find_ripe_rules, None, "Find the proven rules")
        proposed: list[int] = []
        try:
            for rule_id in ripe:
                propose = EvolutionActivities.propose_edit
                proposed.append(await self._call_claude(propose, rule_id, f"Word rule {rule_id}"))
        except FailureError as error:
            if (hold := hold_in(error)) is None:
                raise
            held = hold.detail_for(self.command)
            return Evolved(proposed=tuple(proposed), withdrawn=withdrawn, held=held)
        return Evolved(proposed=tuple(proposed), withdrawn=withdrawn)
