"""Lets a pack's run end before another is started."""

import asyncio

from apps.operations.patience import poll
from apps.operations.runs import health_of
from apps.operations.shop import Shop, explaining_temporal
from apps.operations.status import state_of
from shopforge.errors import ShopForgeError

CLOSING_PATIENCE_SECONDS = 60


async def wait_for_last_run(shop: Shop, pack_id: str) -> None:
    """A run that is started too soon would join the one that is about to end."""

    async def last_run_closed() -> bool | None:
        # If the pack is live again, another command got there first.
        if (await state_of(shop, pack_id)).pack.state.is_live:
            return True
        health = await health_of(shop, pack_id)
        if health.stuck:
            # Its code cannot go on from its history, and all that a new run needs is in Postgres.
            with explaining_temporal():
                await (await shop.workflow_of(pack_id)).terminate(reason="Its code kept failing.")
        return bool(health.ended) or None

    try:
        await asyncio.wait_for(poll(last_run_closed), CLOSING_PATIENCE_SECONDS)
    except TimeoutError:
        raise ShopForgeError("Its last run needs a worker to end it. See `doctor`.") from None
