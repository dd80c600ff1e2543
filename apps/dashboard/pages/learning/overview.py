"""Whether the shop is getting better, and how far it is trusted to act alone."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from apps.dashboard.context import CurrentContext
from apps.dashboard.replies import done, page
from apps.operations.learning.memory import autonomy_of
from apps.operations.learning.report import deliver_report, read_report
from shopforge.errors import ShopForgeError
from shopforge.learning.autonomy import REVIEWS
from shopforge.settings import change_settings, load_settings

router = APIRouter(prefix="/learning")


@router.get("")
async def show_progress(request: Request, context: CurrentContext) -> Response:
    can_ask = context.environment.anthropic_api_key is not None
    return page(
        request, "learning/progress.html", report=await read_report(context), can_ask=can_ask
    )


@router.post("/narrative")
async def ask_for_narrative(request: Request, context: CurrentContext) -> Response:
    if awaited := (await deliver_report(context, narrate=True)).narrative.awaits:
        raise ShopForgeError(f"A narrative needs {awaited}.")
    return done(request, "/learning#narrative")


@router.get("/autonomy")
async def show_autonomy(request: Request, context: CurrentContext) -> Response:
    return page(
        request,
        "learning/autonomy.html",
        status=await autonomy_of(context),
        levels=REVIEWS.levels,
        is_enabled=load_settings(context.home).autonomy.enabled,
    )


@router.post("/autonomy")
async def switch_autonomy(
    request: Request, context: CurrentContext, enabled: Annotated[bool, Form()]
) -> Response:
    change_settings(context.home, {"autonomy": {"enabled": enabled}})
    said = "Trust that is earned is acted on." if enabled else "New work all comes to you."
    return done(request, "/learning/autonomy", said)
