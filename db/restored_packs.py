from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from db.repository import Repository
from db.tables import packs
from db.tables_etsy import restored_packs


class RestoredPacks(Repository):
    """Packs that came out of a backup, which has no record of what the old shop did next."""

    async def add_all(self, backed_up_at: datetime) -> None:
        """A doubt that an earlier restore left keeps its date."""
        since = sa.literal(backed_up_at, sa.DateTime(timezone=True))
        rows = sa.select(packs.c.id, since)
        adding = insert(restored_packs).from_select(list(restored_packs.c), rows)
        earliest = sa.func.coalesce(restored_packs.c.draft_in_doubt_since, since)
        await self._connection.execute(
            adding.on_conflict_do_update(
                index_elements=["pack_id"], set_={"draft_in_doubt_since": earliest}
            )
        )

    async def includes(self, pack_id: str) -> bool:
        query = sa.select(sa.exists().where(restored_packs.c.pack_id == pack_id))
        return bool(await self._connection.scalar(query))

    async def draft_in_doubt_since(self, pack_id: str) -> datetime | None:
        query = sa.select(restored_packs.c.draft_in_doubt_since).filter_by(pack_id=pack_id)
        since: datetime | None = await self._connection.scalar(query)
        return since

    async def settle_draft(self, pack_id: str) -> None:
        await self._connection.execute(
            sa.update(restored_packs).filter_by(pack_id=pack_id).values(draft_in_doubt_since=None)
        )
