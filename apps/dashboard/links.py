"""The addresses of stored files. Each names its bytes, so a browser may keep it for good."""

from pathlib import PurePosixPath
from urllib.parse import quote

from shopforge.messages.base import FileRef, NamedFile

THUMBNAIL_SIDES = (160, 320, 640, 1280, 2000)


def file_link(named: NamedFile) -> str:
    name = quote(PurePosixPath(named.name).name, safe="")
    return f"/files/{named.file.sha256}/{named.file.size}/{name}"


def thumbnail_link(file: FileRef, long_side: int = 640) -> str:
    return f"/thumbnails/{file.sha256}/{file.size}/{long_side}.jpg"


def full_pixels_link(file: FileRef) -> str:
    return f"/pixels/{file.sha256}/{file.size}.jpg"
