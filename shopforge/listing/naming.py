"""Names artworks, and the single listings of a batch."""

import itertools
import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from shopforge.listing.file_names import caption_of_file, without_artist
from shopforge.listing.painters import find_painters
from shopforge.listing.subject import artwork_title, keywords, subject_of
from shopforge.listing.titles import opening_words
from shopforge.listing.wording import clipped
from shopforge.messages.pack.credits import Caption, Credit
from shopforge.messages.pack.pack import Brief, Naming, Pack

MAX_TITLE = 60
OTHERS_WORK_NOTE = (
    "This listing names an artist or a collection. Etsy's Creativity Standards do not allow "
    "scans or bundles of someone else's work, and state no exception for the public domain, "
    "though many shops sell it. If the work is not yours, listing it is your decision."
)


def title_of_file(name: str) -> str:
    """A file's name as words, for the owner. `caption_of` has the title for buyers."""
    words = " ".join(re.split(r"[\s_-]+", PurePath(name).stem)).strip()
    return words[:1].upper() + words[1:]


def title_of_original(brief: Brief, number: int) -> str:
    if brief.reused:
        return brief.reused[number - 1].title
    return title_of_file(brief.originals[number - 1].name)


def chosen_title(pack: Pack, number: int, given: str) -> str:
    """The owner's name for an artwork, or the batch's naming, or else `given`."""
    naming = pack.choices.naming
    single = naming and (naming.title or clipped(pack.theme, MAX_TITLE))
    return pack.choices.names.get(number) or single or given


def caption_of(pack: Pack, number: int, given: str = "") -> Caption:
    """An artwork's title and credit, with the owner's edits. `given` names art made here."""
    choices, found = pack.choices, first_caption(pack.brief, number, given)
    naming, title = choices.naming, found.title
    # A listing is named after its artist for want of a title, which leaves the artwork untitled.
    is_artists = naming and naming.title and found.credit.artist.startswith(naming.title)
    if naming and not is_artists and not (title and title.startswith(naming.title or title)):
        title = naming.title or subject_of(clipped(pack.theme, MAX_TITLE), pack.brief.ai_used)
    caption = found.but(
        title=choices.names.get(number) or title,
        credit=choices.credits.get(number, found.credit),
        is_owners=found.is_owners or number in choices.names,
    )
    return without_artist(caption) if number in choices.credits and not naming else caption


def first_caption(brief: Brief, number: int, given: str = "") -> Caption:
    """An artwork's caption as the pack began. A pack from 0.1.0 has only its files' names."""
    if brief.captions:
        return brief.captions[number - 1]
    if brief.originals and not brief.reused:
        return caption_of_file(brief.originals[number - 1].name, brief.ai_used)
    name = brief.reused[number - 1].title if brief.reused else given
    return Caption(title=artwork_title(name, brief.ai_used))


def may_be_others_work(pack: Pack, credits: Sequence[Credit]) -> bool:
    """Whether the theme or a credit names a collection, or an artist who is not the shop."""
    own = ("", pack.settings.shop.name.casefold())
    is_credited = any(credit.source or credit.artist.casefold() not in own for credit in credits)
    return is_credited or bool(find_painters(pack.theme))


def distinct_naming(title: str, brief: Brief, others: Iterable[Naming]) -> Naming:
    """Names a listing so that its title differs from the others in its batch.

    If the artwork has no title, or one that only repeats the theme, the listing gets a series
    number instead.
    """

    def lead(naming: Naming) -> str:
        return opening_words(subject_of(naming.under(brief.theme), brief.ai_used)).casefold()

    title, taken = clipped(title, MAX_TITLE), set(map(lead, others))
    if {word for word in keywords(title) if not word.isdigit()} <= keywords(brief.theme):
        title = ""
    numbers = itertools.chain([None if title else 1], itertools.count(2))
    namings = (Naming(title=title, number=number) for number in numbers)
    return next(naming for naming in namings if lead(naming) not in taken)
