"""Tells the owner which of their words the finished guide and photos do not show as written."""

from collections.abc import Iterator, Sequence

from shopforge.listing.guide import CAPTION_LENGTH, TITLE_LENGTH
from shopforge.listing.notices import has_words
from shopforge.listing.subject import keywords_of
from shopforge.listing.wording import clipped, quoted, series
from shopforge.messages.settings import PackSettings
from shopforge.remedies import Remedy

MOST_NAMED = 3
ANOTHER_FONT = (
    "Choose a font that has those letters in "
    + Remedy.BRAND_SETTINGS()
    + ", and then run "
    + Remedy.RESTYLE()
    + "."
)


def notes_on_undrawn_words(
    settings: PackSettings,
    ai_used: bool,
    heading: str,
    titles: Sequence[str],
    guide: str,
    photos: str,
) -> Iterator[str]:
    """Compares the owner's words with the text that was read from the guide and the photos."""
    listing, drawn = settings.listing, set(guide.casefold())

    def is_undrawn(words: str) -> bool:
        return any(each.isalnum() and each not in drawn for each in words.casefold())

    # A guide to one artwork has no captions.
    captioned = titles if len(titles) > 1 else ()
    names = (
        clipped(heading, TITLE_LENGTH),
        settings.shop.name,
        *(clipped(keywords_of(each, ai_used), CAPTION_LENGTH) for each in captioned),
    )
    named = dict.fromkeys(" ".join(names).split())
    if romanised := [quoted(word) for word in named if is_undrawn(word)]:
        yield (
            f"Your fonts cannot draw {series(romanised, MOST_NAMED)}, so the buyer's guide has it "
            "romanised, and the photos leave those letters out. " + ANOTHER_FONT
        )
    passages = {"licence": listing.licence, "thank-you page": listing.thanks}
    if left_out := [name for name, words in passages.items() if is_undrawn(words)]:
        yield (
            f"Your fonts cannot draw your {series(left_out)}, so the buyer's guide leaves it out. "
            + ANOTHER_FONT
        )
    disclosure = listing.ai_disclosure if ai_used else ""
    for name, words in (
        ("download notice", listing.download_notice),
        ("AI disclosure", disclosure),
    ):
        places = {"the buyer's guide": guide, "the photos": photos}
        lacking = [place for place, text in places.items() if not has_words(text, words)]
        if words and lacking:
            yield (
                f"Your {name} is too long for {series(lacking)}, or has letters that your fonts "
                "cannot draw, so the built-in English one stands there."
            )
