"""What every repository shares."""

import zlib

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection


class Repository:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def _take_lock(self, name: str) -> None:
        """Waits for a lock that every process shares, and holds it until the transaction ends."""
        key = zlib.crc32(f"shopforge.{name}".encode())
        await self._connection.execute(
            sa.select(sa.func.pg_advisory_xact_lock(sa.literal(key, sa.BigInteger)))
        )
