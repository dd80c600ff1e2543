"""Frees files that a pack can build again."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from db.database import Database, Transaction
from services.files.kit_folder import HEAVY_FILES, KitFolder
from shopforge.files.store import FileStore
from shopforge.home import Home
from shopforge.messages.base import FileRef
from shopforge.messages.pack.pack import PackState
from shopforge.pack.steps.art import DRAW, INSPECT
from shopforge.pack.steps.delivery import BUNDLE, HOST
from shopforge.pack.steps.photos import FILM, PHOTOGRAPH
from shopforge.pack.steps.prints import PRINT, UPSCALE
from shopforge.steps.step import running_code_digest

# Only what these steps made is ever deleted. They cost nothing, and give the same bytes again.
REBUILT_BY = [step.name for step in (PRINT, HOST, BUNDLE, PHOTOGRAPH, FILM)]
MASTERS_IN = [step.name for step in (DRAW, INSPECT, UPSCALE)]


@dataclass(frozen=True)
class Cleaned:
    files: int
    bytes: int
    # The rejected packs whose kit folders go.
    kits: list[str]


async def clean(home: Home, database: Database, store: FileStore, *, dry_run: bool) -> Cleaned:
    stored = await asyncio.to_thread(store.contents)
    async with database.snapshot() as reading:
        spare = await spare_hashes(reading)
        rejected = [
            pack_id
            for pack_id, state in (await reading.packs.states()).items()
            if state is PackState.REJECTED and not await reading.reviews.approved(pack_id)
        ]
    files = [file for file in stored if file.sha256 in spare]
    folders = {name: each for name in rejected if (each := KitFolder(home, name)).weight(store)}
    freed = sum(file.size for file in files) + sum(each.weight(store) for each in folders.values())
    if not dry_run:
        # The kits go first: each puts back in the store any file of which it has the last copy.
        for folder in folders.values():
            async with folder.lock():
                await asyncio.to_thread(folder.remove, store)
        await asyncio.to_thread(_delete, store, files)
    return Cleaned(len(files), freed, list(folders))


async def spare_hashes(reading: Transaction) -> set[str]:
    """The files that can be built again, and that no kit, open review or other row needs."""
    uses = reading.file_uses
    spare = await uses.made_by(REBUILT_BY) - await uses.made_by(MASTERS_IN)
    needed = await uses.in_reviews_that_count() | await uses.in_other_tables()
    # Without one of its previews, the next edit would make all of an artwork's prints again.
    spare -= needed | await reading.steps.made_beside(spare & needed, [PRINT.name])
    if since := await uses.working_since():
        spare -= await uses.made_by(REBUILT_BY, since)
    return spare


async def rebuilt_exactly(reading: Transaction) -> set[str]:
    """The kits' heavy files that the running code made, and so would make again byte for byte."""
    latest, approved = (
        await reading.reviews.latest_by_pack(),
        await reading.reviews.approved_by_pack(),
    )
    entries = (
        entry for each in (*latest.values(), *approved.values()) for entry in each.proposal.files
    )
    heavy = {entry.file.sha256 for entry in entries if entry.name.startswith(HEAVY_FILES)}
    return heavy & await reading.steps.made_under(running_code_digest(), REBUILT_BY)


async def free_superseded(database: Database, store: FileStore, pack_id: str) -> None:
    """Deletes the files that only the pack's earlier revisions had in their kits."""
    async with database.snapshot() as reading:
        earlier = await reading.reviews.superseded_files(pack_id)
        rebuildable = await reading.steps.made_for(pack_id, REBUILT_BY)
        in_use = await reading.deletions.files_in_use_by(pack_id)
    files = {file for file in earlier - in_use if file.sha256 in rebuildable}
    files -= await asyncio.to_thread(store.lacking, files)
    if not files:
        return
    async with database.transaction() as transaction:
        # During a backup they wait for the next revision, or for `clean`.
        if await transaction.file_uses.claim():
            files -= await transaction.deletions.named_elsewhere(files, pack_id)
            await asyncio.to_thread(_delete, store, files)


def _delete(store: FileStore, files: Iterable[FileRef]) -> None:
    for file in files:
        store.delete(file)
