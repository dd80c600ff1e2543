"""The work that recurs. Each worker makes sure of these Temporal Schedules when it starts."""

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
from apps.worker.assembly import PARTS
from apps.worker.part import Recurring
from workflows.names import MAIN_QUEUE


async def ensure_schedules(shop: Shop) -> None:
    client = await shop.temporal()
    with explaining_temporal():
        for recurring in (each for part in PARTS for each in part.schedules):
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
