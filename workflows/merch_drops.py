"""A shirt's way from concept to store.

The owner's sign-off lies between `Design` and `Product`. It is a row in Postgres and no signal, so
that reaching Temporal is not enough to give it.
"""

import asyncio
from contextlib import suppress
from typing import Any

from temporalio import workflow
from temporalio.exceptions import ActivityError, ApplicationError, WorkflowAlreadyStartedError

from workflows.calls import call
from workflows.learning import start_learning
from workflows.names import (
    DESIGN_WORKFLOW,
    DROP_WORKFLOW,
    DUE_DROPS_WORKFLOW,
    PRODUCT_WORKFLOW,
    runs_for,
)
from workflows.vendors import CallsVendors, failure_for, hold_in

with workflow.unsafe.imports_passed_through():
    from activities.merch_drops import DropActivities
    from shopforge.messages.holds import Hold, Wait
    from shopforge.messages.merch_designs import DueWork, Setback

# The owner may be watching, and a held design loses nothing.
WAITS_BEFORE_HOLD = 12
PATIENCE_SECONDS = 90


class _Brisk(CallsVendors):
    def __init__(self) -> None:
        super().__init__()
        self._seconds_waited = 0.0

    async def _wait(self, wait: Wait) -> None:
        self._seconds_waited += wait.seconds
        if self._seconds_waited > PATIENCE_SECONDS or self._waits >= WAITS_BEFORE_HOLD:
            reason = f"It has waited too long for {wait.reason}"
            hold = Hold(reason=f"{reason.removesuffix('.')}.", remedy="Run `retry` later.")
            raise failure_for(hold)
        await super()._wait(wait)


@workflow.defn(name=DROP_WORKFLOW)
class DropWorkflow(_Brisk):
    @workflow.run
    async def run(self, drop: int) -> None:
        try:
            designs = await self._call_claude(DropActivities.mine_concepts, drop, "Mine concepts")
        except (ActivityError, ApplicationError) as error:
            setback = _setback(drop, error)
            designs = await call(DropActivities.take_evergreen_concepts, setback, "Use the list")
        await asyncio.gather(*await start_runs(DueWork(to_draw=designs)))
        await start_learning(None)


@workflow.defn(name=DESIGN_WORKFLOW)
class DesignWorkflow(_Brisk):
    @workflow.run
    async def run(self, number: int) -> None:
        try:
            if await self._call_claude(DropActivities.screen_design, number, "Screen it for IP"):
                await self._call_gemini(DropActivities.draw_design, number, "Make its art")
        except (ActivityError, ApplicationError) as error:
            await call(DropActivities.hold_design, _setback(number, error), "Hold it")


@workflow.defn(name=PRODUCT_WORKFLOW)
class ProductWorkflow(_Brisk):
    @workflow.run
    async def run(self, number: int) -> None:
        try:
            await self._call_patiently(DropActivities.put_design_on_sale, number, "Put it on sale")
        except (ActivityError, ApplicationError) as error:
            await call(DropActivities.hold_design, _setback(number, error), "Hold it")


@workflow.defn(name=DUE_DROPS_WORKFLOW)
class DueDropsWorkflow(_Brisk):
    @workflow.run
    async def run(self) -> None:
        await start_runs(await call(DropActivities.find_due_drops, None, "See what is due"))
        await self._call_patiently(DropActivities.refresh_shirt_stock, None, "Read costs and stock")


async def start_runs(work: DueWork) -> list[workflow.ChildWorkflowHandle[Any, Any]]:
    started = []
    for name, run_id, number in runs_for(work):
        with suppress(WorkflowAlreadyStartedError):
            outliving = workflow.ParentClosePolicy.ABANDON
            started.append(
                await workflow.start_child_workflow(
                    name, number, id=run_id, parent_close_policy=outliving
                )
            )
    return started


def _setback(number: int, error: ActivityError | ApplicationError) -> Setback:
    cause = getattr(error.cause, "message", error.message)
    hold = hold_in(error) or Hold(reason=cause, remedy="Then run `retry`.")
    return Setback(number=number, hold=hold)
