"""Recognises the names of artists, in order to credit them and to tag their work."""

from dataclasses import dataclass
from functools import cache

import regex

from shopforge.listing.folding import Folded, Span
from shopforge.listing.word_lists import data_file, entries

THE_ELDER = regex.compile(r"(?i) ?\bthe (?:elder|younger)\b")
_BETWEEN_WORDS = regex.compile(r"[ .'-]+")
# The capitals tell a name from a "camper van trip".
_WITH_PARTICLE = regex.compile(r"\p{Lu}\p{Ll}+ (?:van|von) (?:de[nr]? )?\p{Lu}")
_LAST_NAME = regex.compile(r"(?i)(?:\b(?:van|von|der|de|da|di|la|le) )*\S+$")
# Swapping two letters of a shorter name may give another word or name: "Monet", "Monte".
_LEAST_MISTYPED = 7


@dataclass(frozen=True)
class Painter:
    # Spelt properly, and in full only if the text had it in full.
    name: str
    # The part of the name that they are known by, such as "van Gogh".
    short_name: str
    # What buyers call such work, such as "impressionist".
    search: str
    span: Span


def find_painters(text: str) -> list[Painter]:
    """Finds listed artists, whatever the case, accents and spacing: "vangogh" is Van Gogh."""
    folded, (pattern, listed) = Folded(text), _painters()
    return [
        Painter(*listed[_BETWEEN_WORDS.sub("", found[0])], folded.span(found.span()))
        for found in pattern.finditer(folded.text)
    ]


def respelt(text: str) -> str:
    """Gives listed artists their usual spelling: "Mondriaan" and "Guaguin" are corrected."""
    pattern, usual = _other_spellings()
    return pattern.sub(lambda found: usual.get(found[0].lower(), found[0]), text)


def short_name(artist: str) -> str:
    """What buyers call an artist: "Brueghel" for Jan Brueghel the Younger. A studio stays whole."""
    name = THE_ELDER.sub("", artist)
    if listed := [each for each in find_painters(name) if each.span[1] == len(name)]:
        name = listed[0].short_name
    elif has_given_name(name) and (last := _LAST_NAME.search(name)):
        name = last[0]
    return name[:1].upper() + name[1:]


def has_given_name(name: str) -> bool:
    """Whether the words begin as a person's name does: "Anna A", "J. M" or "Isack van O"."""
    return bool(_given_names().match(Folded(name).text) or _WITH_PARTICLE.match(name))


@cache
def _painters() -> tuple[regex.Pattern[str], dict[str, tuple[str, str, str]]]:
    spellings: dict[str, tuple[str, str, str]] = {}
    for search, names in data_file("painters")["by_search"].items():
        for entry in entries(names):
            short = entry.rpartition("/")[2]
            for name in {entry.replace("/", " ").strip(), short}:
                spellings[Folded(name).text] = (name[0].upper() + name[1:], short, search)
    longest_first = sorted(spellings, key=lambda name: (-len(name), name))
    choices = "|".join(_BETWEEN_WORDS.sub("[ .'-]*", name) for name in longest_first)
    listed = {_BETWEEN_WORDS.sub("", name): painter for name, painter in spellings.items()}
    return regex.compile(rf"\b(?:{choices})\b"), listed


@cache
def _other_spellings() -> tuple[regex.Pattern[str], dict[str, str]]:
    listed = data_file("painters")["other_spellings"]
    usual = {other: name for name, others in listed.items() for other in entries(others)}
    for _, name, _ in _painters()[1].values():
        if name.isalpha() and len(name) >= _LEAST_MISTYPED:
            for at in range(1, len(name) - 1):
                usual[(name[:at] + name[at + 1] + name[at] + name[at + 2 :]).lower()] = name
    return regex.compile(r"(?i)\b\L<others>\b", others=list(usual)), usual


@cache
def _given_names() -> regex.Pattern[str]:
    names = entries(data_file("painters")["people"]["given_names"].lower())
    return regex.compile(r"(?:\L<names>[ -]|\p{L}\. ?)\p{L}", names=names)
