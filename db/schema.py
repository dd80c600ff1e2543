"""Brings the database up to this version's schema."""

from pathlib import Path

import sqlalchemy as sa

from db.repository import Repository
from shopforge.errors import ShopForgeError

MIGRATIONS = Path(__file__).with_name("migrations")


class Schema(Repository):
    async def migrate(self) -> None:
        # A migration's file name starts with its revision, so the usual case needs no Alembic.
        known = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/*.py"))
        await self._take_lock("schema")
        current = await self._revision()
        if current == known[-1]:
            return
        if current is not None and current not in known:
            raise ShopForgeError(
                f"The database has schema {current}, which a newer ShopForge made. "
                "Upgrade this one."
            )
        await self._connection.run_sync(_upgrade)

    async def _revision(self) -> str | None:
        if not await self._connection.scalar(sa.text("SELECT to_regclass('alembic_version')")):
            return None
        revision: str | None = await self._connection.scalar(
            sa.text("SELECT version_num FROM alembic_version")
        )
        return revision


def _upgrade(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
