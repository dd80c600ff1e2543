from collections.abc import Sequence

import sqlalchemy as sa

from db.repository import Repository
from db.tables_merch_drops import merch_drops
from shopforge.messages.merch_designs import Drop, Starter


class MerchDrops(Repository):
    async def add(self, started_by: Starter, count: int, themes: Sequence[str] = ()) -> Drop:
        values = {"started_by": started_by, "count": count, "themes": list(themes)}
        adding = sa.insert(merch_drops).values(**values, is_mined=False, note="")
        row = (await self._connection.execute(adding.returning(merch_drops))).mappings().one()
        return Drop.model_validate(row)

    async def get(self, number: int) -> Drop:
        query = sa.select(merch_drops).where(merch_drops.c.number == number)
        return Drop.model_validate((await self._connection.execute(query)).mappings().one())

    async def all(self) -> list[Drop]:
        """The oldest first."""
        rows = await self._connection.execute(sa.select(merch_drops).order_by(merch_drops.c.number))
        return [Drop.model_validate(row) for row in rows.mappings()]

    async def mark_mined(self, number: int, note: str) -> None:
        row = sa.update(merch_drops).where(merch_drops.c.number == number)
        await self._connection.execute(row.values(is_mined=True, note=note))
