"""A run that was terminated, or whose code fails, cannot say so in Postgres."""

from datetime import timedelta

from apps.operations.shop import Shop
from shopforge.messages.pack import PackState

# A pack's row is written just before its run starts.
RUN_START_GRACE = timedelta(seconds=10)
STUCK = "Its workflow code fails each time a worker tries it. See `replay`, then `retry`."


async def checked_against_run(shop: Shop, pack_id: str) -> dict[str, object]:
    """The `state` and `error` to show in place of a live pack's own. Empty if its run is well."""
    from apps.operations.runs import health_of

    health = await health_of(shop, pack_id)
    if health.stuck:
        return {"error": STUCK}
    if health.ended:
        async with shop.database.snapshot() as reading:
            changed_at, now = await reading.packs.last_change(pack_id)
        # A run that ended before the last change is the one that a new run is about to follow.
        if now - changed_at > RUN_START_GRACE or health.was_stopped_after(changed_at):
            return {"state": PackState.FAILED, "error": f"Its run in Temporal is {health.ended}."}
    return {}
