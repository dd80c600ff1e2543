"""Brings the database up to this version's schema."""

from pathlib import Path

import sqlalchemy as sa

from db.repository import Repository
from shopforge.errors import ShopForgeError

MIGRATIONS = Path(__file__).with_name("migrations")


class Schema(Repository):
    async def migrate(self, to: str | None = None) -> None:
        # A migration's file name starts with its revision, so the usual case needs no Alembic.
        known = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/*.py"))
        await self._take_lock("schema")
        current, wanted = await self.revision(), to or known[-1]
        if unknown := {current or wanted, wanted} - set(known):
            raise ShopForgeError(
                f"The database has schema {min(unknown)}, which a newer ShopForge made. "
                "Upgrade this one."
            )
        if current != wanted:
            await self._connection.run_sync(_upgrade, wanted)

    async def revision(self) -> str | None:
        if not await self._connection.scalar(sa.text("SELECT to_regclass('alembic_version')")):
            return None
        revision: str | None = await self._connection.scalar(
            sa.text("SELECT version_num FROM alembic_version")
        )
        return revision


def _upgrade(connection: sa.Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
