"""The shirt store's operator, and its expert."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from apps.dashboard.replies import done, page
from apps.dashboard.shop import CurrentShop
from apps.operations import merch_operator as operator
from shopforge.merch.standing import fate_of
from shopforge.merch.walls import is_walled
from shopforge.messages.merch_designs import Asked
from shopforge.settings import load_settings

router = APIRouter(prefix="/shirts/operator")


@router.get("")
async def show(request: Request, shop: CurrentShop) -> Response:
    return page(
        request,
        "merch/operator.html",
        enabled=load_settings(shop.home).merch.enabled,
        desk=await operator.desk(shop),
        fate_of=fate_of,
        is_walled=is_walled,
    )


@router.post("/run")
async def run(request: Request, shop: CurrentShop) -> Response:
    await operator.run_now(shop)
    return done(request, router.prefix, "The operator has made its round.")


@router.post("/moves/{number}")
async def answer(
    request: Request, shop: CurrentShop, number: int, agrees: Annotated[bool, Form()]
) -> Response:
    move = await operator.answer(shop, number, agrees=agrees)
    said = f"{'Agreed' if agrees else 'Overruled'}: {move.proposal.title}."
    return done(request, router.prefix, said)


@router.post("/ask")
async def ask(request: Request, shop: CurrentShop, text: Annotated[str, Form()] = "") -> Response:
    from apps.operations.merch_advice import ask_expert

    counsel = await ask_expert(shop, Asked(text=text))
    return page(request, "merch/counsel.html", question=text, counsel=counsel)
