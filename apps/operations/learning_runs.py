"""Runs evolution or the narrative, and waits for its result."""

import uuid
from typing import TypeVar

from apps.operations.shop import Shop, explaining_temporal
from shopforge.errors import ShopForgeError
from workflows.names import MAIN_QUEUE

Result = TypeVar("Result")


async def run_once(shop: Shop, workflow: str, kind: type[Result], *arguments: object) -> Result:
    from temporalio.client import WorkflowFailureError

    client, run_id = await shop.temporal(), f"{workflow.lower()}.{uuid.uuid4().hex[:8]}"
    try:
        with explaining_temporal():
            result: Result = await client.execute_workflow(
                workflow, args=arguments, id=run_id, task_queue=MAIN_QUEUE, result_type=kind
            )
    except WorkflowFailureError as error:
        cause = error.cause.__cause__ or error.cause
        raise ShopForgeError(f"The run {run_id} failed: {cause}") from error
    return result
