"""The shop's packs with their pictures, a page at a time."""

import math
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from apps.operations.context import AppContext
from apps.operations.forms import FormMessage
from db.database import Transaction
from services.catalogue.index import update_index
from shopforge.catalogue.words import search_terms
from shopforge.messages.pack.batches import Batch, Cover, ListingStatus, PackCard, PackFilter
from shopforge.messages.pack.pack import PackState
from shopforge.messages.text import Line

PAGE_SIZE = 30


class PackSearch(FormMessage):
    words: Annotated[Line, Field(max_length=200)] = ""
    state: PackState | None = None
    listing: ListingStatus | None = None
    batch: Line = ""
    page: Annotated[int, Field(ge=1)] = 1


@dataclass(frozen=True)
class ListedPack:
    pack: PackCard
    cover: Cover


@dataclass(frozen=True)
class PackPage:
    packs: list[ListedPack]
    # Both of the packs that match in all but their state and listing.
    counts: dict[PackState, int]
    listing_counts: dict[ListingStatus, int]
    batch: Batch | None
    number: int
    last: int


async def find_packs(context: AppContext, search: PackSearch) -> PackPage:
    """Returns one page of the packs that match a search, newest first."""
    wanted = await _filter(context, search.words, search.batch)
    states = [search.state] if search.state else list(PackState)
    async with context.database.snapshot() as reading:
        counts = await reading.overview.counts(wanted)
        listings = await reading.overview.listing_counts(wanted)
        in_states = sum(counts.get(state, 0) for state in states)
        total = min(in_states, listings.get(search.listing, 0)) if search.listing else in_states
        last = max(1, math.ceil(total / PAGE_SIZE))
        number = min(search.page, last)
        cards = await reading.overview.newest(
            PAGE_SIZE, (number - 1) * PAGE_SIZE, states, wanted, search.listing
        )
        batch = await reading.batches.find(search.batch)
        return PackPage(await with_covers(reading, cards), counts, listings, batch, number, last)


async def packs_to_reuse(context: AppContext, words: str = "", first: str = "") -> list[ListedPack]:
    """The newest that match and have kept art. `first` is a pack's id."""
    wanted = await _filter(context, words)
    async with context.database.snapshot() as reading:
        states = (PackState.DONE, PackState.WAITING, PackState.REJECTED)
        found = await reading.overview.newest(PAGE_SIZE, 0, states, wanted)
        cards = {card.id: card for card in (*await reading.overview.cards([first]), *found)}
        listed = await with_covers(reading, list(cards.values()))
    return [each for each in listed if each.cover.kept]


async def with_covers(reading: Transaction, cards: list[PackCard]) -> list[ListedPack]:
    covers = await reading.overview.covers([card.id for card in cards]) if cards else {}
    return [ListedPack(card, covers[card.id]) for card in cards]


async def has_packs(context: AppContext) -> bool:
    async with context.database.snapshot() as reading:
        return bool(await reading.overview.counts())


async def _filter(context: AppContext, words: str, batch: str = "") -> PackFilter:
    if not words:
        return PackFilter(batch=batch)
    await update_index(context.database)
    return PackFilter(terms=search_terms(words), batch=batch)
