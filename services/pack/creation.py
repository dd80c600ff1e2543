"""Stores new packs and batches, and chooses their ids."""

import itertools
from collections.abc import Collection, Iterator, Sequence

from db.database import Database, Transaction
from shopforge.errors import UnusableInputError
from shopforge.files.names import slug
from shopforge.listing.naming import distinct_naming, first_caption
from shopforge.messages.pack.batches import Batch
from shopforge.messages.pack.pack import Pack
from shopforge.messages.skipped import Skipped
from shopforge.remedies import Remedy

# Leaves room in a pack's id for its place in the batch.
MAX_STEM = 50


async def add_pack(database: Database, pack: Pack) -> bool:
    """Stores a pack under the id that the owner chose. Returns False if that id is taken."""
    async with database.transaction() as transaction:
        return await transaction.packs.add(pack)


async def add_under_free_id(database: Database, pack: Pack) -> Pack:
    """Stores a pack under an id made from its theme."""
    async with database.transaction() as transaction:
        return await _add_under_first_free(transaction, pack, slug(pack.brief.theme) or "pack")


async def open_batch(database: Database, chosen_id: str | None, theme: str) -> str:
    """Returns the id of the batch with this theme, which it creates if there is none."""
    async with database.transaction() as transaction:
        await transaction.batches.lock()
        for batch_id in [chosen_id] if chosen_id else _ids_from(slug(theme) or "batch"):
            if (batch := await transaction.batches.find(batch_id)) is None:
                await transaction.batches.add(Batch(id=batch_id, theme=theme))
                return batch_id
            if batch.theme.casefold() == theme.casefold():
                return batch_id
            clash = f"Batch {batch_id} already exists, with the theme {batch.theme!r}."
    raise UnusableInputError(f"{clash} Choose another --id.")


async def add_to_batch(database: Database, batch_id: str, asked: Pack) -> tuple[Pack, bool]:
    """Adds a pack unless the batch has one of this artwork. Returns it, and whether it is new."""
    (original,) = asked.brief.originals
    async with database.transaction() as transaction:
        await transaction.batches.lock()
        if pack_id := await transaction.batches.pack_with(batch_id, original.file.sha256):
            existing = await transaction.packs.get(pack_id)
            if existing.brief.ai_used != asked.brief.ai_used:
                how = Remedy.AS_AI_ART if existing.brief.ai_used else Remedy.AS_HUMAN_ART
                raise UnusableInputError(
                    f"{original.name} is already pack {pack_id}, started "
                    + how()
                    + ". If that was wrong, reject the batch's packs and start another "
                    + Remedy.USE_NEW_ID()
                    + "."
                )
            return existing, False
        pack = await _add_named(transaction, batch_id, asked)
        await transaction.batches.add_pack(batch_id, pack.id, original.file.sha256)
    return pack, True


async def note_skipped(
    database: Database, batch_id: str, skipped: Sequence[Skipped], taken: Collection[str]
) -> None:
    """Adds to the batch's list of skipped files. A name that now has a pack leaves the list."""
    async with database.transaction() as transaction:
        await transaction.batches.lock()
        batch = await transaction.batches.find(batch_id)
        assert batch, "it has been opened"
        earlier = (each for each in batch.skipped if each.name not in taken)
        by_name = {each.name: each for each in (*earlier, *skipped)}
        await transaction.batches.set_skipped(batch_id, [*by_name.values()])


async def _add_named(transaction: Transaction, batch_id: str, asked: Pack) -> Pack:
    brief, others = asked.brief, await transaction.batches.namings(batch_id)
    caption = first_caption(brief, 1)
    naming = distinct_naming(caption.title or caption.credit.artist, brief, others.values())
    is_settled = caption.is_owners or caption.credit.artist or brief.reused
    is_provisional = brief.advised and not (is_settled and caption.title and naming.title)
    naming = naming.but(is_provisional=is_provisional)
    named = asked.but(choices=asked.choices.but(naming=naming))
    stem = f"{batch_id[:MAX_STEM]}-{len(others) + 1:02}"
    return await _add_under_first_free(transaction, named, stem)


async def _add_under_first_free(transaction: Transaction, unnamed: Pack, stem: str) -> Pack:
    ids = _ids_from(stem)
    while not await transaction.packs.add(pack := unnamed.but(id=next(ids))):
        pass
    return pack


def _ids_from(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem}-{number}" for number in itertools.count(2))
