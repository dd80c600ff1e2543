from sqlalchemy.dialects.postgresql import insert

from db.repository import Repository
from db.tables import episodes
from shopforge.messages.episodes import Episode


class Episodes(Repository):
    async def add(self, *happened: Episode) -> None:
        if happened:
            await self._connection.execute(
                insert(episodes).on_conflict_do_nothing(),
                [episode.model_dump(mode="json") for episode in happened],
            )
