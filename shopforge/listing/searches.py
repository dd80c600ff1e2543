"""Cuts the owner's keywords into the searches that buyers type, each short enough to be a tag.

"Easter bunny vintage print" holds two phrases, "easter bunny" and "vintage". They give the
searches "easter bunny", "vintage bunny" and "vintage easter".
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from textwrap import wrap

import regex
from anyascii import anyascii

from shopforge.listing import etsy_rules as etsy
from shopforge.listing.denylist import find_names
from shopforge.listing.painters import find_painters
from shopforge.listing.subject import keywords
from shopforge.listing.word_lists import word_list


class _Role(Enum):
    # Goes before a subject: "vintage", "black and white".
    ADJECTIVE = auto()
    # A search of its own, on either side of a subject: "nursery", "paris".
    TOPIC = auto()
    ARTIST = auto()
    SUBJECT = auto()
    # Ends a phrase: "off", "with".
    JOINER = auto()
    GOODS = auto()


@dataclass(frozen=True)
class _Term:
    """Words that are not parted."""

    text: str
    role: _Role


_Phrase = list[_Term]

_VAGUE = frozenset(word_list("searches", "vague"))
_QUALITIES = word_list("searches", "qualities")
_SUBJECTS = keywords(" ".join(word_list("searches", "subjects")))
_LISTED = {
    **dict.fromkeys(word_list("subjects", "joiners"), _Role.JOINER),
    **dict.fromkeys(("the", "a", "an"), _Role.SUBJECT),
    **dict.fromkeys(word_list("searches", "products"), _Role.GOODS),
    **dict.fromkeys(word_list("searches", "styles"), _Role.TOPIC),
    **dict.fromkeys((*word_list("searches", "adjectives"), *_QUALITIES), _Role.ADJECTIVE),
}
_ARTICLE = regex.compile(r"^(?:(?:the|an?)(?: |$)|l(?:a|es?) (?=\S+ ))")
_PROPS = regex.compile(r"(?i) with [^,;:(]*")


def searches_in(text: str, artists: Sequence[str] = (), names: Sequence[str] = ()) -> Iterator[str]:
    """Yields the text's searches, best first. Each word of the text that tells anything is in one.

    Some repeat others, and a lone word comes after every phrase that has it. `names` are never
    taken apart.
    """
    phrases = _phrases_in(text, artists, names)
    terms = [term for phrase in phrases for term in phrase]
    searches = (
        *(
            search
            for phrase in phrases
            if _stands_alone(phrase)
            for search in _within_a_tag(phrase)
        ),
        *_across(phrases),
        *(search for phrase in phrases for search in _within_a_tag(phrase)),
        *(search for term in terms for search in _within_a_tag([term])),
    )
    return (each for each in searches if len(each) <= etsy.MAX_TAG and _tells_something(each))


def gist_of(title: str) -> str:
    """The phrases of an artwork's title that a buyer might search for, with commas between.

    Nobody chose a title's words as keywords, so "Horses at the Ford" says nothing of a Ford. A name
    that is too long for a tag gives only its listed subjects, since other pieces mean nothing.
    """
    kept: list[str] = []
    for place, phrase in enumerate(_phrases_in(_without_props(title))):
        if any(len(term.text) > etsy.MAX_TAG for term in phrase):
            kept += filter(names_a_subject, _words_of(phrase).split())
        elif place == 0 or _stands_alone(phrase) or _is_known(phrase[0]):
            fits = len(whole := _words_of(phrase)) <= etsy.MAX_TAG
            kept += [whole] if fits else [term.text for term in phrase]
    return ", ".join(kept)


def names_in(title: str) -> list[str]:
    """The phrases of a title that only end like a topic: "American Gothic" is not gothic."""
    return [
        _words_of(phrase)
        for phrase in _phrases_in(title)
        if len(phrase) == 2 and phrase[1].role is _Role.TOPIC and not _is_known(phrase[0])
    ]


def search_for(title: str) -> str:
    """The one search for an artwork's title: all of it if it fits a tag, or else its best part."""
    whole = _as_searched(as_tag(title))
    if len(whole) <= etsy.MAX_TAG and _tells_something(whole):
        return whole
    return next(searches_in(gist_of(title)), "")


def names_a_subject(text: str) -> bool:
    """Whether the text ends in a thing that buyers want pictures of."""
    return bool(keywords(text.rpartition(" ")[2]) & _SUBJECTS)


def as_tag(phrase: str) -> str:
    """The phrase in lower case, in characters that a tag may hold."""
    text = unicodedata.normalize("NFC", phrase.lower()).replace("’", "'")
    text = regex.sub("[&+]", " and ", text)
    if regex.search(r"\p{M}", text):
        text = anyascii(text).lower()
    words = (word.strip("-'™©®") for word in etsy.NOT_IN_TAG.sub(" ", text).split())
    return " ".join(filter(None, words))


def _without_props(title: str) -> str:
    """Drops "with Grey Felt Hat" from a portrait's title, but not "with Sheep" from a meadow's."""

    def kept(props: regex.Match[str]) -> str:
        is_subject = any(map(names_a_subject, props[0].split()))
        return (
            props[0] if is_subject or not _tells_something(as_tag(title[: props.start()])) else ""
        )

    return _PROPS.sub(kept, title)


def _phrases_in(text: str, artists: Sequence[str] = (), names: Sequence[str] = ()) -> list[_Phrase]:
    parts = regex.split(r"[,;:/|()]| [-–—] ", text)
    return [each for part in parts for each in _phrases(_terms(as_tag(part), artists, names))]


def _is_known(term: _Term) -> bool:
    """Whether the term is, or ends in, a listed topic or subject."""
    return term.role is not _Role.SUBJECT or names_a_subject(term.text)


def _terms(text: str, artists: Sequence[str], names: Sequence[str]) -> list[_Term]:
    painters = (text[slice(*painter.span)] for painter in find_painters(text))
    people = {*painters, *find_names(text, "artists"), *map(as_tag, artists)}
    roles = _LISTED | dict.fromkeys(names, _Role.SUBJECT) | dict.fromkeys(people, _Role.ARTIST)
    # Only an artist loses the possessive: "monet garden", but "mother's day".
    for name in filter(None, people):
        text = text.replace(f"{name}'s", name)
    words, found = text.split(), []
    while words:
        longest = next((n for n in (5, 4, 3, 2) if " ".join(words[:n]) in roles), 1)
        term, words = " ".join(words[:longest]), words[longest:]
        found.append(_Term(term, roles.get(term, _Role.SUBJECT)))
    terms: list[_Term] = []
    for role, run in groupby(found, key=lambda term: term.role):
        if role is not _Role.SUBJECT:
            terms += run
        elif subject := _as_searched(" ".join(term.text for term in run)):
            terms.append(_Term(subject, role))
            if _is_one_name(terms[-3:]):
                terms[-3:] = [_Term(_words_of(terms[-3:]), role)]
    return terms


def _is_one_name(terms: _Phrase) -> bool:
    """Whether the terms are such as "birth of venus", and fit a tag."""
    is_joined = len(terms) == 3 and terms[0].role is _Role.SUBJECT and terms[1].text == "of"
    return is_joined and len(_words_of(terms)) <= etsy.MAX_TAG


def _as_searched(subject: str) -> str:
    """Buyers type "great wave" and "the kiss": only a title of one word keeps its article."""
    subject = regex.sub(r"(?:^| )\d$", "", subject)
    bare = _ARTICLE.sub("", subject)
    return subject if subject.startswith("the ") and " " not in bare else bare


def _phrases(terms: Sequence[_Term]) -> Iterator[_Phrase]:
    """Splits the terms where a buyer's phrase would end, and drops the words for the goods."""
    phrase: _Phrase = []
    after_joiner = is_setting = False
    for term in terms:
        if term.role is _Role.JOINER:
            after_joiner = True
            continue
        has_subject = any(each.role in (_Role.SUBJECT, _Role.TOPIC) for each in phrase)
        nouns = [each for each in (*phrase, term) if each.role is not _Role.ADJECTIVE]
        # A topic after a setting describes the whole: "Daniel in the lions den, Christian".
        is_apart = term.role is _Role.TOPIC and (is_setting or len(_words_of(nouns)) > etsy.MAX_TAG)
        starts_anew = has_subject and (is_apart or term.role in (_Role.ADJECTIVE, _Role.ARTIST))
        # "Girl" is no search, so "girl with a pearl earring" stays one phrase.
        is_complete = after_joiner and _tells_something(_words_of(phrase))
        if phrase and (starts_anew or is_complete or term.role is _Role.GOODS):
            yield phrase
            phrase, is_setting = [], after_joiner
        if term.role is not _Role.GOODS:
            text = _ARTICLE.sub("", term.text) if after_joiner else term.text
            phrase.append(_Term(text, term.role))
        after_joiner = False
    if phrase:
        yield phrase


def _stands_alone(phrase: _Phrase) -> bool:
    """Whether it needs no word from another phrase: "lady fern", but not "fern" or "nursery"."""
    return len(phrase) > 1 or (phrase[0].role is _Role.SUBJECT and " " in phrase[0].text)


def _within_a_tag(phrase: _Phrase) -> Iterator[str]:
    """Yields the phrase if it fits a tag, and otherwise its last term with each of the others."""
    if len(whole := _words_of(phrase)) <= etsy.MAX_TAG:
        yield whole
        return
    *others, last = phrase
    if len(last.text) > etsy.MAX_TAG:
        yield from wrap(last.text, etsy.MAX_TAG, break_long_words=False, break_on_hyphens=False)
    else:
        yield from (_paired(other, last) for other in reversed(others))
    if len(others) > 1:
        yield from _within_a_tag(others)


def _across(phrases: Sequence[_Phrase]) -> Iterator[str]:
    """Puts each adjective and artist before the subjects of the other phrases."""
    terms = [term for phrase in phrases for term in reversed(phrase)]
    for first in terms:
        if first.role is _Role.ARTIST:
            yield from (_paired(first, term) for term in terms if term.role is _Role.SUBJECT)
    for first in terms:
        if first.role is _Role.ADJECTIVE and first.text not in _QUALITIES:
            heads = (term for term in terms if term.role is not _Role.ADJECTIVE)
            yield from (_paired(first, t) for t in heads if not t.text.startswith("the "))


def _paired(first: _Term, second: _Term) -> str:
    """The two terms as one search, or "" if the second is no search by itself."""
    return f"{first.text} {second.text}" if _tells_something(second.text) else ""


def _words_of(phrase: _Phrase) -> str:
    return " ".join(term.text for term in phrase)


def _tells_something(search: str) -> bool:
    words = (word for word in search.split() if word not in _VAGUE and not word[0].isdigit())
    return bool(keywords(" ".join(words)))
