import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from db.repository import Repository
from db.tables_etsy import listings
from shopforge.errors import UnusableInputError


class Listings(Repository):
    """Which Etsy listing each pack became, as a draft of ours or by the owner's hand."""

    async def link(self, pack_id: str, listing_id: int) -> None:
        other = await self._connection.scalar(
            sa.select(listings.c.pack_id).where(listings.c.listing_id == listing_id)
        )
        if other not in (None, pack_id):
            raise UnusableInputError(
                f"Listing {listing_id} belongs to pack {other}. Check the listing's address."
            )
        await self._connection.execute(
            insert(listings)
            .values(pack_id=pack_id, listing_id=listing_id)
            .on_conflict_do_update(index_elements=["pack_id"], set_={"listing_id": listing_id})
        )

    async def unlink(self, pack_id: str) -> None:
        await self._connection.execute(sa.delete(listings).where(listings.c.pack_id == pack_id))

    async def of(self, pack_id: str) -> int | None:
        query = sa.select(listings.c.listing_id).where(listings.c.pack_id == pack_id)
        listing_id: int | None = await self._connection.scalar(query)
        return listing_id

    async def by_pack(self) -> dict[str, int]:
        rows = await self._connection.execute(sa.select(listings).order_by(listings.c.created_at))
        return {row.pack_id: row.listing_id for row in rows}
