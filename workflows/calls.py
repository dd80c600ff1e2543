"""How workflows call activities: on which queue, for how long and how often."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any, TypeVar

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ApplicationError, FailureError

from workflows.names import IMAGE_QUEUE, MAIN_QUEUE, ORDER_QUEUE, VENDOR_QUEUE

Given = TypeVar("Given")
Made = TypeVar("Made")
Activity = Callable[[Any, Given], Awaitable[Made]]

# How long a dead worker's activity lies idle before another attempt starts.
HEARTBEAT_TIMEOUT = timedelta(seconds=12)
# An outage or a full disk is waited out, however long it lasts. `activities.adapter` gives up on
# anything else.
RETRIES = RetryPolicy(maximum_interval=timedelta(seconds=5))


async def call(activity: Activity[Given, Made], order: Given, summary: str) -> Made:
    return await _execute(activity, order, summary, MAIN_QUEUE, timedelta(minutes=30))


async def call_imaging(activity: Activity[Given, Made], order: Given, summary: str) -> Made:
    # A neural upscaler can take an hour over one artwork.
    return await _execute(activity, order, summary, IMAGE_QUEUE, timedelta(hours=6))


async def call_vendor(activity: Activity[Given, Made], order: Given, summary: str) -> Made:
    """An activity that can raise a wait is called through `CallsVendors`."""
    return await _execute(activity, order, summary, VENDOR_QUEUE, timedelta(hours=2))


async def call_orders(activity: Activity[Given, Made], order: Given, summary: str) -> Made:
    return await _execute(activity, order, summary, ORDER_QUEUE, timedelta(minutes=30))


async def _execute(
    activity: Activity[Given, Made], order: Given, summary: str, queue: str, limit: timedelta
) -> Made:
    return await workflow.execute_activity_method(
        activity,
        order,
        task_queue=queue,
        summary=summary,
        start_to_close_timeout=limit,
        heartbeat_timeout=HEARTBEAT_TIMEOUT,
        retry_policy=RETRIES,
    )


def cause_of(error: BaseException) -> str:
    while not isinstance(error, ApplicationError) and error.__cause__:
        error = error.__cause__
    return error.message if isinstance(error, FailureError) else str(error)
