"""For a page that stays open: how a pack is getting on, and whether it has moved."""

from dataclasses import replace

from apps.operations.runs import health_of, progress_of
from apps.operations.shop import Shop
from apps.operations.status import PackStatus, state_of
from shopforge.decisions import RefusedError
from shopforge.messages.pack import PackState
from shopforge.messages.reviews import Review


async def with_progress(shop: Shop, status: PackStatus) -> PackStatus:
    if status.pack.state is not PackState.WORKING:
        return status
    progress = await progress_of(shop, await health_of(shop, status.pack.id))
    return replace(status, progress=progress or status.progress)


def place_of(status: PackStatus) -> str:
    """Differs once the pack has moved on."""
    return _place(status.pack.state, status.latest_review)


async def require_unmoved(shop: Shop, pack_id: str, place: str) -> None:
    """For what is asked of a pack as a whole, and so names no revision."""
    if place_of(await state_of(shop, pack_id)) != place:
        raise RefusedError(
            "Nothing was done: the pack has moved on since you opened this page. Load it again."
        )


async def place_now(shop: Shop, pack_id: str) -> str:
    async with shop.database.snapshot() as reading:
        pack = await reading.packs.get(pack_id)
        return _place(pack.state, await reading.reviews.latest(pack_id))


def _place(state: PackState, latest: Review | None) -> str:
    return f"{state}-{latest.revision if latest else 0}"
