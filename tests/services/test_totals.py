import random
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from services import figures
from shopforge.messages.figures import Reading
from shopforge.messages.pack import PackState
from shopforge.messages.sales import SoldItem, SoldOrder
from shopforge.messages.settings import FeeSettings
from tests.shelf import shelf_shop, shelve

HISTORIES = (["active"], ["active"] * 5 + ["inactive"], ["draft", "expired"], ["draft"])


def what_is_kept(report):
    lines = [
        (
            line.model_dump(exclude={"days"}),
            [(day.day, day.units, day.money) for day in line.days if day.money],
            sum(day.views or 0 for day in line.days),
        )
        for line in (*report.packs, *report.other_listings)
    ]
    return lines, report.all_packs, report.whole_shop


async def test_a_few_readings_give_the_same_totals_as_all(home, database_url):
    chance, now, fees = random.Random(1), datetime.now(UTC), FeeSettings()
    async with shelf_shop(home, database_url) as shop:
        for number in range(1, 9):
            await shelve(shop, f"p{number}", state=PackState.DONE)
        async with shop.database.transaction() as transaction:
            assert not (await figures.totals_of(transaction, fees)).packs
            for number in range(1, 9):
                await transaction.listings.link(f"p{number}", number)
            await transaction.figures.save_readings(
                [
                    Reading(
                        listing_id=number,
                        read_at=now - timedelta(days=age),
                        state=chance.choice(HISTORIES[number % 4]),
                        views=chance.choice([None, 600 - age + chance.randrange(30)]),
                        favourites=chance.randrange(9),
                    )
                    for number in range(1, 9)
                    for age in [0, *chance.sample(range(1, 600), 150)]
                ]
            )
            await transaction.figures.save_orders(
                [
                    SoldOrder(
                        id=sale,
                        source="api",
                        day=(now - timedelta(days=chance.randrange(600))).date(),
                        currency="USD",
                        is_void=sale % 3 == 0,
                        items=(SoldItem(id=sale, listing_id=sold, quantity=1, price=Decimal(6)),),
                    )
                    for sale, sold in enumerate([1, 2, 4, 4, 4, 4, 5, 99], start=1)
                ]
            )
            whole = await figures.report_of(transaction, fees)
            totals = await figures.totals_of(transaction, fees)
    assert what_is_kept(totals) == what_is_kept(whole)
    assert sum(len(x.days) for x in totals.packs) * 10 < sum(len(x.days) for x in whole.packs)
