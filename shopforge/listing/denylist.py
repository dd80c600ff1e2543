"""Finds names that belong to someone else: brands, characters and artists."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal

import regex

from shopforge.listing.folding import Folded, Span
from shopforge.listing.word_lists import word_list

# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_WORD = regex.compile(rf"(?V1){_UNSPACED}|[[\p{{L}}\p{{N}}]--{_UNSPACED}]+")
_INSIDE_A_NAME = regex.compile(r"[ '&+_*/-]{0,3}|\.|(?<=\b(?:\w|dr|mr|st|bros))\. ")
_NAMING_BEFORE = regex.compile(r"(?r)\b(?:inspired by|style of|fans? of|a la)[ \"']+\Z")
_NAMING_AFTER = regex.compile(
    r"(?:'s)?[ \"'-]+(?:wall art|art|fan ?art|fans?|prints?|printables?|posters?|inspired|style"
    r"|themed?|logo|movie|film|characters?|paintings?|exhibition)\b"
)

Words = tuple[str, ...]


def find_names(
    text: str, kind: Literal["brands", "artists"], extra: Sequence[str] = ()
) -> list[str]:
    """The listed names in a text, once each, as the text spells them."""
    folded = Folded(text)
    words = list(_WORD.finditer(folded.text))

    def spans(names: tuple[str, ...]) -> list[Span]:
        return list(_occurrences(folded.text, words, names))

    named = [span for span in spans(word_list(kind, "ambiguous")) if _is_naming(folded.text, span)]
    ordinary = spans(word_list(kind, "ordinary"))
    listed = [
        span for span in (*spans(word_list(kind, "names")), *named) if not _within(span, ordinary)
    ]
    # The owner's own entries have no exceptions.
    found = sorted({*listed, *spans(tuple(extra))}, key=lambda span: (span[0], -span[1]))
    names: dict[str, str] = {}
    reached = 0
    for start, end in found:
        if end > reached:
            names.setdefault(folded.text[start:end], folded.quote((start, end)))
            reached = end
    return list(names.values())


def _occurrences(
    text: str, words: Sequence[regex.Match[str]], names: tuple[str, ...]
) -> Iterator[Span]:
    """Whole words only. A name may be run together, but not split: "much a" is not Mucha."""
    spellings, beginnings = _index(names)
    for first, opening in enumerate(words):
        read: Words = ()
        for at in range(first, len(words)):
            word = words[at]
            if read and not _INSIDE_A_NAME.fullmatch(text, words[at - 1].end(), word.start()):
                break
            if {(*read, word[0]), (*read, word[0].removesuffix("s"))} & spellings:
                yield opening.start(), word.end()
            read = (*read, word[0])
            if read not in beginnings:
                break


@lru_cache(maxsize=32)
def _index(names: tuple[str, ...]) -> tuple[frozenset[Words], frozenset[Words]]:
    """Every spelling of the names, and every beginning of one."""
    spellings = frozenset(
        spelling
        for name in names
        for written in {name, name.replace("&", " and ")}
        for spelling in _run_together(_WORD.findall(Folded(written).text))
    )
    return spellings, frozenset(one[:end] for one in spellings for end in range(1, len(one)))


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
