"""Writes a listing's title, description and tags from templates."""

import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import regex
from anyascii import anyascii

from shopforge.imaging.sizes import DPI
from shopforge.listing import etsy_rules as etsy
from shopforge.listing.claims import find_claims
from shopforge.listing.denylist import find_names
from shopforge.listing.disclosure import AI_DISCLOSURE, DOWNLOAD_NOTICE
from shopforge.listing.statements import ai_denials, handmade_claims
from shopforge.listing.subject import artwork_titles, subject_of, title_case
from shopforge.listing.word_lists import data_file, word_list
from shopforge.listing.wording import clipped, counted, printable_sizes, ratio_name, series
from shopforge.messages.listing import Copy, Promise
from shopforge.messages.prints import Orientation, Ratio
from shopforge.messages.settings import ShopSettings

# What the fixed parts of a title leave for its subject.
SUBJECT_WORDS = 6
SUBJECT_LENGTH = 80
# A longer style is a direction for the artist, and not a name that buyers search for.
STYLE_WORDS = 3
LISTED_TITLES = 20
# How many tags tell a numbered single from the rest of its series.
SERIES_TAGS = 3
MATERIALS = ("digital download", "JPEG", "PDF")

_SERIES_NUMBER = regex.compile(r"(?:^| )No\. ([0-9]{1,6})$")
_SMALL_WORDS = word_list("subjects", "small_words")
_VAGUE_WORDS = word_list("subjects", "vague_words")
_ORIENTATION_TAGS: dict[tuple[Orientation, ...], str] = {
    (Orientation.PORTRAIT,): "vertical wall art",
    (Orientation.LANDSCAPE,): "horizontal wall art",
}


def write_copy(
    theme: str,
    style: str | None,
    artwork_names: Sequence[str],
    colours: Sequence[str],
    promise: Promise,
    ai_used: bool,
    shop: ShopSettings,
) -> Copy:
    subject = subject_of(theme, ai_used)
    look = _style_name(style or "", subject, ai_used)
    titles = artwork_titles(artwork_names, ai_used)
    return Copy(
        title=_title(subject, look, colours, promise.artworks, ai_used),
        description=_description(subject, look, titles, colours, promise, ai_used, shop),
        tags=_tags(subject, look, titles, colours, promise, ai_used),
        materials=MATERIALS,
    )


def _style_name(style: str, subject: str, ai_used: bool) -> str:
    first = regex.split(r"[,;.]", subject_of(style, ai_used))[0]
    name = subject_of(regex.sub(r"(?i)\b(?:in|the|style|of)\b", " ", first), ai_used)
    plain = regex.fullmatch(r"[\p{L} '-]{1,40}", name) and len(name.split()) <= STYLE_WORDS
    return name if plain and not _keywords(name) <= _keywords(subject) else ""


def _keywords(text: str) -> set[str]:
    words = regex.findall(r"[\p{L}\p{Nd}]+", text.casefold())
    return {word.removesuffix("s") for word in words if word not in _SMALL_WORDS}


def _title(subject: str, style: str, colours: Sequence[str], count: int, ai_used: bool) -> str:
    lead = title_subject(subject, ai_used)
    said = _keywords(lead)

    def fresh(*phrases: str) -> str:
        """The first phrase that repeats nothing in the subject."""
        return next((phrase for phrase in phrases if not _keywords(phrase) & said), phrases[0])

    item = f"{lead} Printable {fresh('Wall Art', 'Wall Decor', 'Art', 'Decor')}".strip()
    if count > 1:
        item += f", {fresh('Set', 'Bundle')} of {count}"
    form = fresh("Digital Download", "Instant Download", "Digital File")
    hues = [colour for colour in colours if not _keywords(colour) & (said | _keywords(style))][:2]
    if len(hues) == 2 and _keywords(hues[0]) & _keywords(hues[1]):
        hues.pop()
    styles = [f", {style} Style", ""] if style and not _keywords(style) & said else [""]
    palettes = [f" in {title_case(series(hues[:kept]))}" for kept in range(len(hues), 0, -1)]
    candidates = (
        _within_title_rules(f"{item}{palette}{styled}, {form}")
        for styled in styles
        for palette in (*palettes, "")
    )
    return next(
        (
            title
            for title in candidates
            if len(title.split()) <= etsy.ADVISED_TITLE_WORDS and len(title) <= etsy.MAX_TITLE
        ),
        _within_title_rules(f"{item}, {form}"),
    )


def title_subject(subject: str, ai_used: bool) -> str:
    """How a title opens. A number in a series outlasts any cut, as it tells listings apart."""
    number = found[0] if (found := _SERIES_NUMBER.search(subject)) else ""
    return f"{_opening_words(subject.removesuffix(number), ai_used)} {number.strip()}".strip()


def _opening_words(subject: str, ai_used: bool) -> str:
    """The subject's opening words, once each, in characters that a title may hold."""
    # Etsy refuses combining marks, without which Hindi or Thai is misspelt, so those are romanised.
    words = [anyascii(word) if regex.search(r"\p{M}", word) else word for word in subject.split()]
    text = etsy.NOT_IN_TITLE.sub(" ", " ".join(words))
    text = regex.sub(r"[()\[\]{}\"“”<>|*_~=#@\\]", " ", text)
    text = regex.sub(r"(?<=\d):(?=\d)", ".", text) if text.count(":") > 1 else text
    for mark, spelled in zip(etsy.ONCE_IN_TITLE, (" ", ", ", " and ", " and "), strict=True):
        if text.count(mark) > 1:
            text = text.replace(mark, spelled)
    kept: list[str] = []
    for word in text.split():
        # The word before does not count as a repeat: Bora Bora is one place.
        if not _keywords(word) or not _keywords(word) <= _keywords(" ".join(kept[:-1])):
            kept.append(word)
    lead = clipped(" ".join(kept[:SUBJECT_WORDS]), SUBJECT_LENGTH).split()
    if len(lead) < len(kept):
        # A subject that is cut short ends before its last, broken phrase.
        breaks = [
            at
            for at in range(2, len(lead) + 1)
            if kept[at].lower() in _SMALL_WORDS or kept[at - 1].endswith((",", ":", ";", "."))
        ]
        lead = lead[: max(breaks, default=len(lead))]
    while lead and not _keywords(lead[-1]):
        lead.pop()
    text = subject_of(" ".join(lead), ai_used)
    # Capitalising a rare letter can lengthen it, or give it a combining mark.
    return "" if etsy.NOT_IN_TITLE.search(text) or len(text) > SUBJECT_LENGTH else text


def _within_title_rules(title: str) -> str:
    if len(etsy.CAPITAL_WORD.findall(title)) <= etsy.MAX_CAPITAL_WORDS:
        return title
    start = list(etsy.CAPITAL_WORD.finditer(title))[etsy.MAX_CAPITAL_WORDS].start()
    return etsy.CAPITAL_WORD.sub(lambda word: anyascii(word[0]).capitalize(), title, pos=start)


def _description(
    subject: str,
    style: str,
    titles: Sequence[str],
    colours: Sequence[str],
    promise: Promise,
    ai_used: bool,
    shop: ShopSettings,
) -> str:
    voice, facts = data_file("copy")["voices"][shop.voice], data_file("copy")["facts"]
    number = "one" if promise.artworks == 1 else "many"
    palette = f" in {series(colours[:3])} tones" if colours else ""
    opening = voice["opening"][number].format(
        name=f"“{subject}”" if subject else voice["unnamed"], count=promise.artworks, look=palette
    )
    delivery = "by_link" if promise.by_link else "zipped" if promise.zipped else "plain"
    steps = (facts["download"], facts[delivery], facts["printing"])
    notes = [facts["frames"], facts["colour"], facts["licence"]]
    sections = (
        _bullets(_contents(style, titles, promise)),
        [facts["sizes"], *_bullets(_size_lines(promise))] if promise.sizes else [],
        [f"{step}. {text}" for step, text in enumerate(steps, 1)],
        _bullets(notes),
    )
    mentions = {f"{word}_shop": f" {word} {shop.name}" for word in ("to", "from")}
    mentions["at_shop"] = f" {shop.name}"
    paragraphs = (
        f"{opening} {voice['invitation'][number]}",
        f"{DOWNLOAD_NOTICE}\n{AI_DISCLOSURE}" if ai_used else DOWNLOAD_NOTICE,
        *(
            "\n".join((heading.upper(), *lines))
            for heading, lines in zip(voice["headings"], sections, strict=True)
            if lines
        ),
        voice["closing"].format_map(mentions if shop.name else dict.fromkeys(mentions, "")),
    )
    return "\n\n".join(paragraphs)


def _bullets(lines: Iterable[str]) -> list[str]:
    return [f"• {line}" for line in lines]


def _contents(style: str, titles: Sequence[str], promise: Promise) -> Iterator[str]:
    facts = data_file("copy")["facts"]
    art = counted(promise.artworks, "artwork")
    ratios = len(promise.sizes)
    if ratios > 1:
        each = "" if promise.artworks == 1 else ", each"
        art += f"{each} in {ratios} ratios ({promise.artworks * ratios} files)"
    yield art
    if 1 < len(titles) <= LISTED_TITLES:
        yield f"Titles: {'; '.join(titles)}"
    if style:
        yield f"Style: {style}"
    # Square art is delivered on rectangular paper, so its shape says nothing about the frames.
    if promise.orientations and Orientation.SQUARE not in promise.orientations:
        yield f"Orientation: {series(promise.orientations)}"
    yield facts["files"].format(dpi=DPI)
    yield facts["guide"]


def _size_lines(promise: Promise) -> Iterator[str]:
    for size in promise.sizes:
        yield f"{ratio_name(size.ratio)}: {printable_sizes(size)}"


def _tags(
    subject: str,
    style: str,
    titles: Sequence[str],
    colours: Sequence[str],
    promise: Promise,
    ai_used: bool,
) -> tuple[str, ...]:
    stock = data_file("copy")["tags"]
    paper = [size for size in promise.sizes if size.ratio is not Ratio.TV]
    derived = [
        *([f"set of {promise.artworks} prints"] if promise.artworks > 1 else []),
        *(f"{size.label.removesuffix(' in').lower()} print" for size in paper[:1]),
        *(["frame tv art"] if len(paper) < len(promise.sizes) else []),
    ]

    def best(most: int, phrases: Iterable[str]) -> list[str]:
        tags = dict.fromkeys(map(_as_tag, phrases))
        fitting = (tag for tag in tags if 0 < len(tag) <= etsy.MAX_TAG)
        return [tag for tag in fitting if _is_safe(tag, ai_used)][:most]

    # Its colours may be all that tells a single from the others of its theme.
    hued = ("wall art", "decor", "print") if promise.artworks == 1 else ("wall art", "decor")
    hues = zip(colours, hued, strict=False)
    candidates = (
        *best(4, _subject_tags(_SERIES_NUMBER.sub("", subject))),
        *best(2, (f"{style} {goods}" for goods in ("wall art", "print", "") if style)),
        *stock["general"][:2],
        *derived,
        *(tag for hue, goods in hues for tag in best(1, (f"{hue} {goods}", f"{hue} art"))),
        stock["one" if promise.artworks == 1 else "many"][0],
        *best(1, [_ORIENTATION_TAGS.get(promise.orientations, "")]),
        *best(2, (title for title in titles if regex.fullmatch(r"\p{L}+(?: \p{L}+)+", title))),
        *stock["rooms"][:2],
        *stock["one" if promise.artworks == 1 else "many"][1:],
        *stock["general"][2:],
        *stock["rooms"][2:],
    )
    tags = _varied(candidates)
    if number := _SERIES_NUMBER.search(subject):
        leading = [tag for tag in tags if tag not in stock["rooms"]][: etsy.MAX_TAGS - SERIES_TAGS]
        tags = _varied((*leading, *_rooms_for(int(number[1]), stock["rooms"]), *tags))
    return tags[: etsy.MAX_TAGS]


def _varied(tags: Iterable[str]) -> tuple[str, ...]:
    """Etsy's search ignores word order and plurals, so such twins would waste a tag."""
    varied: dict[frozenset[str], str] = {}
    for tag in tags:
        varied.setdefault(frozenset(_keywords(tag)), tag)
    return tuple(varied.values())


def _rooms_for(number: int, rooms: Sequence[str]) -> tuple[str, ...]:
    """Each of a series enters other searches, so that they do not all compete in the same."""
    choices = list(combinations(rooms, SERIES_TAGS))
    # A prime stride reaches every choice, and keeps neighbours in the series unlike.
    return choices[(number - 1) * 97 % len(choices)]


def _is_safe(tag: str, ai_used: bool) -> bool:
    """A piece of an innocent subject may not be: "frozen print", from "frozen mountain lakes"."""
    if find_claims(tag) or find_names(tag, "brands"):
        return False
    return not (ai_used and (handmade_claims(tag) or ai_denials(tag) or find_names(tag, "artists")))


def _subject_tags(subject: str) -> Iterator[str]:
    """The subject, then its phrases or their main words, each with another name for the goods."""
    parts = regex.split(r"(?i)[,;:&+/|()]| - |\b\L<small>\b(?!['’-])", subject, small=_SMALL_WORDS)
    topics = dict.fromkeys(topic for part in parts for topic in _topics(_as_tag(part)))
    endings = deque(("wall art", "print", "decor", "poster", "art"))
    # One word alone is too broad a search to be found in.
    if " " in subject:
        yield subject
    for topic in (*topics, *topics, *topics):
        for ending in tuple(endings):
            tag = f"{topic} {ending}"
            if len(tag) <= etsy.MAX_TAG and not _keywords(ending) & _keywords(topic):
                endings.remove(ending)
                endings.append(ending)
                yield tag
                break
        else:
            yield topic


def _topics(phrase: str) -> list[str]:
    """The phrase where a tag has room for it, or else its last two words and its longer words."""
    words = phrase.split()
    telling = [word for word in words if word not in _VAGUE_WORDS and not regex.match(r"\d", word)]
    if not telling:
        return []
    if len(f"{phrase} print") <= etsy.MAX_TAG:
        return [phrase]
    pair = [" ".join(words[-2:])] if all(word.isalpha() for word in words[-2:]) else []
    return [*pair, *(word for word in telling if word[4:])]


def _as_tag(phrase: str) -> str:
    text = unicodedata.normalize("NFC", phrase.lower()).replace("’", "'").replace("&", " and ")
    if regex.search(r"\p{M}", text):
        text = anyascii(text).lower()
    words = (word.strip("-'™©®") for word in etsy.NOT_IN_TAG.sub(" ", text).split())
    return " ".join(filter(None, words))
