"""Compares styles and themes by their words, however they were typed."""

import unicodedata

import regex

from shopforge.messages.memory import Topic

TERM_LENGTH = 60
_FILLER = frozenset(
    {"a", "an", "and", "art", "at", "by", "for", "in", "of", "on", "or", "pack", "print", "s"}
    | {"set", "style", "the", "to", "wall", "with"}
)


def words_of(text: str) -> list[str]:
    """Without case, accents, plurals or British spellings of colour and grey."""
    plain = regex.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    plain = plain.replace("colour", "color").replace("grey", "gray")
    return [_singular(word)[:TERM_LENGTH] for word in regex.findall(r"[\p{L}\p{M}\p{N}]+", plain)]


def terms_of(*texts: str) -> frozenset[str]:
    return frozenset(words_of(" ".join(texts))) - _FILLER


def key_of(text: str) -> str:
    return " ".join(sorted(terms_of(text)))


def covers(reach: Topic, topic: Topic) -> bool:
    """A lesson about watercolour covers soft watercolours, and not the other way round."""
    return reach.product is topic.product and (
        terms_of(reach.style, reach.theme) <= terms_of(topic.style, topic.theme)
    )


def _singular(word: str) -> str:
    return regex.sub(r"(?<=..)(?:ies|ie|y)$", "y", regex.sub(r"(?<=..[^s])s$", "", word))
