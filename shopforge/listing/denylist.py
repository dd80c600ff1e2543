"""Finds names that belong to someone else: brands, characters and artists."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import Literal

import regex

from shopforge.listing.folding import Folded, Span
from shopforge.listing.word_lists import word_list

# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_WORD = regex.compile(rf"(?V1)({_UNSPACED}|[[\p{{L}}\p{{N}}]--{_UNSPACED}]+)")
_INSIDE_A_NAME = regex.compile(r"[ '&+_*/-]{0,3}|\.|(?<=\b(?:\w|dr|mr|st|bros))\. ")
_BEFORE_CAPITAL = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
_NAMING_BEFORE = regex.compile(r"(?r)\b(?:inspired by|style of|fans? of|a la)[ \"']+\Z")
_NAMING_AFTER = regex.compile(
    r"(?:'s)?[ \"'-]+(?:wall art|art|fan ?art|fans?|prints?|printables?|posters?|inspired|style"
    r"|themed?|logo|movie|film|characters?|paintings?|exhibition)\b"
)

Words = tuple[str, ...]

_listed = cache(word_list)


def find_names(
    text: str, kind: Literal["brands", "artists"], extra: Sequence[str] = ()
) -> list[str]:
    """The listed names in a text, once each, as the text spells them."""
    folded = Folded(text)

    def spans(names: tuple[str, ...]) -> list[Span]:
        return list(_occurrences(folded.text, names))

    named = [span for span in spans(_listed(kind, "ambiguous")) if _is_naming(folded.text, span)]
    ordinary = spans(_listed(kind, "ordinary"))
    listed = [
        span for span in (*spans(_listed(kind, "names")), *named) if not _within(span, ordinary)
    ]
    # The owner's own entries have no exceptions. A file's "PopMart" is titled "Pop Mart".
    own = spans((*extra, *(_BEFORE_CAPITAL.sub(" ", name) for name in extra)))
    found = sorted({*listed, *own}, key=lambda span: (span[0], -span[1]))
    names: dict[str, str] = {}
    reached = 0
    for start, end in found:
        if end > reached:
            names.setdefault(folded.text[start:end], folded.quote((start, end)))
            reached = end
    return list(names.values())


def _occurrences(text: str, names: tuple[str, ...]) -> Iterator[Span]:
    """Whole words only. A name may be run together, but not split: "much a" is not Mucha."""
    spellings, beginnings, first_words = _index(names)
    words, starts, ends = _words(text)
    if first_words.isdisjoint(words):
        return
    for first in [at for at, word in enumerate(words) if word in first_words]:
        read: Words = ()
        for at in range(first, len(words)):
            word = words[at]
            if read and not _INSIDE_A_NAME.fullmatch(text, ends[at - 1], starts[at]):
                break
            if (*read, word) in spellings or (*read, word.removesuffix("s")) in spellings:
                yield starts[first], ends[at]
            read = (*read, word)
            if read not in beginnings:
                break


# Each list of names is looked for in turn.
@lru_cache(maxsize=16)
def _words(text: str) -> tuple[Sequence[str], Sequence[int], Sequence[int]]:
    """The words, where each starts and where each ends."""
    gaps_and_words = _WORD.split(text)
    edges = list(accumulate(map(len, gaps_and_words)))
    return gaps_and_words[1::2], edges[::2], edges[1::2]


@lru_cache(maxsize=32)
def _index(names: tuple[str, ...]) -> tuple[frozenset[Words], frozenset[Words], frozenset[str]]:
    """Every spelling of the names, every beginning of one, and every word that may open one."""
    spellings = frozenset(
        spelling
        for name in names
        for written in {name, name.replace("&", " and ")}
        for spelling in _run_together(_WORD.findall(Folded(written).text))
    )
    beginnings = frozenset(one[:end] for one in spellings for end in range(1, len(one)))
    return spellings, beginnings, frozenset(one[0] + s for one in spellings for s in ("", "s"))


def _run_together(words: Sequence[str]) -> Iterator[Words]:
    """The words as they are, as one, and with any two neighbours joined."""
    yield from (tuple(words), ("".join(words),)) if words else ()
    for at in range(len(words) - 1):
        yield (*words[:at], words[at] + words[at + 1], *words[at + 2 :])


def _is_naming(text: str, span: Span) -> bool:
    """Whether an everyday word is used as a name: "Frozen poster", but not "frozen lake"."""
    before = _NAMING_BEFORE.match(text, max(0, span[0] - 20), span[0])
    return bool(before or _NAMING_AFTER.match(text, span[1]))


def _within(span: Span, others: Iterable[Span]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)
