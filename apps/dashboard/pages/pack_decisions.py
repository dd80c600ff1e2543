"""What the owner sends from a pack's page."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import JSONResponse

from apps.dashboard.controls import in_page_words
from apps.dashboard.replies import FormText, done
from apps.dashboard.review_form import read_review
from apps.dashboard.shop import CurrentShop
from apps.operations.decide import decide
from apps.operations.listing_preview import check_copy
from apps.operations.pack_list import batch_of
from apps.operations.retry import retry
from apps.operations.review import submit_review
from apps.operations.send import send, take_over
from apps.operations.shop import Shop
from apps.operations.watching import require_unmoved
from shopforge.messages.decisions import ANY_REVISION, Approval, Edit, Rejection
from shopforge.messages.gates import Gate
from shopforge.messages.reviews import Outcome

router = APIRouter(prefix="/packs/{pack_id}")

Reason = Annotated[str, Form(pattern=r"\S")]


async def _as_shown(shop: CurrentShop, pack_id: str, place: FormText) -> None:
    await require_unmoved(shop, pack_id, place)


AS_SHOWN = [Depends(_as_shown)]


@router.post("/review")
async def review(
    request: Request,
    shop: CurrentShop,
    pack_id: str,
    intent: Annotated[Literal["save", "approve"], Form()],
) -> Response:
    wanted = read_review(await request.form())
    ruling = await submit_review(shop, pack_id, wanted, approve=intent == "approve")
    if ruling.outcome is Outcome.APPROVED:
        return await _on_to_the_next(request, shop, pack_id, ruling.detail)
    return done(request, f"/packs/{pack_id}", ruling.detail)


@router.post("/copy-check")
async def copy_check(request: Request, shop: CurrentShop, pack_id: str) -> Response:
    answers = await check_copy(shop, pack_id, read_review(await request.form()))
    findings = [
        {"field": a.subject, "verdict": a.verdict, "detail": in_page_words(a.detail)}
        for a in answers
    ]
    return JSONResponse({"findings": findings})


@router.post("/waive")
async def waive(
    request: Request,
    shop: CurrentShop,
    pack_id: str,
    revision: FormText,
    gate: Annotated[Gate, Form()],
    note: FormText = "",
) -> Response:
    await decide(shop, pack_id, Approval(revision=revision, waive=(gate,), note=note))
    return done(request, f"/packs/{pack_id}", f"Waived {gate}. The pack still needs your approval.")


@router.post("/budget")
async def raise_budget(
    request: Request, shop: CurrentShop, pack_id: str, revision: FormText, budget: FormText
) -> Response:
    edit = Edit.model_validate({"revision": revision, "budget": budget})
    return done(request, f"/packs/{pack_id}", (await decide(shop, pack_id, edit)).detail)


@router.post("/link")
async def check_link_again(
    request: Request, shop: CurrentShop, pack_id: str, revision: FormText, link: FormText
) -> Response:
    """The review's own form sends only what has changed, and a mended link is the same link."""
    await decide(shop, pack_id, Edit(revision=revision, link=link))
    return done(request, f"/packs/{pack_id}", "Checking the link again.")


@router.post("/without-claude")
async def without_claude(
    request: Request, shop: CurrentShop, pack_id: str, revision: FormText
) -> Response:
    ruling = await decide(shop, pack_id, Edit(revision=revision, without_claude=True))
    return done(request, f"/packs/{pack_id}", ruling.detail)


@router.post("/reject")
async def reject(
    request: Request, shop: CurrentShop, pack_id: str, revision: FormText, reason: Reason
) -> Response:
    ruling = await decide(shop, pack_id, Rejection(revision=revision, reason=reason))
    return await _on_to_the_next(request, shop, pack_id, ruling.detail)


@router.post("/abandon", dependencies=AS_SHOWN)
async def abandon_correction(request: Request, shop: CurrentShop, pack_id: str) -> Response:
    ruling = await decide(shop, pack_id, Rejection(revision=ANY_REVISION))
    return done(request, f"/packs/{pack_id}", ruling.detail)


@router.post("/retry", dependencies=AS_SHOWN)
async def try_again(
    request: Request,
    shop: CurrentShop,
    pack_id: str,
    drop: Annotated[list[int], Form(default_factory=list)],
) -> Response:
    await retry(shop, pack_id, tuple(drop))
    return done(request, f"/packs/{pack_id}")


@router.post("/send", dependencies=AS_SHOWN)
async def send_to_etsy(
    request: Request, shop: CurrentShop, pack_id: str, anew: Annotated[bool, Form()] = False
) -> Response:
    said: list[str] = []
    await send(shop, pack_id, said.append, anew=anew)
    return done(request, f"/packs/{pack_id}", " ".join(said))


@router.post("/by-hand", dependencies=AS_SHOWN)
async def finish_by_hand(request: Request, shop: CurrentShop, pack_id: str) -> Response:
    await take_over(shop, pack_id)
    return done(request, f"/packs/{pack_id}")


async def _on_to_the_next(request: Request, shop: Shop, pack_id: str, said: str) -> Response:
    batch = await batch_of(shop, pack_id)
    if batch and (following := batch.next_waiting(after=pack_id)):
        return done(request, f"/packs/{following.id}", f"{pack_id}: {said} This is the next one.")
    return done(request, f"/packs/{pack_id}", said)
