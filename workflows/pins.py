"""A pack's pins: drawn once its listing is live, picked by the owner, and posted on timers."""

from contextlib import suppress

from temporalio import workflow
from temporalio.exceptions import WorkflowAlreadyStartedError

from workflows.names import MAIN_QUEUE, PINS_WORKFLOW, pins_workflow_id

with workflow.unsafe.imports_passed_through():
    from shopforge.messages.pin_runs import PinsOrder


async def start_pins(order: PinsOrder) -> None:
    """For a workflow that sees a listing go live. Starting a pack's pins again changes nothing."""
    with suppress(WorkflowAlreadyStartedError):
        await workflow.start_child_workflow(
            PINS_WORKFLOW,
            order,
            id=pins_workflow_id(order.pack_id),
            task_queue=MAIN_QUEUE,
            parent_close_policy=workflow.ParentClosePolicy.ABANDON,
        )
