"""What a restored database must not do again."""

from db.tables_merch_orders import order_numbers
from services.pin_queue import doubt_those_due
from tests.pins import PinShop


async def dump(database, folder):
    async with database.snapshot() as reading:
        await reading.dump.write(folder)


async def test_order_numbers_go_on_from_where_they_were(database, tmp_path):
    async def next_number():
        async with database.transaction() as transaction:
            return await transaction.merch_orders.next_number()

    last = [await next_number(), await next_number()][-1]
    await dump(database, tmp_path)
    async with database.transaction() as transaction:
        await transaction.dump._connection.exec_driver_sql(
            f"ALTER SEQUENCE {order_numbers.name} RESTART"
        )
        await transaction.dump.load(tmp_path)
    assert await next_number() == last + 1


async def test_a_pin_posted_since_the_backup_is_not_posted_again(
    database, store, pinterest, tmp_path
):
    shop = PinShop(database, store, pinterest.keys())
    await shop.queue("earlier", count=1)
    await shop.post_all("earlier")
    await shop.queue()
    await shop.let_pass("earlier", "pack", hours=1)
    await dump(database, tmp_path)
    await shop.post()
    assert len(pinterest.pins) == 2

    async with database.transaction() as transaction:
        await transaction.dump.load(tmp_path)
        await doubt_those_due(transaction)
    await shop.post_all()
    assert (await shop.states(), len(pinterest.pins)) == (["posted", "posted"], 3)
