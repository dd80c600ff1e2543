"""Reads one of Etsy's CSV exports, as Etsy wrote it or as a spreadsheet saved it again."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from shopforge.errors import UnusableInputError
from shopforge.exports.kinds import Export, column_key, export_with
from shopforge.listing.wording import counted, quoted, series

MAX_MEGABYTES = 50
# Room for a title and notes above the header.
HEADER_WITHIN_LINES = 50
SEPARATORS = ",;\t|"
WORKBOOKS = (".xlsx", ".xls", ".numbers", ".ods")
AS_DOWNLOADED = "or use the file as Etsy sent it"

_TOTAL = re.compile(r"(?i)(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totaal|totale|somme):?")
_FIGURE = re.compile(r"\W*\d[\d\W]*(?:[eE]\+\d+)?")


@dataclass(frozen=True)
class Cell:
    path: Path
    line: int
    column: str
    text: str

    def refused(self, fault: str, fix: str = f"Correct it, {AS_DOWNLOADED}.") -> UnusableInputError:
        value = f"is {quoted(self.text)}, {fault}" if self.text else "is empty"
        return UnusableInputError(f"{self.path}, line {self.line}: {self.column} {value}. {fix}")


Row = dict[str, Cell]


def read_table(path: Path, export: Export, encoding: str | None = None) -> list[Row]:
    """Only the export's own columns are kept, so a buyer's details go no further than this."""
    lines = io.StringIO(_text_of(path, export, encoding), newline=None).readlines()
    above, separator, header = _find_header(path, lines, export)
    places = _places(path, above + 1, header, export)
    last_required = max(places[column] for column in export.required)
    rows = []
    for line, cells in _records(path, lines, above + 1, separator):
        row = {
            column: Cell(path, line, column, _at(cells, places.get(column)))
            for column in (*export.required, *export.optional)
        }
        keys = [row[column] for column in export.keys]
        if _is_layout(cells, keys) or _is_totals(cells, [key.text for key in keys]):
            continue
        if len(cells) <= last_required or any(cells[len(header) :]):
            raise UnusableInputError(
                f"{path}, line {line}: the row has {counted(len(cells), 'cell')}, and the header "
                f"has {len(header)}. Look there for a note, a cut-off row or a stray "
                f"{separator!r}, {AS_DOWNLOADED}."
            )
        rows.append(row)
    return rows


def _text_of(path: Path, export: Export, encoding: str | None) -> str:
    if path.suffix.lower() in WORKBOOKS:
        raise UnusableInputError(f'{path} is a workbook. Save or export it as "CSV UTF-8".')
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 1_000_000 + 1)
    except OSError as error:
        raise UnusableInputError(
            f"Cannot read {path}: {error.strerror}. Name Etsy's {export.name}, a CSV file."
        ) from error
    if len(data) > MAX_MEGABYTES * 1_000_000:
        raise UnusableInputError(
            f"{path} is over the limit of {MAX_MEGABYTES} MB. Split it, with the header in each."
        )
    try:
        # `json` knows UTF-8, -16 and -32, with or without a byte order mark.
        text = data.decode(encoding or json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = len(error.object[: error.end].splitlines())
        raise UnusableInputError(
            f"{path}, line {line}: the byte 0x{error.object[error.start]:02X} is not "
            f'{error.encoding.upper()} text. Save the file as "CSV UTF-8", or name its encoding: '
            "Excel's plain CSV takes --encoding cp1252 on Windows, and mac-roman on a Mac."
        ) from None
    except (LookupError, ValueError) as error:
        raise UnusableInputError(
            f"--encoding {encoding} is not a text encoding. Try cp1252 or mac-roman."
        ) from error
    return unicodedata.normalize("NFC", text)


def _find_header(path: Path, lines: Sequence[str], wanted: Export) -> tuple[int, str, list[str]]:
    """How many lines stand above the header, its separator and its columns' keys."""
    for above, line in enumerate(lines[:HEADER_WITHIN_LINES]):
        for separator in SEPARATORS:
            names = csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
            header = [column_key(name) for name in next(names)]
            found = export_with(header)
            if found is wanted:
                return above, separator, header
            if found:
                use = f" `shopforge {found.command}` reads this one." if found.command else ""
                raise UnusableInputError(
                    f"{path} is Etsy's {found.name}, and the {wanted.name} is needed. "
                    f"{wanted.source}{use}"
                )
    fault = f"has no header with {series(wanted.required)}" if any(lines) else "is empty"
    raise UnusableInputError(f"{path} {fault}, so it is not Etsy's {wanted.name}. {wanted.source}")


def _places(path: Path, line: int, header: Sequence[str], export: Export) -> dict[str, int]:
    counts = {c: header.count(column_key(c)) for c in (*export.required, *export.optional)}
    if missing := [column for column in export.required if not counts[column]]:
        raise UnusableInputError(
            f"{path}, line {line}: the header lacks {series(missing)}. Put that back, "
            f"{AS_DOWNLOADED}."
        )
    if repeated := [column for column, count in counts.items() if count > 1]:
        raise UnusableInputError(
            f"{path}, line {line}: the header repeats {series(repeated)}. Keep one such column."
        )
    return {column: header.index(column_key(column)) for column in counts if counts[column]}


def _records(
    path: Path, lines: Sequence[str], skipped: int, separator: str
) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the line on which it begins."""
    reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise UnusableInputError(
            f"{path}, line {line}: the row cannot be read ({error}). Look there for a quotation "
            f"mark that is stray or never closed, {AS_DOWNLOADED}."
        ) from error


def _at(cells: Sequence[str], place: int | None) -> str:
    return cells[place] if place is not None and place < len(cells) else ""


def _is_layout(cells: Sequence[str], keys: Sequence[Cell]) -> bool:
    """An empty row, a row of units, or the header of a second export that was pasted in."""
    if any(key.text for key in keys):
        return all(column_key(key.text[:100]) == column_key(key.column) for key in keys)
    return not any(map(str.isdigit, "".join(cells)))


def _is_totals(cells: Sequence[str], keys: Sequence[str]) -> bool:
    """Of three signs, a real row shows one at most: a listing may be called "Total"."""
    filled = [cell for cell in cells if cell]
    rest = [cell for cell in filled if not _TOTAL.fullmatch(cell)]
    is_labelled = len(rest) < len(filled)
    is_only_figures = all(_FIGURE.fullmatch(cell) for cell in rest)
    has_no_key = not any(key in rest for key in keys)
    return is_labelled + is_only_figures + has_no_key >= 2
