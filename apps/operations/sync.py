"""Brings the shop's figures up to date, from Etsy's API or from its export."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from apps.operations.one_off import new_run_id, run_once
from apps.operations.shop import Shop
from services import figures
from services.connections import Connections
from shopforge.figures.daily import with_readings
from shopforge.listing.etsy_rules import TRADEMARK_NOTICE
from shopforge.messages.figures import Report
from shopforge.messages.holds import Vendor
from shopforge.messages.sales import SoldOrder
from shopforge.messages.settings import FeeSettings
from shopforge.messages.sync_runs import Synced
from shopforge.pins.links import etsy_address, listing_id_in
from shopforge.settings import load_settings
from workflows.names import SYNC_WORKFLOW


@dataclass(frozen=True)
class Outcome:
    synced: Synced
    report: Report
    notes: tuple[str, ...]

    @property
    def notice(self) -> str | None:
        return TRADEMARK_NOTICE if self.synced.is_connected else None


async def sync_now(shop: Shop) -> Outcome:
    fees = load_settings(shop.home).fees
    synced = await _run_workflow(shop) if await _is_connected(shop) else Synced(is_connected=False)
    return await _outcome(shop, fees, synced)


async def import_orders(shop: Shop, orders: Sequence[SoldOrder]) -> Outcome:
    fees = load_settings(shop.home).fees
    async with shop.database.transaction() as transaction:
        tally = await figures.record(transaction, fees, orders)
    return await _outcome(shop, fees, Synced(is_connected=await _is_connected(shop), orders=tally))


async def tie(shop: Shop, pack_id: str, listing_id: int) -> None:
    await figures.tie(shop.database, load_settings(shop.home).fees, pack_id, listing_id)


async def with_daily_figures(shop: Shop, outcome: Outcome) -> Outcome:
    async with shop.database.snapshot() as reading:
        readings = await reading.figures.readings()
    return replace(outcome, report=with_readings(outcome.report, readings))


def listing_named(text: str) -> int | None:
    """By its number, or its public address."""
    text = text.strip()
    with suppress(ValueError):
        return listing_id_in(etsy_address(int(text)) if text.isdigit() else text)
    return None


async def _is_connected(shop: Shop) -> bool:
    return await Connections(shop.database, shop.environment).is_connected(Vendor.ETSY)


async def _run_workflow(shop: Shop) -> Synced:
    # A run of its own: one that is under way may have read Etsy before the owner's last change.
    return await run_once(shop, SYNC_WORKFLOW, new_run_id("sync"), Synced)


async def _outcome(shop: Shop, fees: FeeSettings, synced: Synced) -> Outcome:
    async with shop.database.snapshot() as reading:
        report = await figures.totals_of(reading, fees)
    return Outcome(synced, report, (*synced.notes, *_notes_on(report, fees)))


def _notes_on(report: Report, fees: FeeSettings) -> Iterator[str]:
    if report.other_listings:
        yield "If a listing is a pack that you uploaded, run `sync --pack ID --listing URL`."
    if len(report.whole_shop.money) > 1:
        yield "Each currency has a row of its own. Nothing is converted."
    sold_in = {each.currency for each in report.whole_shop.money if each.sales}
    if sold_in and fees.currency not in sold_in:
        yield (
            f"The fees are those of a shop that sells in {fees.currency}. Put your own under "
            "[fees] in shop.toml."
        )
