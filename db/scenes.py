import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from db.repository import Repository
from db.tables import scenes
from shopforge.messages.scenes import LibraryScene, OwnScene


class Scenes(Repository):
    """The shop's scene library."""

    async def add(self, scene: OwnScene) -> None:
        row = {"name": scene.name, "scene": scene.model_dump(mode="json")}
        await self._connection.execute(insert(scenes).values(row).on_conflict_do_nothing())

    async def replace(self, scene: LibraryScene) -> None:
        named = sa.update(scenes).where(scenes.c.name == scene.name)
        await self._connection.execute(named.values(scene=scene.model_dump(mode="json")))

    async def all(self) -> tuple[OwnScene, ...]:
        """Those that a pack may use."""
        return tuple(OwnScene(**dict(each)) for each in await self.with_guesses() if each.sure)

    async def with_guesses(self) -> tuple[LibraryScene, ...]:
        query = sa.select(scenes.c.scene).order_by(scenes.c.created_at, scenes.c.name)
        return tuple(map(LibraryScene.model_validate, await self._connection.scalars(query)))

    async def remove(self, name: str) -> bool:
        removed = sa.delete(scenes).where(scenes.c.name == name).returning(scenes.c.name)
        return await self._connection.scalar(removed) is not None
