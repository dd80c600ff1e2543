"""A pack's page, with its open review."""

from fastapi import APIRouter, Request, Response

from apps.dashboard.live import live
from apps.dashboard.pages import pack_decisions, pack_files
from apps.dashboard.replies import page
from apps.dashboard.shop import CurrentShop
from apps.operations.contact_sheet import contact_sheet
from apps.operations.listing_preview import preview_listing
from apps.operations.shop import Shop
from apps.operations.status import PackStatus, state_of
from apps.operations.watching import place_now, place_of, with_progress
from shopforge.messages.pack import PackState

router = APIRouter()
router.include_router(pack_decisions.router)
router.include_router(pack_files.router)


@router.get("/packs/{pack_id}")
async def pack_page(request: Request, shop: CurrentShop, pack_id: str) -> Response:
    status = await with_progress(shop, await state_of(shop, pack_id))
    return page(
        request,
        f"pack/{_template_for(status)}.html",
        **await _context(shop, status),
        review=status.open_review,
        proposal=status.proposal,
        preview=await preview_listing(shop, status),
        place=place_of(status),
    )


@router.get("/packs/{pack_id}/progress")
async def progress(request: Request, shop: CurrentShop, pack_id: str) -> Response:
    async def look() -> dict[str, object] | None:
        status = await with_progress(shop, await state_of(shop, pack_id))
        return await _context(shop, status) if _template_for(status) == "working" else None

    return live(request, "pack/progress.html", look)


@router.get("/packs/{pack_id}/changes")
async def changes(request: Request, shop: CurrentShop, pack_id: str, since: str) -> Response:
    """A review never turns into another by itself: a click meant for one could approve the next."""

    async def look() -> dict[str, object]:
        return {"pack_id": pack_id, "has_changed": await place_now(shop, pack_id) != since}

    return live(request, "pack/changes.html", look)


async def _context(shop: Shop, status: PackStatus) -> dict[str, object]:
    return {"status": status, "pack": status.pack, "cards": await contact_sheet(shop, status)}


def _template_for(status: PackStatus) -> str:
    if status.pack.error or status.pack.state is PackState.REJECTED:
        return "stopped"
    return "review" if status.open_review else status.pack.state
