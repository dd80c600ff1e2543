"""Keeps the shop's orders and readings, and the figures and episodes that follow from them."""

import asyncio
from collections.abc import Iterable, Sequence

from db.database import Database, Transaction
from shopforge.figures.episodes import of_figures
from shopforge.figures.orders import is_changed, merged
from shopforge.figures.report import counts_in, days_that_count, report_on
from shopforge.messages.figures import Counts, Reading, Report
from shopforge.messages.sales import SoldOrder
from shopforge.messages.settings import FeeSettings
from shopforge.messages.sync_runs import Tally


async def record(
    transaction: Transaction,
    fees: FeeSettings,
    orders: Sequence[SoldOrder] = (),
    readings: Sequence[Reading] = (),
) -> Tally:
    """Recording the same again changes nothing."""
    await transaction.figures.lock()
    known = await transaction.figures.orders()
    after = [merged(known.get(order.id), order) for order in orders]
    await transaction.figures.save_orders([each for each in after if each != known.get(each.id)])
    await transaction.figures.save_readings(readings)
    await _rewrite_episodes(transaction, fees)
    old = [order for order in after if order.id in known]
    changed = sum(is_changed(known[order.id], order) for order in old)
    return Tally(new=len(after) - len(old), changed=changed, unchanged=len(old) - changed)


async def tie(database: Database, fees: FeeSettings, pack_id: str, listing_id: int) -> None:
    """Sales that are already known go to the pack too."""
    async with database.transaction() as transaction:
        await transaction.packs.get(pack_id)
        await transaction.listings.link(pack_id, listing_id)
        await record(transaction, fees)


async def counts_of(reading: Transaction) -> Counts:
    orders = (await reading.figures.orders()).values()
    return counts_in(await reading.listings.by_pack(), await reading.figures.latest(), orders)


async def report_of(transaction: Transaction, fees: FeeSettings) -> Report:
    orders = (await transaction.figures.orders()).values()
    return await _report(transaction, fees, await transaction.figures.readings(), orders)


async def totals_of(transaction: Transaction, fees: FeeSettings) -> Report:
    """`report_of` without each day's views and favourites, which are nearly all of its work."""
    orders = (await transaction.figures.orders()).values()
    days = await asyncio.to_thread(days_that_count, await transaction.figures.days_read(), orders)
    return await _report(transaction, fees, await transaction.figures.readings_on(days), orders)


async def _report(
    transaction: Transaction,
    fees: FeeSettings,
    readings: Iterable[Reading],
    orders: Iterable[SoldOrder],
) -> Report:
    tied = await transaction.listings.by_pack()
    return await asyncio.to_thread(
        report_on,
        {pack_id: tied.get(pack_id) for pack_id in await transaction.packs.states()},
        readings,
        orders,
        await transaction.ledger.settled_by_account(),
        fees,
        await transaction.figures.now(),
    )


async def _rewrite_episodes(transaction: Transaction, fees: FeeSettings) -> None:
    lines = {line.pack_id: line for line in (await report_of(transaction, fees)).packs}
    packs = [pack for pack in await transaction.packs.all() if pack.id in lines]
    episodes = await asyncio.to_thread(
        lambda: [each for pack in packs for each in of_figures(pack, lines[pack.id])]
    )
    await transaction.episodes.replace_metrics(episodes)
