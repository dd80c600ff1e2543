"""Gathers ideas for what to make next. It asks no model, and reads only the shop's own data."""

from collections.abc import Iterable
from datetime import date, timedelta
from itertools import islice

from db.database import Transaction
from shopforge.catalogue import ideas
from shopforge.catalogue.ideas import Sales
from shopforge.catalogue.seasons import seasons_ahead
from shopforge.messages.catalogue import Idea, Ideas, IdeaSource
from shopforge.messages.pack.pack import PackState
from shopforge.remedies import Remedy

PER_SOURCE = 3
# The most packs or artworks that one source considers, so that a large shop costs no more.
CONSIDERED = 200
BEST_SELLERS = 10
YEAR = timedelta(days=365)
# A pack for a season that is newer than this was made for the coming one.
THIS_SEASON = timedelta(days=180)
LEAST_TV_WIDTH = 1920


async def ideas_on(reading: Transaction, today: date) -> Ideas:
    sales = await reading.metrics.units_by_pack(since=today - YEAR)
    dismissed = await reading.notices.dismissed()
    found: list[Idea] = []
    for gathered in (
        await _for_seasons(reading, today, sales),
        await _from_best_sellers(reading, sales),
        await _for_sets(reading, sales),
        await _for_tv(reading, sales),
    ):
        wanted = (idea for idea in gathered if notice_key(idea.key) not in dismissed)
        found += islice(wanted, PER_SOURCE)
    return Ideas(ideas=tuple(found), dormant=await _dormant(reading, sales))


def notice_key(idea_key: str) -> str:
    return f"idea {idea_key}"


async def _dormant(reading: Transaction, sales: Sales) -> dict[IdeaSource, str]:
    dormant = {}
    if not sales:
        dormant[IdeaSource.BEST_SELLERS] = (
            "Ideas from your best sellers need a sale in the last year. Tie each pack to its "
            "listing, and run " + Remedy.SYNC() + "."
        )
    if not await reading.catalogue.has_two_singles():
        dormant[IdeaSource.SETS] = "Ideas for sets need two approved single listings."
    if not await reading.catalogue.has_art():
        dormant[IdeaSource.TV] = "Ideas for a TV need an approved listing."
    return dormant


async def _for_seasons(reading: Transaction, today: date, sales: Sales) -> Iterable[Idea]:
    found = []
    for season, day in seasons_ahead(today):
        themed = await reading.catalogue.themed(season.names)
        if any(today - began.date() < THIS_SEASON for _, began, _ in themed):
            continue
        finished = [pack_id for pack_id, _, state in themed if state is PackState.DONE]
        best = max(finished, key=lambda pack_id: sales.get(pack_id, 0), default="")
        earlier = (await reading.catalogue.packs([best])).get(best) if best else None
        art = [] if earlier else await reading.catalogue.titled(season.subjects, CONSIDERED)
        found.append(ideas.for_season(season, day, today, earlier, art, sales))
    return found


async def _from_best_sellers(reading: Transaction, sales: Sales) -> Iterable[Idea]:
    ranked = sorted(sales, key=lambda pack_id: (-sales[pack_id], pack_id))[:BEST_SELLERS]
    packs, total = await reading.catalogue.packs(ranked), sum(sales.values())
    unsplit = await reading.catalogue.never_sold_alone(ranked)
    return (
        ideas.from_best_seller(
            pack, sales[pack_id], total, [a for a in unsplit if a.pack_id == pack_id]
        )
        for pack_id in ranked
        if (pack := packs.get(pack_id))
    )


async def _for_sets(reading: Transaction, sales: Sales) -> Iterable[Idea]:
    singles = await reading.catalogue.singles_in_no_set(CONSIDERED)
    return ideas.sets_of(
        singles, await reading.catalogue.packs([a.pack_id for a in singles]), sales
    )


async def _for_tv(reading: Transaction, sales: Sales) -> Iterable[Idea]:
    wide = await reading.catalogue.on_no_tv(ideas.TV_ASPECTS, LEAST_TV_WIDTH, CONSIDERED)
    return ideas.for_tv(wide, await reading.catalogue.packs([a.pack_id for a in wide]), sales)
