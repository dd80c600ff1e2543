"""What a listing should be found by. Its title and its tags are both made from this."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import regex

from shopforge.listing.claims import ClaimedShape, Count, Counted, Meaning
from shopforge.listing.headings import known_credit, own_title
from shopforge.listing.subject import in_the_singular, keywords, keywords_of, subject_of
from shopforge.listing.word_lists import data_file, word_list
from shopforge.messages.pack.credits import Caption
from shopforge.messages.pack.listing import Promise
from shopforge.messages.pack.prints import Ratio

# A longer style is an instruction to the artist, and not a name that buyers search for.
STYLE_WORDS = 3


@dataclass(frozen=True)
class SearchTerms:
    theme: str
    style: str
    captions: Sequence[Caption]
    # The main colours in the pixels, the most characteristic first.
    colours: Sequence[str]
    promise: Promise
    ai_used: bool

    @cached_property
    def keywords(self) -> str:
        """The owner's theme, whole, apart from anything in it that is not true of the files."""
        words = keywords_of(self.theme, self.ai_used, self.bears_out)
        return in_the_singular(words) if self.promise.artworks == 1 else words

    @cached_property
    def look(self) -> str:
        """The style as a name that buyers search for, or "" if it is none or the theme says it."""
        first = regex.split(r"[,;.]", subject_of(self.style, self.ai_used))[0]
        name = subject_of(regex.sub(r"(?i)\b(?:in|the|style|of)\b", " ", first), self.ai_used)
        is_plain = regex.fullmatch(r"[\p{L} '-]{1,40}", name) and len(name.split()) <= STYLE_WORDS
        return name if is_plain and not keywords(name) <= keywords(self.theme) else ""

    @cached_property
    def artist(self) -> str:
        """The artist of all the art, if one is known."""
        artists = {known_credit(each.credit, self.ai_used).artist for each in self.captions}
        return artists.pop() if len(artists) == 1 else ""

    @property
    def work(self) -> str:
        """The title of the only artwork, or "" in a set."""
        return self.captions[0].title if len(self.captions) == self.promise.artworks == 1 else ""

    @cached_property
    def work_title(self) -> str:
        return own_title(self.captions[0], self.theme, self.ai_used) if self.work else ""

    @property
    def seen_colours(self) -> Sequence[str]:
        """The colours in the pixels, unless the owner has named a colour: theirs stands."""
        named = keywords(self.theme) & keywords(" ".join(word_list("searches", "colours")))
        return () if named else self.colours

    @property
    def goods(self) -> dict[str, Any]:
        """The words for this kind of product."""
        words: dict[str, Any] = data_file("searches")["goods"][self.promise.kind]
        return words

    def bears_out(self, claim: Meaning) -> bool:
        """Whether a claim may stay among the keywords. Sizes never do: the description has them."""
        match claim:
            case Count(Counted.ARTWORKS, number, False):
                return number == self.promise.artworks > 1
            case ClaimedShape(aspect):
                has_tv_file = any(size.ratio is Ratio.TV for size in self.promise.sizes)
                return has_tv_file and math.isclose(aspect, 16 / 9)
        return False
