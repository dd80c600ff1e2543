"""Puts a listing's title, description and tags together, from templates or from Claude's words."""

from shopforge.listing.description import ListingFacts, describe
from shopforge.listing.search_terms import SearchTerms
from shopforge.listing.tags import choose_tags, suits_the_goods, with_standard_tags
from shopforge.listing.titles import opens_with_keywords, write_title
from shopforge.messages.pack.listing import ClaudesWords, Copy
from shopforge.messages.settings import PackSettings

MATERIALS = ("digital download", "JPEG", "PDF")


def write_copy(
    terms: SearchTerms, settings: PackSettings, written: ClaudesWords | None = None
) -> Copy:
    """Writes the copy. Templates fill in whatever Claude has not written."""
    title, opening, tags = (
        (written.title, written.opening, written.tags) if written else ("", "", ())
    )
    standard = [tag for tag in settings.listing.tags if suits_the_goods(tag, terms)]
    facts = ListingFacts(
        terms.theme,
        terms.look,
        terms.captions,
        terms.seen_colours,
        terms.promise,
        terms.ai_used,
        terms.work_title,
    )
    return Copy(
        title=title or write_title(terms),
        description=describe(facts, settings, opening),
        tags=with_standard_tags(tags, standard) if tags else choose_tags(terms, standard),
        materials=MATERIALS,
    )


def with_keywords_first(written: ClaudesWords, terms: SearchTerms) -> ClaudesWords:
    """Holds Claude's words to the owner's keywords, which is cheaper than asking again."""
    return written.but(
        title=written.title if opens_with_keywords(written.title, terms) else "",
        tags=choose_tags(terms, suggested=written.tags),
    )
