"""What waits for the owner, and what is being made meanwhile."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal

from apps.operations.context import AppContext
from apps.operations.pack.overview import ListedPack, with_covers
from apps.stack.control import worker_trouble
from services.pack.waiting import MAX_SHOWN
from services.waiting import all_waiting, dismiss_notice
from shopforge.errors import OutageError
from shopforge.messages.pack.batches import PackCard
from shopforge.messages.pack.pack import PackState
from shopforge.messages.pack.runs import Progress
from shopforge.messages.waiting import Waiting

MAX_FOLLOWED = 12
RECENT = 5


@dataclass(frozen=True)
class Running:
    listed: ListedPack
    # Further packs of its batch that are still to be built.
    behind: int
    progress: Progress | None = None


@dataclass(frozen=True)
class Inbox:
    waiting: list[Waiting]
    more_waiting: int
    running: list[Running]
    more_running: int
    recent: list[ListedPack]
    has_packs: bool
    spent_today: Decimal
    worker_trouble: str | None


async def read_inbox(context: AppContext) -> Inbox:
    """Reads the inbox from Postgres alone, so it is quick even if Temporal is down."""
    waiting = await all_waiting(context.database, context.environment)
    async with context.database.snapshot() as reading:
        queues: dict[tuple[bool, str], list[PackCard]] = defaultdict(list)
        for pack in await reading.overview.in_state(PackState.WORKING):
            queues[pack.batch is None, pack.batch or pack.id].append(pack)
        followed = list(queues.values())[:MAX_FOLLOWED]
        firsts = await with_covers(reading, [queue[0] for queue in followed])
        done = await reading.overview.newest(RECENT, states=[PackState.DONE])
        return Inbox(
            waiting=waiting[:MAX_SHOWN],
            more_waiting=len(waiting[MAX_SHOWN:]),
            running=[Running(f, len(q) - 1) for f, q in zip(firsts, followed, strict=True)],
            more_running=len(queues) - len(followed),
            recent=await with_covers(reading, done),
            has_packs=bool(await reading.overview.counts()),
            spent_today=(await reading.ledger.spend_of_last_day()).settled,
            worker_trouble=worker_trouble(context.home),
        )


async def with_progress(context: AppContext, inbox: Inbox) -> Inbox:
    running = await asyncio.gather(*(_followed(context, each) for each in inbox.running))
    return replace(inbox, running=running)


async def dismiss(context: AppContext, key: str) -> None:
    await dismiss_notice(context.database, key)


async def _followed(context: AppContext, running: Running) -> Running:
    from apps.operations.pack.runs import health_of, progress_of

    try:
        health = await health_of(context, running.listed.pack.id)
        return replace(running, progress=await progress_of(context, health))
    except OutageError:
        return replace(running, progress=Progress(step="Waiting for the local servers"))
