import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from db.repository import Repository
from db.tables_etsy import drafts, etsy_writes
from shopforge.messages.drafts import Draft, Write


class Drafts(Repository):
    """Change a draft only under its pack's lock."""

    async def find(self, pack_id: str) -> Draft | None:
        query = sa.select(drafts).where(drafts.c.pack_id == pack_id)
        row = (await self._connection.execute(query)).mappings().first()
        return Draft.model_validate(row) if row else None

    async def by_pack(self) -> dict[str, Draft]:
        rows = await self._connection.execute(sa.select(drafts))
        return {row["pack_id"]: Draft.model_validate(row) for row in rows.mappings()}

    async def includes(self, listing_id: int) -> bool:
        query = sa.select(sa.exists().where(drafts.c.listing_id == listing_id))
        return bool(await self._connection.scalar(query))

    async def save(self, draft: Draft) -> None:
        values = draft.model_dump(mode="json")
        await self._connection.execute(
            insert(drafts)
            .values(values)
            .on_conflict_do_update(index_elements=["pack_id"], set_=values)
        )

    async def remove(self, pack_id: str) -> None:
        await self._connection.execute(sa.delete(drafts).where(drafts.c.pack_id == pack_id))


class EtsyWrites(Repository):
    async def lock(self, subject: str) -> None:
        await self._take_lock(f"etsy_writes.{subject}")

    async def of(self, subject: str) -> dict[str, Write]:
        query = sa.select(etsy_writes).where(etsy_writes.c.subject == subject)
        rows = await self._connection.execute(query)
        return {row["name"]: Write.model_validate(row) for row in rows.mappings()}

    async def save(self, write: Write) -> None:
        values = write.model_dump()
        await self._connection.execute(
            insert(etsy_writes)
            .values(values)
            .on_conflict_do_update(index_elements=["subject", "name"], set_=values)
        )
