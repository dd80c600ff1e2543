"""Takes rejected packs' files out of the public bucket."""

import asyncio

from db.database import Database, Transaction
from shopforge.messages.pack import PackState
from shopforge.public_bucket import PublicBucket


async def sweep(database: Database, bucket: PublicBucket) -> None:
    """A folder keeps its address, so `retry` fills it again and the kit's link still holds."""
    async with database.snapshot() as reading:
        folders = await reading.downloads.of_rejected_packs()
    for pack_id, folder in folders.items():
        if keys := await asyncio.to_thread(bucket.keys_under, folder):
            # Under the pack's lock, so that a `retry` does not count on files that are going.
            async with database.transaction() as transaction:
                pack = await transaction.packs.get(pack_id, lock=True)
                if pack.state is PackState.REJECTED and not await _may_sell(transaction, pack_id):
                    for key in keys:
                        await asyncio.to_thread(bucket.delete, key)


async def _may_sell(reading: Transaction, pack_id: str) -> bool:
    return bool(
        await reading.reviews.approved(pack_id)
        or await reading.listings.of(pack_id)
        or await reading.restored_packs.includes(pack_id)
    )
