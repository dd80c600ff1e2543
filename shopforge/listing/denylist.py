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
    """Whole words only, however they are joined: Spider-Man, Spider Man and spiderman."""
    keys, beginnings = _index(names)
    for first, opening in enumerate(words):
        joined = ""
        for at in range(first, len(words)):
            word = words[at]
            if joined and not _INSIDE_A_NAME.fullmatch(text, words[at - 1].end(), word.start()):
                break
            joined += word[0]
            if joined in keys or joined.removesuffix("s") in keys:
                yield opening.start(), word.end()
            if joined not in beginnings:
                break


@lru_cache(maxsize=32)
def _index(names: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    """Each name with its words run together, and every beginning of one."""
    spellings = (spelling for name in names for spelling in (name, name.replace("&", "and")))
    keys = frozenset("".join(_WORD.findall(Folded(name).text)) for name in spellings) - {""}
    return keys, frozenset(key[:end] for key in keys for end in range(1, len(key)))


def _is_naming(text: str, span: Span) -> bool:
    """Whether an everyday word is used as a name: "Frozen poster", but not "frozen lake"."""
    before = _NAMING_BEFORE.match(text, max(0, span[0] - 20), span[0])
    return bool(before or _NAMING_AFTER.match(text, span[1]))


def _within(span: Span, others: Iterable[Span]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)
