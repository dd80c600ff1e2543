"""Finds artworks, and the packs that use each."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from apps.operations.context import AppContext
from apps.operations.forms import FormMessage
from db.database import Transaction
from services.catalogue.index import update_index
from shopforge.catalogue.words import search_terms
from shopforge.listing.wording import series
from shopforge.messages.catalogue import ArtEntry
from shopforge.messages.pack.batches import PackCard
from shopforge.messages.text import Line

PAGE_SIZE = 40
MOST_NAMED = 5


class ArtSearch(FormMessage):
    words: Annotated[Line, Field(max_length=200)] = ""
    page: Annotated[int, Field(ge=1)] = 1


@dataclass(frozen=True)
class ArtUse:
    art: ArtEntry
    pack: PackCard
    # Whether the search found it in this pack, where it may have another name and theme.
    is_match: bool


@dataclass(frozen=True)
class FoundPiece:
    # Oldest pack first.
    uses: list[ArtUse]

    @property
    def art(self) -> ArtEntry:
        """The piece as the first matching pack that has inspected it describes it."""
        return max(self.uses, key=lambda use: (use.is_match, use.art.width > 0)).art


@dataclass(frozen=True)
class FoundArt:
    pieces: list[FoundPiece]
    total: int
    number: int
    last: int


async def find_art(context: AppContext, search: ArtSearch, *, in_pages: bool = True) -> FoundArt:
    """Finds the pieces that match every word, newest first. With no words, it lists them all."""
    terms = search_terms(search.words) if search.words else None
    await update_index(context.database)
    async with context.database.snapshot() as reading:
        total = await reading.catalogue.count_pieces(terms)
        size = PAGE_SIZE if in_pages else max(total, 1)
        last = max(1, math.ceil(total / size))
        number = min(search.page, last)
        masters = await reading.catalogue.pieces(terms, size, (number - 1) * size)
        uses = await _uses(reading, masters, terms or ())
    return FoundArt([FoundPiece(uses[master]) for master in masters], total, number, last)


async def shared_art(context: AppContext, pack_id: str) -> list[tuple[PackCard, list[int]]]:
    """Lists the other packs that have any of this one's art, with its numbers in this one."""
    await update_index(context.database)
    async with context.database.snapshot() as reading:
        own = await reading.catalogue.art_of(pack_id)
        uses = await _uses(reading, [art.master for art in own])
    others: dict[PackCard, list[int]] = defaultdict(list)
    for art in own:
        for use in uses[art.master]:
            if use.pack.id != pack_id:
                others[use.pack].append(art.number)
    return list(others.items())


async def already_had(
    context: AppContext, names: Mapping[str, str], apart_from: Collection[str]
) -> str | None:
    """Says which of these files other packs have. `names` gives each one's name, by its hash."""
    await update_index(context.database)
    async with context.database.snapshot() as reading:
        entries = await reading.catalogue.uses_of(names)
    places: dict[str, list[str]] = defaultdict(list)
    for art in entries:
        if art.pack_id not in apart_from:
            places[art.master].append(f"artwork {art.number} of pack {art.pack_id}")
    if not places:
        return None
    lines = [
        f"\n  {name} is {series(places[master], MOST_NAMED)}."
        for master, name in names.items()
        if master in places
    ]
    return f"The shop already has {len(lines)} of these files:{''.join(lines)}"


async def _uses(
    reading: Transaction, masters: Collection[str], terms: Collection[str] = ()
) -> dict[str, list[ArtUse]]:
    entries = await reading.catalogue.uses_of(masters)
    cards = {card.id: card for card in await reading.overview.cards({e.pack_id for e in entries})}
    uses: dict[str, list[ArtUse]] = defaultdict(list)
    for art in entries:
        is_match = all(f" {term}" in art.words for term in terms)
        uses[art.master].append(ArtUse(art, cards[art.pack_id], is_match))
    return uses
