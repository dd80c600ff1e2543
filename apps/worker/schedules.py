"""The work that recurs. Each worker makes sure of these Temporal Schedules."""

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

SCHEDULES = tuple(each for part in PARTS for each in part.schedules)


def unwanted_schedules(shop: Shop) -> set[str]:
    all_paused = shop.environment.shopforge_pause_schedules
    return {each.id for each in SCHEDULES if all_paused or not each.is_wanted(shop)}


async def ensure_schedules(shop: Shop) -> set[str]:
    """Returns the ids of those that are paused."""
    client, unwanted = await shop.temporal(), unwanted_schedules(shop)
    with explaining_temporal():
        for recurring in SCHEDULES:
            await ensure_schedule(client, recurring, paused=recurring.id in unwanted)
    return unwanted


async def ensure_schedule(client: Client, recurring: Recurring, *, paused: bool) -> None:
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
        handle = client.get_schedule_handle(recurring.id)
        known = (await handle.describe()).schedule
        # An update at start-up could overtake the run that was missed while the computer was off.
        if _essence(known) != _essence(schedule):
            await handle.update(lambda _: ScheduleUpdate(schedule))


def _essence(schedule: Schedule) -> object:
    return [each.every for each in schedule.spec.intervals], schedule.state.paused
