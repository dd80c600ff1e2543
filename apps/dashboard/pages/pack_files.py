"""What a pack's page downloads or draws on demand."""

import asyncio
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import StreamingResponse

from apps.dashboard.replies import done, page
from apps.dashboard.shop import CurrentShop
from apps.operations.contact_sheet import contact_sheet
from apps.operations.kit_files import Entries, kit_file, kit_files, names_in_zip, zipped
from apps.operations.listing_preview import sketch_hero
from apps.operations.other_size import print_for_buyer
from apps.operations.status import state_of
from shopforge.messages.base import NamedFile
from shopforge.messages.prints import Framing

router = APIRouter(prefix="/packs/{pack_id}")

# A large scene or print takes a core, and up to a gigabyte.
_drawing = asyncio.Semaphore(1)

Fit = Literal["", "crop", "border"]


class _Print(NamedFile):
    verdict: str


def zip_download(name: str, entries: Entries) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
    return StreamingResponse(zipped(name, entries), 200, headers, "application/zip")


@router.get("/{part}.zip")
async def download(shop: CurrentShop, pack_id: str, part: Literal["kit", "share"]) -> Response:
    status = await state_of(shop, pack_id)
    folder = "" if part == "kit" else f"{part}/"
    files = await asyncio.to_thread(kit_files, shop.store, status, folder)
    return zip_download(f"{status.pack.id}-{part}", files)


@router.get("/inside/{name}")
async def inside_zip(request: Request, shop: CurrentShop, pack_id: str, name: str) -> Response:
    status = await state_of(shop, pack_id)
    names = await asyncio.to_thread(names_in_zip, shop.store, kit_file(status, f"files/{name}"))
    return page(request, "pack/inside.html", pack=status.pack, name=name, names=names)


@router.get("/hero-sketch")
async def hero_sketch(shop: CurrentShop, pack_id: str, scene: str, artwork: int) -> Response:
    status = await state_of(shop, pack_id)
    async with _drawing:
        jpeg = await asyncio.to_thread(sketch_hero, shop.store, status, scene, artwork)
    # The address names the artwork's hash as well, so what it shows never changes.
    return Response(jpeg, 200, {"Cache-Control": "private, max-age=86400"}, "image/jpeg")


@router.get("/other-size")
async def other_size(
    request: Request,
    shop: CurrentShop,
    pack_id: str,
    artwork: int = 0,
    size: str = "",
    fit: Fit = "",
    made: str = "",
) -> Response:
    status = await state_of(shop, pack_id)
    return page(
        request,
        "pack/other_size.html",
        pack=status.pack,
        cards=[c for c in await contact_sheet(shop, status) if c.picture and c.artwork.kept],
        artwork=artwork,
        size=size,
        fit=fit,
        made=_Print.model_validate_json(made) if made else None,
    )


@router.post("/other-size")
async def make_other_size(
    request: Request,
    shop: CurrentShop,
    pack_id: str,
    artwork: Annotated[int, Form()],
    size: Annotated[str, Form()],
    fit: Annotated[Fit, Form()] = "",
) -> Response:
    framing = Framing.model_validate({"fit": fit or None})
    async with _drawing:
        name, sized = await print_for_buyer(shop, pack_id, artwork, size, framing)
    file = await asyncio.to_thread(shop.store.put, sized.jpeg)
    made = _Print(name=name, file=file, verdict=sized.verdict).model_dump_json()
    query = urlencode({"artwork": artwork, "size": size, "fit": fit, "made": made})
    return done(request, f"/packs/{pack_id}/other-size?{query}#print")
