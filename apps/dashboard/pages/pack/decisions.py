"""What the owner sends from a pack's page."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from fastapi.responses import JSONResponse

from apps.dashboard.context import CurrentContext
from apps.dashboard.controls import in_page_words
from apps.dashboard.replies import FormText, done
from apps.dashboard.review_form import read_review
from apps.dashboard.uploads import MAX_UPLOAD_BYTES, uploaded
from apps.operations.context import AppContext
from apps.operations.etsy.send import send, take_over
from apps.operations.pack.decide import decide
from apps.operations.pack.listing_preview import check_copy
from apps.operations.pack.pack_list import batch_of
from apps.operations.pack.retry import retry
from apps.operations.pack.review import cost_of_review, submit_review
from apps.operations.pack.upscaling import store_upscaler
from apps.operations.pack.watching import require_unmoved
from shopforge.messages.gates import Gate
from shopforge.messages.pack.decisions import ANY_REVISION, Approval, Edit, Rejection
from shopforge.messages.pack.reviews import Outcome
from shopforge.remedies import joined

router = APIRouter(prefix="/packs/{pack_id}")

Reason = Annotated[str, Form(pattern=r"\S")]


async def _as_shown(context: CurrentContext, pack_id: str, place: FormText) -> None:
    await require_unmoved(context, pack_id, place)


AS_SHOWN = [Depends(_as_shown)]


@router.post("/review")
async def review(
    request: Request,
    context: CurrentContext,
    pack_id: str,
    intent: Annotated[Literal["save", "approve"], Form()],
) -> Response:
    wanted = read_review(await request.form())
    result = await submit_review(context, pack_id, wanted, approve=intent == "approve")
    if result.outcome is Outcome.APPROVED:
        return await _on_to_the_next(request, context, pack_id, result.detail)
    return done(request, f"/packs/{pack_id}", result.detail)


@router.post("/copy-check")
async def copy_check(request: Request, context: CurrentContext, pack_id: str) -> Response:
    answers = await check_copy(context, pack_id, read_review(await request.form()))
    findings = [
        {"field": a.subject, "verdict": a.verdict, "detail": in_page_words(a.detail)}
        for a in answers
    ]
    return JSONResponse({"findings": findings})


@router.post("/cost")
async def cost(request: Request, context: CurrentContext, pack_id: str) -> Response:
    notice = await cost_of_review(context, pack_id, read_review(await request.form()))
    return JSONResponse({"notice": notice})


@router.post("/waive")
async def waive(
    request: Request,
    context: CurrentContext,
    pack_id: str,
    revision: FormText,
    gate: Annotated[Gate, Form()],
    note: FormText = "",
) -> Response:
    await decide(context, pack_id, Approval(revision=revision, waive=(gate,), note=note))
    said = f"Waived {gate.label_and_code}. The pack still needs your approval."
    return done(request, f"/packs/{pack_id}", said)


@router.post("/budget")
async def raise_budget(
    request: Request, context: CurrentContext, pack_id: str, revision: FormText, budget: FormText
) -> Response:
    edit = Edit.model_validate({"revision": revision, "budget": budget})
    return done(request, f"/packs/{pack_id}", (await decide(context, pack_id, edit)).detail)


@router.post("/upscale", max_body_size=MAX_UPLOAD_BYTES)
async def upscale(
    request: Request,
    context: CurrentContext,
    pack_id: str,
    revision: FormText,
    offered: Annotated[list[int], Form()],
    ticked: Annotated[list[int] | None, Form()] = None,
    upscaler: list[UploadFile] | None = None,
) -> Response:
    async with uploaded(upscaler or ()) as folder:
        path = next(folder.iterdir(), None)
        model = await store_upscaler(context, path) if path else None
    upscales = {number: number in (ticked or ()) for number in offered}
    edit = Edit(revision=revision, upscales=upscales, upscaler=model)
    return done(request, f"/packs/{pack_id}", (await decide(context, pack_id, edit)).detail)


@router.post("/link")
async def check_link_again(
    request: Request, context: CurrentContext, pack_id: str, revision: FormText, link: FormText
) -> Response:
    """Gives the same link again, which the review's form cannot: it sends only what changed."""
    await decide(context, pack_id, Edit(revision=revision, link=link))
    return done(request, f"/packs/{pack_id}", "Checking the link again.")


@router.post("/without-claude")
async def without_claude(
    request: Request, context: CurrentContext, pack_id: str, revision: FormText
) -> Response:
    result = await decide(context, pack_id, Edit(revision=revision, without_claude=True))
    return done(request, f"/packs/{pack_id}", result.detail)


@router.post("/reject")
async def reject(
    request: Request, context: CurrentContext, pack_id: str, revision: FormText, reason: Reason
) -> Response:
    result = await decide(context, pack_id, Rejection(revision=revision, reason=reason))
    return await _on_to_the_next(request, context, pack_id, result.detail)


@router.post("/abandon", dependencies=AS_SHOWN)
async def abandon_correction(request: Request, context: CurrentContext, pack_id: str) -> Response:
    result = await decide(context, pack_id, Rejection(revision=ANY_REVISION))
    return done(request, f"/packs/{pack_id}", result.detail)


@router.post("/retry", dependencies=AS_SHOWN)
async def try_again(
    request: Request,
    context: CurrentContext,
    pack_id: str,
    drop: Annotated[list[int], Form(default_factory=list)],
) -> Response:
    await retry(context, pack_id, tuple(drop))
    return done(request, f"/packs/{pack_id}")


@router.post("/send", dependencies=AS_SHOWN)
async def send_to_etsy(
    request: Request, context: CurrentContext, pack_id: str, anew: Annotated[bool, Form()] = False
) -> Response:
    said: list[str] = []
    await send(context, pack_id, said.append, anew=anew)
    return done(request, f"/packs/{pack_id}", joined(*said))


@router.post("/by-hand", dependencies=AS_SHOWN)
async def finish_by_hand(request: Request, context: CurrentContext, pack_id: str) -> Response:
    await take_over(context, pack_id)
    return done(request, f"/packs/{pack_id}")


async def _on_to_the_next(
    request: Request, context: AppContext, pack_id: str, said: str
) -> Response:
    batch = await batch_of(context, pack_id)
    if batch and (following := batch.next_waiting(after=pack_id)):
        return done(request, f"/packs/{following.id}", f"{pack_id}: {said} This is the next one.")
    return done(request, f"/packs/{pack_id}", said)
