import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONPATH, insert

from db.repository import Repository
from db.tables import reviews
from db.tables_evolution import autonomy_entries as entries
from shopforge.learning.ladder import Policy, trust_in
from shopforge.messages.autonomy import Entry, Mark, Trust
from shopforge.messages.reviews import Outcome, ReviewKind


class Autonomy(Repository):
    async def lock(self) -> None:
        """Taken before acting alone, so that two workers never use up the same turn."""
        await self._take_lock("autonomy")

    async def record(self, entry: Entry) -> None:
        """Changes nothing if the capability already has an entry under that key."""
        values = entry.model_dump(exclude_none=True)
        await self._connection.execute(insert(entries).values(values).on_conflict_do_nothing())

    async def trust_in(self, capability: str, policy: Policy) -> Trust:
        query = sa.select(entries.c.mark).where(entries.c.capability == capability)
        marks = await self._connection.scalars(query.order_by(entries.c.turn))
        return trust_in(capability, map(Mark, marks), policy)

    async def find(self, capability: str, key: str) -> Entry | None:
        query = sa.select(entries).where(entries.c.capability == capability, entries.c.key == key)
        row = (await self._connection.execute(query)).mappings().first()
        return Entry.model_validate(row) if row else None

    async def latest(
        self, *capabilities: str, mark: Mark | None = None, limit: int = 20
    ) -> list[Entry]:
        query = sa.select(entries).where(entries.c.capability.in_(capabilities))
        query = query.where(entries.c.mark == mark) if mark else query
        rows = await self._connection.execute(query.order_by(entries.c.turn.desc()).limit(limit))
        return [Entry.model_validate(row) for row in rows.mappings()]

    async def rules_disclosed(self) -> set[int]:
        """Those that some approved plan has listed."""
        listed = sa.func.jsonb_path_query(
            reviews.c.proposal, sa.cast("$.lessons[*].rule_id", JSONPATH)
        )
        query = sa.select(listed).distinct()
        query = query.where(
            reviews.c.kind == ReviewKind.PLAN, reviews.c.outcome == Outcome.APPROVED
        )
        return set(map(int, await self._connection.scalars(query)))
