import asyncio
from collections.abc import Collection, Sequence
from datetime import date
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, insert

from db.repository import Repository
from db.tables_etsy import listings
from db.tables_figures import readings, receipt_marks, sold_orders
from shopforge.messages.figures import Reading
from shopforge.messages.sales import SoldOrder


def _of_listing(*columns: sa.ColumnElement[Any]) -> sa.Select[Any]:
    """For a look-up by index beside each listing, where a join would read every day's row."""
    own = readings.c.listing_id == listings.c.listing_id
    return sa.select(*columns).where(own).correlate(listings)


class ShopFigures(Repository):
    async def lock(self) -> None:
        """Makes merging orders and rewriting the metric episodes one act."""
        await self._take_lock("figures")

    async def readings(self) -> list[Reading]:
        rows = await self._connection.execute(sa.select(readings))
        return await asyncio.to_thread(list, map(Reading.model_validate, rows.mappings().all()))

    async def days_read(self) -> dict[tuple[int, str], Sequence[date]]:
        """By listing and state."""
        group = (readings.c.listing_id, readings.c.state)
        query = sa.select(*group, sa.func.array_agg(readings.c.day)).group_by(*group)
        rows = await self._connection.execute(query)
        return {(listing_id, state): days for listing_id, state, days in rows}

    async def readings_on(self, days: Collection[tuple[int, date]]) -> list[Reading]:
        """Each has its listing's highest count of views, since that day may not be among them."""
        listing_id = readings.c.listing_id
        wanted = sa.select(
            sa.func.unnest(sa.literal([each for each, _ in days], ARRAY(sa.BigInteger))),
            sa.func.unnest(sa.literal([day for _, day in days], ARRAY(sa.Date))),
        )
        most = sa.select(listing_id, sa.func.max(readings.c.views).label("views"))
        highest = most.group_by(listing_id).subquery()
        query = (
            sa.select(*readings.c["listing_id", "read_at", "state", "favourites"], highest.c.views)
            .join(highest, highest.c.listing_id == listing_id)
            .where(sa.tuple_(listing_id, readings.c.day).in_(wanted))
        )
        rows = await self._connection.execute(query)
        return await asyncio.to_thread(list, map(Reading.model_validate, rows.mappings().all()))

    async def latest(self) -> dict[int, Reading]:
        """The last reading of each pack's listing, with the best counts that any day has given."""
        newest_first = readings.c.day.desc()
        last = (
            _of_listing(*readings.c["read_at", "state"]).order_by(newest_first).limit(1).lateral()
        )
        # A count of views that falls is Etsy's error. Favourites can be taken back.
        views = _of_listing(sa.func.max(readings.c.views))
        favourites = _of_listing(readings.c.favourites).where(readings.c.favourites.is_not(None))
        query = sa.select(
            listings.c.listing_id,
            last,
            views.label("views"),
            favourites.order_by(newest_first).limit(1).label("favourites"),
        ).join_from(listings, last, sa.true())
        rows = await self._connection.execute(query)
        return {row["listing_id"]: Reading.model_validate(row) for row in rows.mappings()}

    async def last_state(self, listing_id: int) -> str | None:
        query = sa.select(readings.c.state).filter_by(listing_id=listing_id)
        state: str | None = await self._connection.scalar(
            query.order_by(readings.c.day.desc()).limit(1)
        )
        return state

    async def save_readings(self, read: Sequence[Reading]) -> None:
        """A reading without views does not take away those read earlier that day."""
        if not read:
            return
        adding = insert(readings)
        views = sa.func.greatest(readings.c.views, adding.excluded.views)
        await self._connection.execute(
            adding.on_conflict_do_update(
                constraint=readings.primary_key,
                set_={**adding.excluded, "views": views},
                where=readings.c.read_at <= adding.excluded.read_at,
            ),
            [{**dict(reading), "day": reading.day} for reading in read],
        )

    async def orders(self) -> dict[int, SoldOrder]:
        rows = (await self._connection.execute(sa.select(sold_orders))).mappings().all()
        parsed = (SoldOrder.model_validate({**row, "items": row["lines"]}) for row in rows)
        return await asyncio.to_thread(lambda: {order.id: order for order in parsed})

    async def save_orders(self, orders: Sequence[SoldOrder]) -> None:
        rows = [
            order.model_dump(exclude={"items"}) | {"lines": order.model_dump(mode="json")["items"]}
            for order in orders
        ]
        await self._put(sold_orders, rows)

    async def receipts_read_until(self, shop_id: int) -> int:
        query = sa.select(receipt_marks.c.read_until).where(receipt_marks.c.shop_id == shop_id)
        return await self._connection.scalar(query) or 0

    async def mark_receipts_read(self, shop_id: int, until: int) -> None:
        await self._put(receipt_marks, [{"shop_id": shop_id, "read_until": until}])

    async def _put(self, table: sa.Table, rows: Sequence[dict[str, object]]) -> None:
        if rows:
            adding = insert(table)
            changes = {column: adding.excluded[column] for column in rows[0]}
            await self._connection.execute(
                adding.on_conflict_do_update(constraint=table.primary_key, set_=changes), rows
            )
