from datetime import date, timedelta

from apps.operations.catalogue.ideas import current_ideas, dismiss_idea, request_for
from services.catalogue.ideas import ideas_on
from services.catalogue.index import update_index
from services.sales.metrics import counts_of
from shopforge.catalogue.seasons import easter, seasons_ahead
from shopforge.messages.pack.kinds import Kind
from shopforge.messages.pack.pack import PackState
from tests.support.catalogue import TODAY, Art, sell, stock

# Far enough ahead that a pack made today is from an earlier season.
NEXT_SEPTEMBER = date(TODAY.year + 2, 9, 10)


async def ideas_of(shop, source, today=TODAY):
    await update_index(shop.database)
    async with shop.database.snapshot() as reading:
        found = await ideas_on(reading, today)
    return [idea for idea in found.ideas if idea.source == source]


def art_in(idea):
    return [f"{art.pack_id}:{art.number}" for art in idea.art]


def test_some_season_is_always_far_enough_ahead():
    assert [easter(year) for year in (1981, 2025, 2027, 2038)] == [
        *(date(1981, 4, 19), date(2025, 4, 20), date(2027, 3, 28), date(2038, 4, 25))
    ]
    assert [(season.name, day) for season, day in seasons_ahead(date(2027, 9, 10))] == [
        ("Halloween", date(2027, 10, 31)),
        ("Thanksgiving", date(2027, 11, 25)),
        ("Christmas", date(2027, 12, 25)),
    ]
    assert all(seasons_ahead(date(2027, 1, 1) + timedelta(days)) for days in range(731))


async def test_a_shop_with_no_data_has_only_seasons_and_says_that_the_rest_is_dormant(shelf):
    found = await current_ideas(shelf)
    assert {(idea.source, idea.needs_art) for idea in found.ideas} == {("seasons", True)}
    assert set(found.dormant) == {"best_sellers", "sets", "tv"}
    assert all(" need " in why for why in found.dormant.values())
    await dismiss_idea(shelf, found.ideas[0].key)
    assert found.ideas[0] not in (await current_ideas(shelf)).ideas


async def test_a_season_takes_last_years_listing_or_else_art_that_suits_it(shelf):
    await stock(shelf, "noel", "tree.jpg", theme="Christmas trees")
    await stock(shelf, "birds", "the-raven.jpg", "ravenna-mosaic.jpg", "wren.jpg")
    halloween, thanksgiving, christmas = await ideas_of(shelf, "seasons", NEXT_SEPTEMBER)
    assert (art_in(halloween), thanksgiving.needs_art, christmas.like) == (
        ["birds:1"],
        True,
        "noel",
    )
    assert "October 31 is 7 weeks away" in halloween.evidence


async def test_a_season_that_has_a_new_listing_is_not_suggested(shelf):
    first, *_ = await ideas_of(shelf, "seasons")
    await stock(shelf, "new", "a.jpg", theme=first.theme, state=PackState.WORKING)
    assert first.key not in {idea.key for idea in await ideas_of(shelf, "seasons")}


async def test_singles_make_a_set_until_they_are_in_one(shelf):
    names = ["fern.jpg", "moss.jpg", "reed.jpg", "ivy.jpg"]
    for number, name in enumerate(names, start=1):
        await stock(shelf, f"plant-{number}", name, theme="Vintage botanical")
    await stock(shelf, "alone", "ship.jpg")
    await sell(shelf, "plant-1", 1, units=4)

    (idea,) = await ideas_of(shelf, "sets")
    assert (idea.theme, art_in(idea)) == (
        "Vintage botanical trio",
        ["plant-1:1", "plant-4:1", "plant-3:1"],
    )
    assert "They sold 4 copies" in idea.evidence
    assert [origin.pack_id for origin in request_for(idea).reuse] == [
        "plant-1",
        "plant-4",
        "plant-3",
    ]
    await stock(shelf, "trio", "fern.jpg", "ivy.jpg", "reed.jpg", state=PackState.WORKING)
    assert await ideas_of(shelf, "sets") == []


async def test_only_wide_sharp_art_that_is_on_no_tv_suits_one(shelf):
    sizes = {
        "wave": (4500, 3000),
        "tall": (3000, 4500),
        "strip": (9000, 2000),
        "tiny": (1500, 1000),
    }
    artworks = [Art(f"{name}.jpg", (), *size) for name, size in sizes.items()]
    await stock(shelf, "mixed", *artworks)
    (idea,) = await ideas_of(shelf, "tv")
    assert (art_in(idea), idea.kind) == (["mixed:1"], Kind.TV)
    assert idea.evidence == "It is 4500×3000 px, and the screen shows 84% of it."
    await stock(shelf, "screen", artworks[0], kind=Kind.TV, state=PackState.WAITING)
    assert await ideas_of(shelf, "tv") == []


async def test_best_sellers_are_counted_as_the_sales_report_counts_them(shelf):
    await stock(shelf, "set", "fern.jpg", "moss.jpg")
    await stock(shelf, "single", "fern.jpg")
    await sell(shelf, "set", 1, units=5, refunded=5)
    await sell(shelf, "single", 2, units=2)
    await sell(shelf, "single", 2, units=9, is_void=True)
    await sell(shelf, "single", 2, units=9, refunded=45)

    split, more = await ideas_of(shelf, "best_sellers")
    assert (art_in(split), split.each, more.needs_art) == (["set:2"], True, True)
    assert split.evidence.startswith("It sold 5 of the 7 ")
    async with shelf.database.snapshot() as reading:
        reported = {name: each.units for name, each in (await counts_of(reading)).packs.items()}
        assert await reading.metrics.units_by_pack(since=date.min) == reported
    assert await ideas_of(shelf, "best_sellers", NEXT_SEPTEMBER) == []
