"""What waits for the owner, and what is being made."""

from fastapi import APIRouter, Request, Response

from apps.dashboard.replies import page
from apps.dashboard.shop import CurrentShop
from services.waiting.everything import all_waiting

router = APIRouter()


@router.get("/")
async def inbox(request: Request, shop: CurrentShop) -> Response:
    async with shop.database.snapshot() as reading:
        return page(request, "inbox/page.html", waiting=await all_waiting(reading))
