"""Turns readings, orders and costs into daily figures and profit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal

from shopforge.figures.takings import by_currency, days_of_listing_fees, of_items
from shopforge.messages.figures import Counts, Day, Figures, Line, Reading, Report, Takings
from shopforge.messages.sales import SoldOrder
from shopforge.messages.settings import FeeSettings

LIVE = "active"
ONCE_LIVE = (LIVE, "inactive", "edit", "sold_out", "expired")
# Etsy's terms let a listing's data be shown for this long.
SHOWN_FOR = timedelta(hours=6)
LEDGER_CURRENCY = "USD"


def report_on(
    listings: Mapping[str, int | None],
    readings: Iterable[Reading],
    orders: Iterable[SoldOrder],
    costs: Mapping[str, Decimal],
    fees: FeeSettings,
    now: datetime,
) -> Report:
    """`listings` has every pack's id, and `costs` every account of the ledger."""
    read: dict[int | None, list[Reading]] = defaultdict(list)
    for reading in sorted(readings, key=lambda each: each.read_at):
        read[reading.listing_id].append(reading)
    sold: dict[int | None, dict[date, list[Figures]]] = defaultdict(lambda: defaultdict(list))
    for order in orders:
        for item, figures in of_items(order, fees):
            sold[item.listing_id][order.day].append(figures)

    def line(pack_id: str | None, listing_id: int | None, cost: Decimal) -> Line:
        # A pack with no listing has no part in the sales that have none.
        has_days = pack_id is None or listing_id is not None
        days = tuple(_days(read[listing_id], sold[listing_id], fees)) if has_days else ()
        total = total_of([*days, _spent(cost)])
        shown = {"units": total.units, "money": total.money, **_latest(read[listing_id], now)}
        return Line(pack_id=pack_id, listing_id=listing_id, days=days, **shown)

    untied = sorted(set(sold) - set(filter(None, listings.values())), key=lambda each: each or 0)
    others = [line(None, listing_id, Decimal(0)) for listing_id in untied]
    packs = [line(pack, listing, costs.get(pack, Decimal(0))) for pack, listing in listings.items()]
    overheads = [_spent(cost) for account, cost in costs.items() if account not in listings]
    return Report(
        packs=tuple(pack for pack in packs if pack.listing_id or pack.money),
        other_listings=tuple(sorted(others, key=lambda each: -each.units)),
        all_packs=total_of(packs),
        # Only the packs' views are read, so the shop has no total of them.
        whole_shop=total_of([*packs, *others, *overheads]).model_copy(
            update={"views": None, "favourites": None}
        ),
    )


def counts_in(
    listings: Mapping[str, int], latest: Mapping[int, Reading], orders: Iterable[SoldOrder]
) -> Counts:
    units = Counter[int | None]()
    for order in orders:
        for item in order.items if order.kept and not order.is_void else ():
            units[item.listing_id] += item.quantity

    def figures(listing_id: int) -> Figures:
        read = latest.get(listing_id) or Figures()
        return Figures(views=read.views, favourites=read.favourites, units=units[listing_id])

    packs = {pack_id: figures(listing_id) for pack_id, listing_id in listings.items()}
    return Counts(packs=packs, units=units.total())


def days_that_count(
    read_on: Mapping[tuple[int, str], Sequence[date]], orders: Iterable[SoldOrder]
) -> set[tuple[int, date]]:
    """The few readings that the totals rest on. `read_on` is by listing and state."""
    sold_on: dict[int | None, set[date]] = defaultdict(set)
    for order in orders:
        for item in () if order.is_void else order.items:
            sold_on[item.listing_id].add(order.day)
    found = set()
    for (listing_id, state), days in read_on.items():
        charged_on = days_of_listing_fees(days, sold_on[listing_id]) if state == LIVE else ()
        found |= {(listing_id, day) for day in (min(days), max(days), *charged_on)}
    return found


def _days(
    readings: Sequence[Reading], sold: Mapping[date, Sequence[Figures]], fees: FeeSettings
) -> Iterator[Day]:
    """Only the days on which something changed."""
    by_day = {reading.day: reading for reading in readings}
    live_on = [day for day, reading in by_day.items() if reading.state == LIVE]
    if not live_on and not sold:
        live_on = [day for day, reading in by_day.items() if reading.state in ONCE_LIVE][:1]
    charged_on = set(days_of_listing_fees(live_on, sold))
    listing_fee = Figures(money=(Takings(currency=fees.currency, fees=fees.listing),))
    state, views, favourites = None, 0, 0
    for day in sorted({*by_day, *sold}):
        parts = [*sold.get(day, ()), *([listing_fee] if day in charged_on else ())]
        is_news = bool(parts)
        if reading := by_day.get(day):
            # A count of views that falls is Etsy's error. Favourites can be taken back.
            gained = None if reading.views is None else max(reading.views - views, 0)
            liked = None if reading.favourites is None else reading.favourites - favourites
            parts.append(Figures(views=gained, favourites=liked))
            is_news |= bool(gained or liked) or reading.state != state
            state, views, favourites = (
                reading.state,
                views + (gained or 0),
                favourites + (liked or 0),
            )
        if is_news:
            yield Day(day=day, state=reading.state if reading else None, **dict(total_of(parts)))


def _latest(readings: Sequence[Reading], now: datetime) -> dict[str, object]:
    if not readings or now - readings[-1].read_at > SHOWN_FOR:
        return {}
    views = max((each.views for each in readings if each.views is not None), default=None)
    return {**readings[-1].model_dump(exclude={"listing_id"}), "views": views}


def _spent(cost: Decimal) -> Figures:
    return Figures(money=(Takings(currency=LEDGER_CURRENCY, cost=cost),))


def total_of(parts: Sequence[Figures]) -> Figures:
    views = [part.views for part in parts if part.views is not None]
    favourites = [part.favourites for part in parts if part.favourites is not None]
    return Figures(
        views=sum(views) if views else None,
        favourites=sum(favourites) if favourites else None,
        units=sum(part.units for part in parts),
        money=by_currency(takings for part in parts for takings in part.money),
    )
