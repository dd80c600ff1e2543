from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from db.repository import Repository
from db.tables import step_results
from shopforge.messages.base import Message


class StepResults(Repository):
    async def find(self, keys: Sequence[str]) -> dict[str, object]:
        query = sa.select(step_results.c.key, step_results.c.result)
        rows = await self._connection.execute(query.where(step_results.c.key.in_(keys)))
        return {row.key: row.result for row in rows}

    async def renew(self, key: str) -> object:
        """Finds a result for a pack to build on. It then counts as new, which `clean` spares."""
        query = sa.update(step_results).filter_by(key=key).values(created_at=sa.func.now())
        result: object = await self._connection.scalar(query.returning(step_results.c.result))
        return result

    async def save(self, key: str, step: str, result: Message) -> None:
        """Replaces a result whose files were lost and have been made again."""
        document = result.model_dump(mode="json")
        await self._connection.execute(
            insert(step_results)
            .values(key=key, step=step, result=document)
            .on_conflict_do_update(index_elements=["key"], set_={"result": document})
        )
