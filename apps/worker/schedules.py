"""The work that recurs. Each worker makes sure of these Temporal Schedules when it starts."""

from dataclasses import dataclass
from datetime import timedelta

from temporalio.client import (
    Client,
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleIntervalSpec,
    SchedulePolicy,
    ScheduleSpec,
    ScheduleState,
    ScheduleUpdate,
)

from apps.operations.shop import Shop, explaining_temporal
from workflows.names import LINKS_WORKFLOW, MAIN_QUEUE, SYNC_WORKFLOW


@dataclass(frozen=True)
class Recurring:
    id: str
    # The name of a workflow that takes no argument.
    workflow: str
    every: timedelta


SCHEDULES = (
    # Etsy's terms let a listing's data be shown for six hours.
    Recurring("sync", SYNC_WORKFLOW, timedelta(hours=3)),
    Recurring("link-checks", LINKS_WORKFLOW, timedelta(hours=6)),
)


async def ensure_schedules(shop: Shop) -> None:
    client = await shop.temporal()
    with explaining_temporal():
        for recurring in SCHEDULES:
            await _ensure(client, recurring, paused=shop.environment.shopforge_pause_schedules)


async def _ensure(client: Client, recurring: Recurring, *, paused: bool) -> None:
    schedule = Schedule(
        action=ScheduleActionStartWorkflow(
            recurring.workflow, id=recurring.id, task_queue=MAIN_QUEUE
        ),
        spec=ScheduleSpec(intervals=[ScheduleIntervalSpec(every=recurring.every)]),
        # A computer that was off or asleep makes up one run, and not all that it missed.
        policy=SchedulePolicy(catchup_window=recurring.every),
        state=ScheduleState(paused=paused),
    )
    try:
        await client.create_schedule(recurring.id, schedule)
    except ScheduleAlreadyRunningError:
        await client.get_schedule_handle(recurring.id).update(lambda _: ScheduleUpdate(schedule))
