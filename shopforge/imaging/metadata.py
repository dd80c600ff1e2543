"""Reads what an image's file says about itself: its title and maker, and whether AI made it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from PIL import ExifTags, Image, IptcImagePlugin

from shopforge.imaging.loading import open_image

# IPTC's terms for generated media, which C2PA's content credentials use too.
_AI_SOURCE_TYPE = re.compile(rb"digitalsourcetype/(?:compositeWithT|t)rainedAlgorithmicMedia")
_IPTC_TITLE, _IPTC_CREATOR, _IPTC_SOURCE = (2, 5), (2, 80), (2, 115)


@dataclass(frozen=True)
class Metadata:
    title: str = ""
    artist: str = ""
    # When the artwork was made or, as often, when it was scanned.
    date: str = ""
    source: str = ""


def read_metadata(path: Path) -> Metadata:
    """Reads XMP, IPTC, EXIF and PNG text, in that order. Fields about the artwork come first."""
    with open_image(path) as image:
        if not isinstance(image, Image.Image):
            return Metadata()
        xmp, iptc, exif = _xmp_fields(image), _iptc_fields(image), _exif_fields(image)
        png = image.info
    # Canva writes a template's name and the account holder's, which nobody chose for buyers.
    if xmp.get("CreatorTool", "").startswith("Canva"):
        return Metadata()
    # In a photograph of a painting, the creator is the photographer.
    is_photograph = ExifTags.Base.Make in exif
    creator = _first(
        xmp.get("creator"),
        iptc.get(_IPTC_CREATOR),
        exif.get(ExifTags.Base.Artist),
        exif.get(ExifTags.Base.XPAuthor),
        png.get("Author"),
    )
    title = _first(
        xmp.get("AOTitle"),
        xmp.get("title"),
        iptc.get(_IPTC_TITLE),
        exif.get(ExifTags.Base.XPTitle),
        None if is_photograph else exif.get(ExifTags.Base.ImageDescription),
        png.get("Title"),
    )
    return Metadata(
        title=title,
        # With no title beside it, the creator is whoever scanned or saved the file.
        artist=_first(xmp.get("AOCreator"), creator if title and not is_photograph else None),
        date=_first(xmp.get("AODateCreated"), xmp.get("DateCreated"), xmp.get("date")),
        source=_first(
            xmp.get("AOSource"), xmp.get("source"), xmp.get("Source"), iptc.get(_IPTC_SOURCE)
        ),
    )


def is_marked_as_ai(data: bytes) -> bool:
    """Whether the file's IPTC source type or its content credentials say that AI made it."""
    with open_image(data) as image:
        # A PNG may hold its XMP compressed. Content credentials are never compressed.
        packet = _xmp_packet(image) if isinstance(image, Image.Image) else b""
    return any(_AI_SOURCE_TYPE.search(each) for each in (packet, data))


def _xmp_packet(image: Image.Image) -> bytes:
    packet = image.info.get("xmp") or b""
    return packet.encode() if isinstance(packet, str) else bytes(packet)


def _xmp_fields(image: Image.Image) -> dict[str, str]:
    """Each field's first value, by its name without the namespace."""

    def fields_of(element: ElementTree.Element) -> Iterator[tuple[str, str]]:
        yield from element.attrib.items()
        yield element.tag, next(filter(None, map(str.strip, element.itertext())), "")

    fields: dict[str, str] = {}
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        for element in ElementTree.fromstring(_xmp_packet(image).rstrip(b"\0 ")).iter():
            for name, value in fields_of(element):
                fields.setdefault(name.rpartition("}")[2], value)
    return fields


def _iptc_fields(image: Image.Image) -> dict[tuple[int, int], str]:
    # Damaged metadata raises errors of many kinds, and the picture may be sound all the same.
    with suppress(Exception):
        fields = IptcImagePlugin.getiptcinfo(image) or {}  # type: ignore[arg-type]
        values = {key: v[0] if isinstance(v, list) else v for key, v in fields.items()}
        return {key: value.decode(errors="replace") for key, value in values.items() if value}
    return {}


def _exif_fields(image: Image.Image) -> dict[int, str]:
    with suppress(Exception):
        # A PNG's own `getexif` would decode the whole picture to look for metadata after it.
        tags = image.getexif() if image.format == "TIFF" else Image.Image.getexif(image)
        # Windows writes UTF-16. Other programs write UTF-8, which Pillow reads as Latin-1.
        return {
            tag: value.decode("utf-16-le", "replace")
            if isinstance(value, bytes)
            else value.encode("latin-1", "replace").decode(errors="replace")
            for tag, value in tags.items()
            if isinstance(value, str | bytes)
        }
    return {}


def _first(*values: object) -> str:
    """The first value that is readable text, on one line."""
    texts = (value for value in values if isinstance(value, str) and "\ufffd" not in value)
    lines = (" ".join("".join(c if c.isprintable() else " " for c in t).split()) for t in texts)
    return next(filter(None, lines), "")
