"""Carries one Checkout Session from payment to shipping, and the drain that loses none."""

import asyncio
from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.exceptions import ActivityError, ApplicationError, WorkflowAlreadyStartedError

from workflows.calls import HEARTBEAT_TIMEOUT, RETRIES, Activity, Given, Made
from workflows.names import (
    DRAIN_WORKFLOW,
    MAIN_QUEUE,
    ORDER_QUEUE,
    ORDER_WORKFLOW,
    WAKE_SIGNAL,
    order_workflow_id,
)

with workflow.unsafe.imports_passed_through():
    from activities.merch_orders import OrderActivities
    from shopforge.messages.merch_orders import Drained, Move, OrderKey, OrderStanding

REST_AFTER_FAULT_SECONDS = 300
# Keeps a history short enough to replay at once, however long Printful takes.
MOST_EVENTS = 500


@workflow.defn(name=ORDER_WORKFLOW)
class OrderWorkflow:
    @workflow.init
    def __init__(self, key: OrderKey) -> None:
        self._key = key
        self._is_woken = False

    @workflow.signal(name=WAKE_SIGNAL, description="Read Stripe and Printful again now.")
    def wake(self, *_: object) -> None:
        """The only signal. It carries nothing, so it cannot refund, reorder or mark as paid."""
        self._is_woken = True

    @workflow.run
    async def run(self, key: OrderKey) -> OrderStanding:
        while True:
            if workflow.info().get_current_history_length() > MOST_EVENTS:
                workflow.continue_as_new(key)
            self._is_woken = False
            try:
                standing = await self._go_round()
            except ActivityError:
                # An order outlasts a long outage, or a fault that an upgrade will mend.
                await self._rest(REST_AFTER_FAULT_SECONDS)
                continue
            if standing.rest_seconds is not None:
                await self._rest(standing.rest_seconds)
            elif not self._is_woken:
                return standing

    async def _go_round(self) -> OrderStanding:
        order = await _call(OrderActivities.read_payment, self._key, "Read the payment")
        if Move.REFUND in order.due:
            order = await _call(OrderActivities.make_refund, self._key, "Make the owner's refund")
        if Move.READ_PRINT in order.due:
            order = await _call(OrderActivities.read_print, self._key, "Ask how the print stands")
        if Move.CANCEL in order.due:
            order = await _call(OrderActivities.cancel_print, self._key, "Stop the print")
        if Move.DRAFT in order.due:
            order = await _call(OrderActivities.draft_print, self._key, "Draft it at Printful")
        if Move.CONFIRM in order.due:
            order = await _call(OrderActivities.confirm_print, self._key, "Confirm the print")
        return order

    async def _rest(self, seconds: float) -> None:
        # Orders that failed together must not come back together.
        seconds *= workflow.random().uniform(1, 1.25)
        with suppress(TimeoutError):
            await workflow.wait_condition(lambda: self._is_woken, timeout=seconds)


@workflow.defn(name=DRAIN_WORKFLOW)
class DrainWorkflow:
    @workflow.run
    async def run(self) -> Drained:
        summary = "Compare Stripe, the orders and Printful"
        drained = await _call(OrderActivities.reconcile_orders, None, summary)
        await asyncio.gather(*map(_wake, drained.to_wake))
        return drained


async def _wake(key: OrderKey) -> None:
    workflow_id = order_workflow_id(key.session_id)
    try:
        await workflow.start_child_workflow(
            ORDER_WORKFLOW,
            key,
            id=workflow_id,
            task_queue=MAIN_QUEUE,
            parent_close_policy=workflow.ParentClosePolicy.ABANDON,
        )
    except WorkflowAlreadyStartedError:
        # If it has ended in the meantime, the next drain sees whether that was too soon.
        with suppress(ApplicationError):
            await workflow.get_external_workflow_handle(workflow_id).signal(WAKE_SIGNAL)


async def _call(activity: Activity[Given, Made], given: Given, summary: str) -> Made:
    return await workflow.execute_activity_method(
        activity,
        given,
        task_queue=ORDER_QUEUE,
        summary=summary,
        start_to_close_timeout=timedelta(minutes=30),
        heartbeat_timeout=HEARTBEAT_TIMEOUT,
        retry_policy=RETRIES,
    )
