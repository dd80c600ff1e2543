"""Turns an owner's theme and file names into words that are safe to show to buyers."""

import unicodedata
from collections.abc import Callable, Sequence
from itertools import groupby

import regex

from shopforge.listing.claims import Meaning, find_claims
from shopforge.listing.denylist import find_names
from shopforge.listing.folding import Folded, Span
from shopforge.listing.painters import THE_ELDER, find_painters
from shopforge.listing.statements import ai_denials, handmade_claims
from shopforge.listing.word_lists import word_list

SMALL_WORDS = (*word_list("subjects", "joiners"), *word_list("subjects", "particles"))
SERIES_NUMBER = regex.compile(r"(?:^| )No\. ([0-9]{1,6})$")

_ARTICLES = ("the", "a", "an", "la", "le")
_BEFORE_ARTICLES = tuple(f" {word} " for word in word_list("subjects", "particles"))
# The capitals round it tell "Jan van Eyck" from a "camper van trip".
_IN_A_NAME = regex.compile(
    r"(?<=\p{Lu}\p{Ll}+ (?:v[ao]n )?)(?:v[ao]n|da|de[nr]) (?:de[nr]? )?\p{Lu}"
)
_PRICE = regex.compile(
    r"(?i)(?:\b(?:only|just|for|from) )?(?:\p{Sc} ?\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)* ?"
    r"(?:\p{Sc}|(?:usd|eur|gbp)\b))|\b\d+ ?% ?off\b|\bon sale\b"
)
_UNPRINTED = regex.compile(r"(?V1)[[\p{C}\p{So}\p{Sk}\p{Sc}\p{Me}\p{Variation_Selector}]--[™©®°]]")
_INVISIBLE = regex.compile(r"\p{Cf}")
_GOODS = regex.compile(r"(?i)(?<![\w-])\L<goods>(?![\w'’-])", goods=word_list("subjects", "goods"))
_PLURAL_GOODS = regex.compile(r"(?i)\b(print|poster|printable|download|artwork)s\b")
_SET_OF_ONE = regex.compile(r"(?i)(?<=\b(?:art|print|poster|wall|decor)) (?:set|bundle)\b")
_GAP = "\0"
# What taking words out leaves behind: "Roses (up to )" or "Roses, , and".
_LOOSE_END = regex.compile(
    r"(?i)(?:\b(?:set|bundle|pack|collection) (?=of \0))?(?:\b\L<small>[ ]+)*"
    r"\0(?:[ ,/&+-]*(?:(?:and|or|to)[ ]+)?\0)*",
    small=(*SMALL_WORDS, "up"),
)
_EMPTY_BRACKETS = regex.compile(r"[(\[{“\"][\W_]*[)\]}”\"]")
_STACKED_MARKS = regex.compile(r"\s*([,;:|/–—]|\s-)(?:\s*[,;:|/–—-])+")
_EDGES = regex.compile(
    r"(?i)^(?:[^\p{L}\p{N}(\[“\"'¿¡]|(?:of|and|for|with)\s)+|[^\p{L}\p{N}\p{M})\]”\"'’™®©°]+$"
)
_MACHINE_NAME = regex.compile(
    r"(?i)^\L<made_by>(?![a-z])|\d{5}|(?<![a-z0-9])(?=[a-z]*\d+[a-z]+\d)[a-z0-9]{6}"
    # A date, as screenshots have in every language.
    r"|(?<!\d)20\d\d[-_. ][01]\d[-_. ][0-3]\d(?!\d)",
    made_by=word_list("subjects", "machine_names"),
)
# A camera's prefix. Words after it are the owner's and are kept: "IMG_0042 lady fern".
_CAMERA_NUMBER = regex.compile(r"(?i)^_?(?:img|dsc[fn]?|mg)[-_ ]?e?\d{4}[-_ ]+(?=\p{L}{4})")
_FILE_NOISE = regex.compile(
    r"(?i)\.(?:jpe?g|png|tiff?|webp|heic)$|^\d{1,3}\b|\(\d+\)"
    r"|\b(?:(?!(?<=old )master)\L<noise>(?: \d\d?)?|v\d+|\dx|\dk|0\d+)\b",
    noise=word_list("subjects", "file_noise"),
)
# Where a file's name lacks a space: "mistyForest" and "sunset2", but not "McKinley".
_RUN_TOGETHER = regex.compile(r"(?<=\p{L}{2}\p{Ll})(?:(?<!Mac|Fitz)(?=\p{Lu}\p{Ll})|(?=\d\d?\b))")
_ARTISTS = {
    name.replace(" ", "").lower(): name for name in word_list("artists", "names") if " " in name
}


def subject_of(theme: str, ai_used: bool) -> str:
    """Reduces a theme to what the art shows: its keywords, without the words for the goods."""
    return _reduced(theme, ai_used, lambda _: False, keeps_goods=False)


def keywords_of(
    theme: str, ai_used: bool, is_true: Callable[[Meaning], bool] = lambda _: False
) -> str:
    """Returns a theme in title case, as buyers may read it, or "" if nothing is left of it.

    Prices are removed, and so is each count or size unless `is_true` says that the files bear it
    out. AI art loses any claim that it is not AI. Brands are kept, so that the compliance gate
    finds them.
    """
    return _reduced(theme, ai_used, is_true, keeps_goods=True)


def _reduced(
    theme: str, ai_used: bool, is_true: Callable[[Meaning], bool], keeps_goods: bool
) -> str:
    text = _INVISIBLE.sub("", " ".join(theme.split()))
    text = _UNPRINTED.sub(" ", _PRICE.sub(" ", text))
    previous = None
    # Repeats, because removing one claim can join the halves of another.
    while text != previous:
        previous = text
        text = title_case(_tidy(unicodedata.normalize("NFC", text)))
        spans = [claim.span for claim in find_claims(text) if not is_true(claim.meaning)]
        if not keeps_goods:
            spans += [match.span() for match in _GOODS.finditer(text)]
        if ai_used:
            spans += [*handmade_claims(text), *ai_denials(text)]
        text = _LOOSE_END.sub(" ", _blanked(text, spans))
    return text if regex.search(r"[\p{L}\p{Nd}]", text) else ""


def in_the_singular(words: str) -> str:
    """Makes a theme true of one artwork: "Boho Prints" is "Boho Print"."""
    return _SET_OF_ONE.sub("", _PLURAL_GOODS.sub(r"\1", words))


def artwork_title(name: str, ai_used: bool) -> str:
    """Turns a file's name into a title. Returns "" for a name from a camera or a program."""
    name = _CAMERA_NUMBER.sub("", name)
    if is_machine_name(name):
        return ""
    words = regex.sub(r"[-_]+" if " " not in name else "_+", " ", name)
    words = " ".join(_ARTISTS.get(word.lower()) or _spaced(word) for word in words.split())
    title = subject_of(_FILE_NOISE.sub(" ", subject_of(words, ai_used)), ai_used)
    meaningful = set(regex.findall(r"\p{L}{3,}|\p{Lo}", title.lower()))
    return title if meaningful - set(word_list("subjects", "placeholders")) else ""


def is_machine_name(name: str) -> bool:
    return bool(_MACHINE_NAME.search(name))


def _spaced(word: str) -> str:
    # Names are not split, because "Sponge Bob" would pass the compliance gate.
    is_name = find_names(word, "brands") or find_names(word, "artists")
    return word if is_name else _RUN_TOGETHER.sub(" ", word)


def telling_titles(titles: Sequence[str]) -> Sequence[str]:
    """Returns a set's titles, or none if some are missing or too many are alike."""
    distinct = {regex.sub(r"[\d\s]", "", title) for title in titles}
    return titles if all(titles) and len(distinct) > len(titles) * 0.75 else []


def keywords(text: str) -> frozenset[str]:
    """Returns the words as a search engine sees them, without order, case, accents or plurals."""
    words = regex.findall(r"[\p{L}\p{Nd}]+", text.casefold())
    return frozenset(Folded(w).text.removesuffix("s") for w in words if w not in SMALL_WORDS)


def title_case(text: str) -> str:
    """Capitalises words. All-caps text is lowered, but "NYC" and "McKinley" stay as they are."""
    shouted = text.isupper() and len(text) > 4

    def cased(word: regex.Match[str]) -> str:
        lower = word[0].lower()
        mixed_case = word[0] not in (lower, word[0].capitalize(), word[0].upper())
        initials = word[0].isupper() and 1 < len(word[0]) <= 4 and not shouted
        if mixed_case or initials or _IN_A_NAME.match(text, word.start()):
            return word[0]
        inside = word.start() > 0 and word.end() < len(text)
        # "La" is small only after a particle: "Moulin de la Galette", "Monet La Pie".
        is_joined = lower in _ARTICLES and text[: word.start()].lower().endswith(_BEFORE_ARTICLES)
        is_small = inside and (is_joined or (lower in SMALL_WORDS and not opens_a_title(word)))
        return lower if is_small else word[0].capitalize()

    def opens_a_title(word: regex.Match[str]) -> bool:
        """Whether the word is the article of a work's title, as in "Klimt The Kiss"."""
        before = text[: word.start()].rstrip()
        if word[0].lower() not in _ARTICLES or before.rpartition(" ")[2].lower() in SMALL_WORDS:
            return False
        if THE_ELDER.match(text, word.start()):
            return False
        follows_artist = any(each.span[1] == len(before) for each in find_painters(before))
        return follows_artist or before.endswith((",", ":", "-")) or word[0] == "The"

    return regex.sub(r"(?<![\p{L}\p{N}\p{M}]['’]?)\p{L}[\p{L}\p{M}'’]*", cased, text)


def _blanked(text: str, spans: Sequence[Span]) -> str:
    gone = {at for start, end in spans for at in range(start, end)}
    runs = groupby(enumerate(text), key=lambda pair: pair[0] in gone)
    return "".join(_GAP if cut else "".join(letter for _, letter in run) for cut, run in runs)


def _tidy(text: str) -> str:
    text = _STACKED_MARKS.sub(r"\1", _EMPTY_BRACKETS.sub(" ", text))
    return _EDGES.sub("", regex.sub(r" (?=[,;:)])|(?<=\() ", "", " ".join(text.split())))
