"""The IP gate's first layer. It can reject a text, and has no way to say that one is safe.

It is stricter than the check on a listing's copy, as a shirt may disguise a name on purpose.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import regex

from shopforge.listing.denylist import find_names
from shopforge.listing.folding import Folded, Span
from shopforge.listing.word_lists import word_list
from shopforge.listing.wording import quoted
from shopforge.merch.data_files import data_file
from shopforge.messages.designs import Screening
from shopforge.messages.settings import Settings

# An l is read as an i on both sides, since a 1 or a bar may stand for either.
_STAND_INS = str.maketrans("01l!|34@5$789€", "oiiiieaasstbge")
_SYMBOLS = "!|@$€"
# A shorter name would be found in too many sums and codes.
_SHORTEST_DISGUISED = 4
_CLAUSE_END = regex.compile(r"(?<=\w\w)(?<!\b(?:dr|mr|st|bros))[.,;:!?]+\s+(?=\w\w)")


def blocked(text: str, settings: Settings) -> Screening | None:
    """None says only that no listed name was seen."""
    own = (*settings.merch.blocklist, *settings.denylists.brands)
    names = (
        *_disguised_names(Folded(text), own),
        *find_names(text, "brands", own),
        *find_names(text, "artists", settings.denylists.artists),
    )
    distinct = {_letters(name): name for name in names}
    reasons = tuple(f"{quoted(name)} is on the blocklist." for name in distinct.values())
    return Screening(safe=False, layer="blocklist", reasons=reasons) if reasons else None


def _disguised_names(folded: Folded, own: Sequence[str]) -> Iterator[str]:
    ordinary = [match.span() for match in _ordinary().finditer(folded.text)]
    listed = [
        (start, end)
        for start, end in _occurrences(folded, _listed())
        if not any(first <= start and end <= last for first, last in ordinary)
    ]
    # The owner's own entries have no exceptions.
    for span in sorted({*listed, *_occurrences(folded, _spellings(own))}):
        yield folded.quote(span)


def _occurrences(folded: Folded, names: frozenset[str]) -> Iterator[Span]:
    """Reads the text with its gaps closed: as it is, and with digits and symbols as letters."""
    disguised = {name.translate(_STAND_INS) for name in names if len(name) >= _SHORTEST_DISGUISED}
    yield from _found(folded, names, str.isalnum, {})
    yield from _found(folded, disguised, str.isalnum, _STAND_INS)
    yield from _found(folded, disguised, lambda c: c.isalnum() or c in _SYMBOLS, _STAND_INS)


def _found(
    folded: Folded,
    names: set[str] | frozenset[str],
    is_read: Callable[[str], bool],
    stand_ins: dict[int, int],
) -> Iterator[Span]:
    text = folded.text
    places = [at for at, character in enumerate(text) if is_read(character)]
    closed = "".join(text[at] for at in places).translate(stand_ins)
    for name in (name for name in names if name in closed):
        for match in regex.finditer(regex.escape(name), closed, overlapped=True):
            start, end = places[match.start()], places[match.end() - 1] + 1
            is_plural = text[end : end + 1] == "s" and _is_edge(folded, end + 1)
            is_whole = _is_edge(folded, start) and (is_plural or _is_edge(folded, end))
            is_number = name.isalpha() and sum(map(str.isalpha, text[start:end])) < 2
            if is_whole and not is_number and not _CLAUSE_END.search(text[start:end]):
                yield start, end


def _is_edge(folded: Folded, at: int) -> bool:
    """Whether a word starts or ends here, which spares "marvelous" and catches "#NikeLife"."""
    if at == 0 or not (pair := folded.text[at - 1 : at + 1]).isalpha() or len(pair) < 2:
        return True
    written = folded.quote((at - 1, at + 2))
    return written[0].islower() and written[1:2].isupper() and written[2:3].islower()


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, Folded(name).text))


def _spellings(names: Sequence[str]) -> frozenset[str]:
    written = (each for name in names for each in (name, name.replace("&", "and")))
    return frozenset(filter(None, map(_letters, written)))


def _entries(key: str) -> list[str]:
    return [" ".join(entry.split()) for entry in data_file("blocklist")[key].split(",")]


@cache
def _listed() -> frozenset[str]:
    return _spellings((*word_list("brands", "names"), *_entries("names"), *_entries("slogans")))


@cache
def _ordinary() -> regex.Pattern[str]:
    phrases = (*word_list("brands", "ordinary"), *_entries("ordinary"))
    return regex.compile(r"\b\L<phrases>\b", phrases=[each.casefold() for each in phrases])
