"""Chooses a listing's 13 tags. The owner's words come first, and no tag nearly repeats another."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, combinations, islice, zip_longest

import regex

from shopforge.listing import etsy_rules as etsy
from shopforge.listing.claims import find_claims
from shopforge.listing.denylist import find_names
from shopforge.listing.painters import find_painters, short_name
from shopforge.listing.search_terms import SearchTerms
from shopforge.listing.searches import (
    as_tag,
    gist_of,
    names_a_subject,
    names_in,
    search_for,
    searches_in,
)
from shopforge.listing.statements import ai_denials, handmade_claims
from shopforge.listing.subject import SERIES_NUMBER, keywords, keywords_of
from shopforge.listing.word_lists import data_file, entries, word_list
from shopforge.messages.pack.prints import Orientation, Ratio

# The most tags of each sort. Keywords take as many as they need.
MOST_FROM_TITLES = 3
MOST_RELATED = 4
# How many tags differ between the numbered listings of a series.
SERIES_TAGS = 3

# The count has a tag of its own.
_COUNT = regex.compile(r"(?i)\b(?:set|bundle|pack|collection) of \w+|\b\w+[ -]piece\b|^\d\d? ")
_IS_COMPLETE = regex.compile(r"\bgift\b|\b(?:print|poster|wall art|tv art|decor|painting)$")
_ON_PAPER = regex.compile(r"\b(?:print(?:able)?|poster)s?\b")
_PRODUCT_WORDS = keywords("wall art print poster decor artwork tv")
_ORIENTATION_TAGS: dict[tuple[Orientation, ...], str] = {
    (Orientation.PORTRAIT,): "vertical wall art",
    (Orientation.LANDSCAPE,): "horizontal wall art",
    (Orientation.SQUARE,): "square wall art",
}


def choose_tags(
    terms: SearchTerms, standard: Sequence[str] = (), suggested: Sequence[str] = ()
) -> tuple[str, ...]:
    """Takes the owner's keywords, the shop's `standard` tags, a model's, and then our own."""
    tags, goods, rooms = _Tags(terms), terms.goods, word_list("searches", "rooms")
    theme = _searched_theme(terms)
    artists = [caption.credit.artist for caption in terms.captions]
    tags.add_as_given(tag for caption in terms.captions for tag in caption.tags)
    searches = searches_in(theme, artists, names_in(terms.work))
    tags.add_searches(searches, max(1, tags.room - len(standard)))
    tags.add_as_given(standard)
    tags.add(suggested)
    tags.add_searches([search_for(terms.work)])
    tags.add_searches(_searches_for(terms.artist), 1)
    tags.add_searches(searches_in(terms.look), 2)
    if terms.promise.artworks > 1:
        tags.add([goods["count"].format(terms.promise.artworks), *goods["sets"]], 2)
    if number := SERIES_NUMBER.search(terms.theme):
        tags.add(_rooms_for(int(number[1]), rooms))
    tags.add_searches(_related(theme, terms), MOST_RELATED)
    colours = data_file("searches")["colour_searches"]
    # Only the leading colour: a buyer who asks for peach does not want a brown picture.
    tags.add_searches(colours.get(name, "") for name in terms.seen_colours[:1])
    tags.add(goods["general"], 2)
    if not terms.work:
        tags.add_searches(_from_titles(terms), MOST_FROM_TITLES)
    tags.add_searches(_related(theme, terms))
    # More rooms would undo what tells a series apart, and say little of art for a screen.
    rooms_first = terms.promise.kind.traits.is_printed and not number
    tags.add([*_of_the_files(terms), *(rooms if rooms_first else ()), *goods["general"], *rooms])
    return tuple(tags.chosen)


def with_standard_tags(tags: Sequence[str], standard: Sequence[str]) -> tuple[str, ...]:
    """Makes room at the end of a listing's tags for those of the shop that it lacks."""
    is_standard = {keywords(tag) for tag in standard}
    others = [tag for tag in tags if keywords(tag) not in is_standard]
    return (*others[: etsy.MAX_TAGS - len(standard)], *standard)


def suits_the_goods(tag: str, terms: SearchTerms) -> bool:
    """Whether a tag fits what is sold. One that offers a print does not fit art for a screen."""
    return terms.promise.kind.traits.is_printed or not _ON_PAPER.search(tag.lower())


def topic_of(tag: str) -> frozenset[str]:
    """What a tag adds to a search: its words, apart from those for the goods."""
    words = keywords(tag)
    return words - _PRODUCT_WORDS or words


def nearly_repeats(tag: str, other: str) -> bool:
    """Whether one tag says all that the other does: "moody print", "moody vintage poster"."""
    return topic_of(tag) <= topic_of(other) or topic_of(other) <= topic_of(tag)


class _Tags:
    def __init__(self, terms: SearchTerms) -> None:
        self.chosen: list[str] = []
        self._terms = terms

    @property
    def room(self) -> int:
        return etsy.MAX_TAGS - len(self.chosen)

    def add_as_given(self, tags: Iterable[str]) -> None:
        """Adds the owner's own tags, even those that nearly repeat."""
        for tag in tags:
            is_new = all(keywords(tag) != keywords(other) for other in self.chosen)
            if is_new and self.room:
                self.chosen.append(tag)

    def add(self, phrases: Iterable[str], most: int = etsy.MAX_TAGS) -> None:
        room = min(most, self.room)
        for tag in islice(filter(self._is_worth_a_place, map(as_tag, phrases)), room):
            self.chosen.append(tag)

    def add_searches(self, searches: Iterable[str], most: int = etsy.MAX_TAGS) -> None:
        self.add((self._with_goods(search) for search in searches if search), most)

    def _with_goods(self, search: str) -> str:
        """Ends a search with a word for the goods, taking these in turn, if one fits."""
        endings: list[str] = self._terms.goods["endings"]
        turn = len(self.chosen) % len(endings)
        if _IS_COMPLETE.search(search):
            return search
        unsaid = (
            f"{search} {ending}"
            for ending in (*endings[turn:], *endings[:turn], "art")
            if not keywords(ending) & keywords(search)
        )
        return next(
            (tag for tag in unsaid if len(tag) <= etsy.MAX_TAG and self._is_safe(tag)), search
        )

    def _is_worth_a_place(self, tag: str) -> bool:
        # "Gift" or "painting" by itself finds all of Etsy.
        fits = len(tag) <= etsy.MAX_TAG and bool(keywords(tag)) and not _IS_COMPLETE.fullmatch(tag)
        is_new = fits and not any(nearly_repeats(tag, other) for other in self.chosen)
        return is_new and self._is_safe(tag)

    def _is_safe(self, tag: str) -> bool:
        """Whether it has no false claim or barred name: "frozen lakes", but not "frozen print"."""
        if not suits_the_goods(tag, self._terms):
            return False
        is_stock = tag in _of_the_files(self._terms)
        claims = () if is_stock else find_claims(tag)
        if find_names(tag, "brands") or not all(self._terms.bears_out(c.meaning) for c in claims):
            return False
        barred_for_ai = (handmade_claims, ai_denials, lambda tag: find_names(tag, "artists"))
        return not (self._terms.ai_used and any(find(tag) for find in barred_for_ai))


def _searched_theme(terms: SearchTerms) -> str:
    """The theme as keywords. In a batch it opens with the artwork's title, which gives its gist."""
    theme = SERIES_NUMBER.sub("", terms.theme)
    if terms.work and theme.startswith(f"{terms.work}, "):
        theme = gist_of(terms.work) + theme.removeprefix(terms.work)
    return _COUNT.sub(",", keywords_of(theme, terms.ai_used, terms.bears_out))


def _related(theme: str, terms: SearchTerms) -> Iterator[str]:
    """Yields other searches for the same things, taking each thing in turn."""
    text = as_tag(f"{theme} {terms.work} {terms.look}")
    for name in names_in(terms.work):
        text = text.replace(name, "")
    listed, pattern = _related_searches()
    found = [listed[word[1]] for word in pattern.finditer(text)]
    if not terms.ai_used and (painters := find_painters(f"{theme}, {terms.artist}")):
        found.insert(0, (painters[0].search, *word_list("searches", "by_a_known_artist")))
    return filter(None, chain.from_iterable(zip_longest(*found)))


@cache
def _related_searches() -> tuple[dict[str, tuple[str, ...]], regex.Pattern[str]]:
    listed = {
        word: entries(searches)
        for words, searches in data_file("searches")["related"].items()
        for word in entries(words)
    }
    return listed, regex.compile(r"(?<!\S)(\L<words>)(?:e?s)?(?!\S)", words=list(listed))


def _searches_for(artist: str) -> Iterator[str]:
    """The whole name, and the short one for when that is too long. Nobody types initials."""
    return (as_tag(name) for name in (artist, short_name(artist)) if "." not in name)


def _from_titles(terms: SearchTerms) -> Iterator[str]:
    """Yields each artwork's artist, or else its title if that is a search as it stands."""
    for caption in terms.captions:
        if painters := find_painters(caption.credit.artist):
            yield from _searches_for(painters[0].name)
        elif names_a_subject(caption.title):
            yield search_for(caption.title)


def _of_the_files(terms: SearchTerms) -> list[str]:
    sizes = terms.promise.sizes
    paper = [size for size in sizes if size.ratio is not Ratio.TV]
    return [
        *(["frame tv art"] if len(paper) < len(sizes) else []),
        *(f"{size.label.removesuffix(' in').lower()} print" for size in paper[:1]),
        *([_ORIENTATION_TAGS.get(terms.promise.orientations, "")] if paper else []),
    ]


def _rooms_for(number: int, rooms: Sequence[str]) -> tuple[str, ...]:
    """Picks different room tags for each listing of a series, so that they compete less."""
    choices = list(combinations(rooms, SERIES_TAGS))
    # A prime step visits every combination, and gives neighbours in the series different ones.
    return choices[(number - 1) * 97 % len(choices)]
