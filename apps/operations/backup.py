"""Copies a running shop into one file.

Temporal comes first, then Postgres, then the files. Each names only what the next one already
holds, so whatever happens meanwhile, nothing in the copy leads nowhere.
"""

import asyncio
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from apps.operations.shop import Say, Shop
from apps.stack.install import TEMPORAL_CLI_VERSION
from apps.stack.login import TOKEN_FILE
from apps.stack.temporal import DATABASE_FILE
from shopforge import backup_file
from shopforge.backup_file import FILES, HOME, MANIFEST, POSTGRES, TEMPORAL, Manifest
from shopforge.errors import UnusableInputError
from shopforge.home import Home
from shopforge.store import FileStore, LostFileError


async def back_up(shop: Shop, path: Path, say: Say) -> Manifest:
    if path.resolve().is_relative_to(shop.home.root.resolve()):
        raise UnusableInputError("A backup in the shop's own folder would be lost with it.")
    is_local = bool(shop.endpoints.pids)
    with backup_file.writing(path) as archive, TemporaryDirectory(dir=path.parent) as scratch:
        async with shop.database.snapshot() as reading:
            began = await reading.packs.now()
        if is_local:
            copy = Path(scratch, DATABASE_FILE)
            await asyncio.to_thread(_copy_temporal, shop.home, copy)
            archive.write(copy, f"{TEMPORAL}/{DATABASE_FILE}")
        async with shop.database.snapshot() as reading:
            manifest = Manifest(
                made_at=began,
                schema_revision=await reading.schema.revision() or "",
                temporal_version=TEMPORAL_CLI_VERSION if is_local else None,
                packs=len(await reading.packs.states()),
                outrun=tuple(await reading.dump.packs_changed_since(began)),
            )
            await reading.dump.write(Path(scratch))
        for table in sorted(Path(scratch).glob("*.tsv")):
            archive.write(table, f"{POSTGRES}/{table.name}")
        await asyncio.to_thread(_add_stored_files, archive, shop.store, say)
        for own in _owners_files(shop.home):
            archive.write(own, f"{HOME}/{own.relative_to(shop.home.root)}")
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


def _copy_temporal(home: Home, copy: Path) -> None:
    with (
        closing(sqlite3.connect(home.stack / DATABASE_FILE)) as live,
        closing(sqlite3.connect(copy)) as target,
    ):
        live.backup(target)


def _add_stored_files(archive: zipfile.ZipFile, store: FileStore, say: Say) -> None:
    files = store.contents()
    say(f"Copying {len(files)} files, {sum(file.size for file in files) / 10**6:.0f} MB.")
    for file in files:
        try:
            # Pictures do not shrink.
            archive.writestr(f"{FILES}/{file.sha256}", store.get(file), zipfile.ZIP_STORED)
        except LostFileError as error:
            say(f"{error} The backup goes on without it.")


def _owners_files(home: Home) -> Iterator[Path]:
    """Settings, keys, and the fonts or models that they may name."""
    for entry in sorted(set(home.root.iterdir()) - {*home.generated, home.root / TOKEN_FILE}):
        yield from filter(Path.is_file, (entry, *entry.rglob("*")))
