"""Writes a listing's description: code derives each part, and a template arranges them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from shopforge.imaging.sizes import DPI
from shopforge.listing.gallery.wording import wall_lines
from shopforge.listing.headings import known_credit, theme_as_name
from shopforge.listing.notices import Notices
from shopforge.listing.size_names import border_note, size_lines
from shopforge.listing.subject import subject_of, telling_titles
from shopforge.listing.template import template_of
from shopforge.listing.word_lists import words_for
from shopforge.listing.wording import counted, series
from shopforge.messages.pack.credits import Caption, Credit
from shopforge.messages.pack.kinds import Kind
from shopforge.messages.pack.listing import Promise
from shopforge.messages.settings import PackSettings, Voice

LISTED_TITLES = 20


@dataclass(frozen=True)
class ListingFacts:
    """What is true of a listing, whatever the shop's style."""

    theme: str
    style: str
    captions: Sequence[Caption]
    colours: Sequence[str]
    promise: Promise
    ai_used: bool
    # The title of the only artwork, if it has one.
    work: str = ""

    @property
    def titles(self) -> Sequence[str]:
        """The artworks' titles, or none unless every artwork has one."""
        return telling_titles([caption.title for caption in self.captions])

    @property
    def known_credits(self) -> list[Credit]:
        return [known_credit(caption.credit, self.ai_used) for caption in self.captions]

    @property
    def credits(self) -> list[str]:
        """A line for each artwork whose artist or year is known."""
        known = zip(self.captions, self.known_credits, strict=True)
        lines = (
            credit.with_title(each.title) for each, credit in known if credit.artist or credit.year
        )
        return list(dict.fromkeys(lines))


def describe(facts: ListingFacts, settings: PackSettings, opening: str = "") -> str:
    """Writes the description. `opening` is Claude's paragraph, in place of the voice's."""
    listing, values = settings.listing, _parts(facts, settings, opening)
    template = template_of(listing.description or built_in_template(settings.shop.voice))
    body, footer = template.fill(values), template_of(listing.footer).fill(values)
    # A template cannot leave out what a buyer has to be told.
    missing = Notices.of(listing).missing_from(f"{body}\n\n{footer}", facts.ai_used)
    borders = border_note(facts.promise)
    untold = "" if borders in f"{body}{footer}" or "border" in template.placeholders else borders
    return "\n\n".join(filter(None, (body, untold, "\n".join(missing), footer)))


def built_in_template(voice: Voice) -> str:
    """The template of a shop that has none of its own. It suits every kind of listing."""
    words = {kind: words_for("copy", kind) for kind in Kind}
    leads = {kind: each["facts"]["sizes"] for kind, each in words.items()}
    template: str = words[Kind.PRINT]["template"].replace("SIZES LEAD", _by_kind(leads))
    headings = zip(*(each["voices"][voice]["headings"] for each in words.values()), strict=True)
    for place, texts in enumerate(headings, 1):
        capitals = dict(zip(words, map(str.upper, texts), strict=True))
        template = template.replace(f"HEADING {place}", _by_kind(capitals))
    return template


def _by_kind(texts: Mapping[Kind, str]) -> str:
    """A line of a template, with a condition for each kind that words it differently."""
    usual = texts[Kind.PRINT]
    cases = [f"if {kind} %}}{text}" for kind, text in texts.items() if text != usual]
    return f"{{% {'{% el'.join(cases)}{{% else %}}{usual}{{% endif %}}" if cases else usual


def _parts(facts: ListingFacts, settings: PackSettings, opening: str) -> dict[str, object]:
    """The value of each placeholder that `copy.toml` lists."""
    shop, promise, notices = settings.shop, facts.promise, Notices.of(settings.listing)
    words = words_for("copy", promise.kind)
    voice = words["voices"][shop.voice]
    licence = settings.listing.licence or words["facts"]["licence"]
    return {
        "opening": opening or _opening(facts, voice),
        "notices": "\n".join(notices.due(facts.ai_used)),
        "contents": _bullets(_contents(facts)),
        "sizes": _bullets(_sizes(facts)),
        "steps": "\n".join(f"{step}. {text}" for step, text in enumerate(_steps(promise), 1)),
        "notes": _bullets((words["facts"]["frames"], words["facts"]["colour"], licence)),
        "closing": "" if settings.listing.footer else _closing(shop.name, voice),
        "download_notice": notices.download,
        "ai_disclosure": notices.ai if facts.ai_used else "",
        "licence": licence,
        "shop": shop.name,
        "theme": subject_of(facts.theme, facts.ai_used),
        "style": facts.style,
        "colours": series(facts.colours),
        "titles": "; ".join(facts.titles),
        "credits": _bullets(facts.credits),
        "artist": _shared(credit.artist for credit in facts.known_credits),
        "year": _shared(credit.year for credit in facts.known_credits),
        "border": border_note(promise),
        "size_list": _bullets(size_lines(promise).values()),
        "count": promise.artworks,
        "dpi": DPI,
        "ai_used": facts.ai_used,
        "zipped": promise.zipped,
        "by_link": promise.by_link,
        "tv": promise.kind is Kind.TV,
        "gallery": promise.kind is Kind.GALLERY,
    }


def _opening(facts: ListingFacts, voice: dict[str, Any]) -> str:
    count = facts.promise.artworks
    number = "one" if count == 1 else "many"
    opening = voice["opening"][number].format(
        name=_name(facts) or voice["unnamed"],
        count=count,
        look=f" in {series(facts.colours[:3])} tones" if facts.colours else "",
    )
    return f"{opening} {voice['invitation'][number]}"


def _name(facts: ListingFacts) -> str:
    """What the opening calls the goods. Only an artwork's own title is quoted, never a theme."""
    if not facts.work:
        return theme_as_name(facts.theme, facts.promise.artworks, facts.ai_used)
    artist = facts.known_credits[0].artist
    return f"“{facts.work}” by {artist}" if artist else f"“{facts.work}”"


def _contents(facts: ListingFacts) -> Iterator[str]:
    words, promise = words_for("copy", facts.promise.kind)["facts"], facts.promise
    art = counted(promise.artworks, "artwork")
    ratios = len(promise.sizes)
    if promise.pieces:
        art += f", in {sum(promise.files_each)} files"
    elif ratios > 1:
        each = "" if promise.artworks == 1 else ", each"
        art += f"{each} in {ratios} ratios ({promise.artworks * ratios} files)"
    yield art
    yield from _artworks(facts)
    if facts.style:
        yield f"Style: {facts.style}"
    if promise.orientations:
        yield f"Orientation: {series(promise.orientations)}"
    yield words["files"].format(dpi=DPI)
    yield words["guide"]
    yield from wall_lines(promise)


def _artworks(facts: ListingFacts) -> Iterator[str]:
    """Names each artwork once. A set with credits is numbered as in its photo."""
    if not 1 < len(facts.captions) <= LISTED_TITLES:
        yield from facts.credits
    elif facts.credits:
        for number, (each, credit) in enumerate(
            zip(facts.captions, facts.known_credits, strict=True), 1
        ):
            if line := credit.with_title(each.title):
                yield f"No. {number}: {line}"
    # A gallery's sizes are listed by title.
    elif facts.titles and not facts.promise.pieces:
        yield f"Titles: {'; '.join(facts.titles)}"


def _sizes(facts: ListingFacts) -> Iterator[str]:
    promise = facts.promise
    yield from (f"{name}: {sizes}" for name, sizes in size_lines(promise, facts.titles).items())
    if promise.borders:
        yield border_note(promise)


def _steps(promise: Promise) -> list[str]:
    words = words_for("copy", promise.kind)["facts"]
    delivery = "by_link" if promise.by_link else "zipped" if promise.zipped else "plain"
    return [words["download"], words[delivery], words["printing"]]


def _closing(shop: str, voice: dict[str, Any]) -> str:
    mentions = {"to_shop": f" to {shop}", "from_shop": f" from {shop}", "at_shop": f" {shop}"}
    closing: str = voice["closing"].format_map(mentions if shop else dict.fromkeys(mentions, ""))
    return closing


def _shared(texts: Iterable[str]) -> str:
    """The text that every artwork has, or "" if they differ."""
    distinct = set(texts)
    return distinct.pop() if len(distinct) == 1 else ""


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"• {line}" for line in lines)
