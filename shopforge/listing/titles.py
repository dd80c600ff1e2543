"""Writes a listing's title: the owner's keywords, whole and first, and then what they leave out."""

from collections.abc import Iterable, Iterator
from enum import IntEnum, auto

import regex
from anyascii import anyascii

from shopforge.listing import etsy_rules as etsy
from shopforge.listing.claims import Count, find_claims
from shopforge.listing.folding import Folded
from shopforge.listing.painters import find_painters, short_name
from shopforge.listing.search_terms import SearchTerms
from shopforge.listing.subject import SERIES_NUMBER, SMALL_WORDS, keywords, keywords_of, title_case
from shopforge.listing.wording import clipped

# Leaves room for the count and for "Digital Download".
LONGEST_OPENING = 95
# A longer phrase needs a comma before the name of the goods.
RUN_ON_WORDS = 4

_GOODS = regex.compile(
    r"(?i)\b(?:print(?:able)?s?|posters?|decor|artworks?|wall art|tv art)\b|\bart$"
)
# A list goes whole or stays whole: "Composition in Red, Blue and Yellow" is not "in Red".
_SUBTITLE = regex.compile(r"(?: (?:in|with) [^,]+,.* and |,(?!.* and )|[;:]| [(–—-]).*")
_ENDS_AS_A_SET = regex.compile(r"(?i)\b(?:set|bundle|collection|pack)$")


class _Need(IntEnum):
    """What a title has room made for, from first to last."""

    KEYWORDS = auto()
    SCREEN = auto()
    WORK = auto()
    FORM = auto()
    FAMOUS_ARTIST = auto()
    GOODS = auto()
    ARTIST = auto()
    SUBTITLE = auto()
    FULL_NAME = auto()
    GOODS_AGAIN = auto()
    STYLE = auto()
    COLOUR = auto()


# A part of a title, as its wordings from the briefest to the fullest.
_Part = dict[_Need, str]


def write_title(terms: SearchTerms) -> str:
    """Adds each part in the order of need, if the title still has room for it."""
    parts = list(_parts(terms))
    chosen = dict.fromkeys(range(len(parts)), "")
    wordings = [(need, place, text) for place in chosen for need, text in parts[place].items()]
    for need, place, text in sorted(wordings):
        longer = chosen | {place: text}
        title = _joined(longer.values())
        fits = len(title.split()) <= etsy.ADVISED_TITLE_WORDS and len(title) <= etsy.MAX_TITLE
        if fits or need is _Need.KEYWORDS:
            chosen = longer
    return _joined(chosen.values())


def _joined(texts: Iterable[str]) -> str:
    return _within_title_rules("".join(texts).strip(" ,"))


def opens_with_keywords(title: str, terms: SearchTerms) -> bool:
    """Whether a title begins with the owner's keywords, whatever its case and punctuation."""

    def words(text: str) -> list[str]:
        return regex.findall(r"[\p{L}\p{N}]+", Folded(text).text)

    wanted = words(opening_words(terms.keywords))
    return words(title)[: len(wanted)] == wanted


def opening_words(text: str) -> str:
    """The keywords in characters that a title may hold, cut only if they would fill it.

    A series number is never cut, because it tells listings apart.
    """
    number = found[0] if (found := SERIES_NUMBER.search(text)) else ""
    words = _in_title_characters(text.removesuffix(number)).split()
    kept = clipped(" ".join(words), LONGEST_OPENING - len(number)).split()
    while 0 < len(kept) < len(words) and not keywords(kept[-1]):
        kept.pop()
    return f"{' '.join(kept).rstrip(',;:')} {number.strip()}".strip()


def _parts(terms: SearchTerms) -> Iterator[_Part]:
    opening, count = opening_words(terms.keywords), terms.promise.artworks
    said = keywords(opening)
    work = opening_words(terms.work_title) if keywords(terms.work_title) - said else ""
    artist = opening_words(keywords_of(terms.artist, terms.ai_used))
    # Title case would misspell "Vincent van Gogh".
    artist = terms.artist if terms.artist.lower() == artist.lower() != terms.artist else artist
    # The theme has the artist if it has their last name.
    artist = "" if artist and keywords(artist.split()[-1]) <= said else artist
    # The artist follows the whole of a work's title, which may have commas of its own.
    in_work = terms.work.count(",") if opening.startswith(terms.work) else 0
    first = ",".join(opening.split(",")[: in_work + 1])
    rest = opening.removeprefix(first)
    yield {_Need.KEYWORDS: first}
    if is_by := bool(artist and keywords(first) == keywords(terms.work)):
        yield _credit(" by ", artist)
        artist = ""
    yield {_Need.KEYWORDS: rest}

    def first_unsaid(phrases: list[str]) -> str:
        return next((phrase for phrase in phrases if not keywords(phrase) & said), "")

    item, names_goods = first_unsaid(terms.goods["items"]), bool(_GOODS.search(opening))
    counted = f" of {count}" if count > 1 and not _states_a_count(opening) else ""
    item_need = _Need.GOODS if terms.promise.kind.traits.is_printed else _Need.SCREEN
    item_need = _Need.GOODS_AGAIN if names_goods else item_need
    if counted and _ENDS_AS_A_SET.search(item):
        item, counted, item_need = item + counted, "", _Need.KEYWORDS
    if item and not names_goods:
        last_phrase = opening.rpartition(",")[2].lower().split()
        runs_on = len(last_phrase) <= RUN_ON_WORDS and not {*last_phrase[1:]} & {*SMALL_WORDS}
        yield {item_need: f" {item}" if runs_on and (rest or not is_by) else f", {item}"}
    if counted:
        is_continued = _ENDS_AS_A_SET.search(opening) and (names_goods or not item)
        yield {_Need.KEYWORDS: counted if is_continued else f", Set{counted}"}
    if work:
        main = _SUBTITLE.sub("", work)
        yield {
            _Need.WORK: f", {main}" if keywords(main) - said else "",
            _Need.SUBTITLE: f", {work}",
        }
    if artist:
        yield _credit(" by " if work else ", ", artist)
    if item and names_goods:
        yield {item_need: f", {item}"}
    if terms.look and not keywords(terms.look) & said:
        yield {_Need.STYLE: f", {opening_words(terms.look)} Style"}
    if SERIES_NUMBER.search(opening) and terms.seen_colours:
        # Colour may be all that sets it apart from the rest of its series.
        yield {_Need.COLOUR: f" in {title_case(terms.seen_colours[0])}"}
    if form := first_unsaid(terms.goods["forms"]):
        yield {_Need.FORM: f", {form}"}


def _credit(lead: str, artist: str) -> _Part:
    """Names the artist, briefly if need be. A famous name outlasts the words for the goods."""
    name = short_name(artist)
    need = _Need.FAMOUS_ARTIST if find_painters(name) else _Need.ARTIST
    return {need: lead + name, _Need.FULL_NAME: lead + artist}


def _states_a_count(text: str) -> bool:
    return any(isinstance(claim.meaning, Count) for claim in find_claims(text))


def _in_title_characters(text: str) -> str:
    # Etsy refuses combining marks, without which Hindi or Thai is misspelt, so those are romanised.
    words = [anyascii(word) if regex.search(r"\p{M}", word) else word for word in text.split()]
    allowed = etsy.NOT_IN_TITLE.sub(" ", " ".join(words))
    return regex.sub(r"[\[\]{}\"“”<>*_~=#@\\]", " ", allowed)


def _within_title_rules(title: str) -> str:
    title = regex.sub(r"(?<=\d):(?=\d)", ".", title) if title.count(":") > 1 else title
    for mark, spelled in zip(etsy.ONCE_IN_TITLE, (" ", ", ", " and ", " and "), strict=True):
        if title.count(mark) > 1:
            title = clipped(title.replace(mark, spelled).replace(" ,", ","), etsy.MAX_TITLE)
    capitals = list(etsy.CAPITAL_WORD.finditer(title))
    if len(capitals) <= etsy.MAX_CAPITAL_WORDS:
        return title
    start = capitals[etsy.MAX_CAPITAL_WORDS].start()
    return etsy.CAPITAL_WORD.sub(lambda word: anyascii(word[0]).capitalize(), title, pos=start)
