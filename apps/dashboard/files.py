"""Serves the bundled fonts, and stored files by hash, so that no request ever names a path."""

import asyncio
import re
from pathlib import PurePosixPath
from typing import Annotated, Literal
from urllib.parse import quote

import fontpkg
from fastapi import APIRouter, Depends, Header, HTTPException, Response
from fastapi.responses import FileResponse

from apps.dashboard.context import CurrentContext
from apps.operations.pack.thumbnails import as_jpeg, thumbnail_of
from services.files.repairs import mending_files, read_file, recover_files
from shopforge.messages.base import FileRef, NamedFile

THUMBNAIL_SIDES = (160, 320, 640, 1280, 2000)


def file_link(named: NamedFile) -> str:
    name = quote(PurePosixPath(named.name).name, safe="")
    return f"/files/{named.file.sha256}/{named.file.size}/{name}"


def thumbnail_link(file: FileRef, long_side: int = 640) -> str:
    return f"/thumbnails/{file.sha256}/{file.size}/{long_side}.jpg"


def full_pixels_link(file: FileRef) -> str:
    return f"/pixels/{file.sha256}/{file.size}.jpg"


router = APIRouter()

KEPT = {"Cache-Control": "private, max-age=31536000, immutable"}
# Anything else is downloaded, so that a stored page or drawing can never run as the dashboard.
SHOWN = {".jpg": "image/jpeg", ".png": "image/png", ".webp": "image/webp", ".mp4": "video/mp4"}
# Reading one large master takes up to 1 GB.
_decoding = asyncio.Semaphore(2)


async def _stored(sha256: str, size: int, context: CurrentContext) -> FileRef:
    if re.fullmatch("[0-9a-f]{64}", sha256):
        file = FileRef(sha256=sha256, size=size)
        lacking = await asyncio.to_thread(context.store.lacking, [file])
        if not await recover_files(context.database, context.store, lacking):
            return file
    raise HTTPException(404)


Stored = Annotated[FileRef, Depends(_stored)]


@router.get("/files/{sha256}/{size}/{name}")
async def stored_file(
    context: CurrentContext,
    file: Stored,
    name: str,
    wanted: Annotated[str, Header(alias="range")] = "",
) -> Response:
    data = await read_file(context.database, context.store, file)
    kind = SHOWN.get(PurePosixPath(name).suffix.lower())
    disposition = f"{'inline' if kind else 'attachment'}; filename*=UTF-8''{quote(name, safe='')}"
    headers, status = {**KEPT, "Content-Disposition": disposition}, 200
    # Safari plays no video from a server that ignores ranges.
    if span := re.fullmatch("bytes=([0-9]{1,12})-([0-9]{0,12})", wanted):
        first, last = int(span[1]), min(int(span[2] or file.size), file.size - 1)
        if first <= last:
            headers["Content-Range"] = f"bytes {first}-{last}/{file.size}"
            data, status = data[first : last + 1], 206
    return Response(data, status, headers, kind or "application/octet-stream")


@router.get("/thumbnails/{sha256}/{size}/{long_side}.jpg")
async def thumbnail(context: CurrentContext, file: Stored, long_side: int) -> Response:
    if long_side not in THUMBNAIL_SIDES:
        raise HTTPException(404)
    async with _decoding:
        jpeg = await mending_files(
            context.database, context.store, lambda: thumbnail_of(context, file, long_side)
        )
    return Response(jpeg, headers=KEPT, media_type="image/jpeg")


@router.get("/pixels/{sha256}/{size}.jpg")
async def full_pixels(context: CurrentContext, file: Stored) -> Response:
    """A browser shows neither TIFF nor HEIC, and may read a colour profile differently."""
    async with _decoding:
        jpeg = await mending_files(context.database, context.store, lambda: as_jpeg(context, file))
    return Response(jpeg, headers=KEPT, media_type="image/jpeg")


@router.get("/fonts/{family}.ttf")
async def font(family: Literal["Cormorant", "Inter"]) -> Response:
    return FileResponse(fontpkg.path(family), headers=KEPT, media_type="font/ttf")
