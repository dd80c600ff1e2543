"""Costs and profit."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response, UploadFile
from pydantic import BaseModel

from apps.dashboard.replies import done, page
from apps.dashboard.shop import CurrentShop
from apps.dashboard.uploads import uploaded
from apps.operations.profit import profit_of
from apps.operations.sync import Outcome, import_orders, listing_named, sync_now, tie
from shopforge.errors import UnusableInputError
from shopforge.exports.amounts import DecimalMark
from shopforge.exports.dates import DateOrder
from shopforge.exports.sold_items import read_sold_items
from shopforge.exports.table import MAX_MEGABYTES
from shopforge.listing.etsy_rules import TRADEMARK_NOTICE
from shopforge.messages.text import Line
from shopforge.settings import load_settings

router = APIRouter(prefix="/learning/money")


class ExportForm(BaseModel):
    file: UploadFile
    dates: DateOrder | Literal[""] = ""
    decimal: DecimalMark | Literal[""] = ""
    encoding: str = ""


@router.get("")
async def show(
    request: Request, shop: CurrentShop, number: Annotated[int, Query(alias="page")] = 1
) -> Response:
    return page(
        request,
        "learning/money.html",
        profit=await profit_of(shop, number),
        settings=load_settings(shop.home),
        link=lambda page: f"{router.prefix}?page={page}#packs",
        trademark_notice=TRADEMARK_NOTICE,
    )


@router.post("/sync")
async def read_etsy(request: Request, shop: CurrentShop) -> Response:
    outcome = await sync_now(shop)
    if not outcome.synced.is_connected:
        raise UnusableInputError("Connect Etsy in Settings first, or import its export below.")
    return _told(request, outcome)


@router.post("/tie")
async def tie_listing(
    request: Request,
    shop: CurrentShop,
    pack: Annotated[Line, Form()],
    listing: Annotated[Line, Form()],
) -> Response:
    if not (listing_id := listing_named(listing)):
        raise UnusableInputError("Give the listing's number, or its public address at Etsy.")
    await tie(shop, pack, listing_id)
    return done(request, router.prefix, f"The sales of listing {listing_id} now count for {pack}.")


# Past the file's own limit, so that its reader is the one to explain that.
@router.post("/import", max_body_size=2 * MAX_MEGABYTES * 1_000_000)
async def import_export(
    request: Request, shop: CurrentShop, form: Annotated[ExportForm, Form()]
) -> Response:
    async with uploaded([form.file]) as folder:
        if (path := next(folder.iterdir(), None)) is None:
            raise UnusableInputError("Choose the file first.")
        how = (form.encoding or None, form.dates or None, form.decimal or None)
        orders = await asyncio.to_thread(read_sold_items, path, *how)
    return _told(request, await import_orders(shop, orders))


def _told(request: Request, outcome: Outcome) -> Response:
    tally = outcome.synced.orders
    said = f"Orders: {tally.new} new, {tally.changed} changed, {tally.unchanged} already known."
    return done(request, router.prefix, "\n".join([said, *outcome.notes]))
