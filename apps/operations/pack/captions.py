"""Gathers each file's title and credit from the owner's sheet, its metadata and its name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from apps.operations.context import Say
from apps.operations.pack.request import PackRequest
from shopforge.errors import UnusableInputError
from shopforge.files.folders import find_images
from shopforge.imaging.metadata import Metadata, read_metadata
from shopforge.listing.file_names import caption_of_file, caption_of_words, without_artist
from shopforge.listing.wording import clipped, quoted, series
from shopforge.messages.pack.credits import Caption, Credit
from shopforge.pack.art_sheet import SheetRow, read_sheet, rows_by_file

# A later date in a file is more likely that of its scan, or of a clock that was never set.
_YEAR_BEFORE_COMPUTERS = re.compile(r"1[2-8]\d\d|19[0-6]\d")
_UNMATCHED_NAMED = 10


@dataclass(frozen=True)
class Captions:
    by_file: Mapping[Path, Caption] = field(default_factory=dict)
    prices: Mapping[Path, Decimal] = field(default_factory=dict)


def read_captions(
    art: Mapping[Path, str], request: PackRequest, currency: str, say: Say
) -> Captions:
    """Reads each artwork's caption from its file and from the owner's spreadsheet.

    `art` gives each file's name as it is stored.
    """
    rows = (
        _read_rows(request.sheet, request.art, currency, say)
        if request.sheet and request.art
        else {}
    )
    found = {path: _caption_of(path, name, request.ai_used) for path, name in art.items()}
    prices = {path: row.price for path, row in rows.items() if path in art and row.price}
    if not request.each and len({*prices.values()}) > 1:
        raise UnusableInputError(
            f"{request.sheet} gives the files different prices, but they make one listing. "
            "Give one price, or list each file by itself."
        )
    captions = {
        path: without_artist(rows[path].over(each) if path in rows else each)
        for path, each in found.items()
    }
    return Captions(captions, prices)


def _read_rows(sheet: Path, folder: Path, currency: str, say: Say) -> dict[Path, SheetRow]:
    rows = read_sheet(sheet, currency)
    matched = rows_by_file(sheet, rows, find_images(folder).images)
    known = {row.file.casefold() for row in matched.values()}
    if unmatched := [quoted(row.file) for row in rows if row.file.casefold() not in known]:
        say(f"The sheet names files that are not here: {series(unmatched, _UNMATCHED_NAMED)}.")
    return matched


def _caption_of(path: Path, name: str, ai_used: bool) -> Caption:
    """A name that gives both an artist and a title comes first, and otherwise the metadata."""
    try:
        metadata = read_metadata(path)
    except UnusableInputError:  # The pack's own checks name a file that cannot be read.
        metadata = Metadata()
    named, embedded = caption_of_file(name, ai_used), _embedded(metadata, ai_used)
    first, second = (named, embedded) if named.title and named.credit.artist else (embedded, named)
    credit = {name: value or getattr(second.credit, name) for name, value in first.credit}
    return Caption(title=first.title or second.title, credit=Credit(**credit))


def _embedded(metadata: Metadata, ai_used: bool) -> Caption:
    # A generator writes its prompt as the title, and its own name as the artist.
    if ai_used:
        return Caption()
    titled = caption_of_words(metadata.title)
    year = _YEAR_BEFORE_COMPUTERS.search(metadata.date)
    credit = Credit(
        artist=clipped(metadata.artist, 100) or titled.credit.artist,
        year=year[0] if year else titled.credit.year,
        source=clipped(metadata.source, 300) or titled.credit.source,
    )
    return titled.but(credit=credit)
