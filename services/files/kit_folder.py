"""Writes a kit's folder from its manifest. Any machine with the file store can do it."""

import json
import shutil
from contextlib import AbstractAsyncContextManager, suppress
from itertools import count
from pathlib import Path

from filelock import AsyncFileLock

from shopforge.errors import ShopForgeError
from shopforge.files import checksums
from shopforge.files.disk import DiskFullError, is_disk_full, require_room, try_link
from shopforge.files.store import FileStore, LostFileError
from shopforge.home import Home
from shopforge.messages.base import FileRef, NamedFile

Manifest = tuple[NamedFile, ...]
# How the heaviest files' names start. All of them can be made again.
HEAVY_FILES = ("prints/", "share/", "files/", "video.mp4")


class KitFolder:
    """Keeps the folder the same as the manifest, and never destroys the last copy of anything.

    Files that the owner added stay. A file that was changed, by the owner or by accident, is moved
    to `set_aside` before the right one is written.

    The heavy files are hard links to the store's. Changing one in place damages the stored file,
    which is then made again. Masters, photos and texts are true copies.
    """

    def __init__(self, home: Home, pack_id: str) -> None:
        self._home = home
        self.path = home.kits / pack_id
        # Both outside the folder, so that it holds the listing and nothing else.
        self.set_aside = home.set_aside / pack_id
        self._record = home.kit_records / f"{pack_id}.json"

    def lock(self) -> AbstractAsyncContextManager[object]:
        return AsyncFileLock(self._record.with_suffix(".lock"))

    def write(self, manifest: Manifest, store: FileStore, *, thorough: bool = False) -> None:
        """Writes the kit. If the store has lost a file, writes the rest and then raises."""
        try:
            self._write(manifest, store, thorough)
        except OSError as error:
            if is_disk_full(error):
                raise DiskFullError(self._home.root, 0) from error
            raise ShopForgeError(f"Cannot write {self.path}: {error.strerror}.") from error

    def has_set_aside(self) -> bool:
        return any(map(Path.is_file, self.set_aside.rglob("[!.]*")))

    def weight(self, store: FileStore) -> int:
        """The bytes that the kit takes on top of the store's."""
        sizes = {}
        for name, sha256 in self._written().items():
            with suppress(OSError):
                found = (self.path / name).stat()
                if not store.is_linked(
                    FileRef(sha256=sha256, size=found.st_size), self.path / name
                ):
                    sizes[found.st_ino] = found.st_size
        return sum(sizes.values())

    def remove(self, store: FileStore) -> None:
        """Deletes the kit's files, and leaves any that the owner added."""
        inside = self._home.kits.resolve() / self.path.name
        for name, sha256 in self._written().items():
            # A link may lead to a folder that the owner has moved, and shares with buyers.
            if (self.path / name).parent.resolve().is_relative_to(inside):
                self._vacate(name, sha256, store)
        self._record.unlink(missing_ok=True)
        with suppress(OSError):
            self.path.rmdir()

    def _write(self, manifest: Manifest, store: FileStore, thorough: bool) -> None:
        written, wanted = self._written(), {entry.name: entry.file.sha256 for entry in manifest}
        due = {
            entry.name: entry.file
            for entry in manifest
            if not checksums.matches(self.path / entry.name, entry.file, thorough=thorough)
        }
        if not due and written == wanted:
            return
        require_room(self._home.root, sum(file.size for file in set(due.values())))
        for name in due.keys() | (written.keys() - wanted.keys()):
            self._vacate(name, written.get(name), store, thorough=thorough)
        # Recorded first, so that after a crash no file of ours is taken for the owner's.
        self._save(wanted)
        copies: dict[FileRef, Path] = {}
        lost: LostFileError | None = None
        for name, file in due.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if name.startswith(HEAVY_FILES) and store.link(file, path, thorough=thorough):
                continue
            # The folder to share repeats every print, even where the store is on another disk.
            if file in copies and try_link(copies[file], path):
                continue
            try:
                self._replace(path, store.get(file))
            except LostFileError as error:
                lost = error
            else:
                checksums.stamp(path, file)
                copies[file] = path
        if lost:
            raise lost

    def _vacate(
        self, name: str, written_sha256: str | None, store: FileStore, *, thorough: bool = False
    ) -> None:
        """Takes a file out of the kit, once its bytes are safe elsewhere."""
        path = self.path / name
        if path.exists():
            size = path.stat().st_size
            file = FileRef(sha256=written_sha256, size=size) if written_sha256 else None
            # The store keeps a linked file's bytes whatever they are, so those need no reading.
            is_linked = file is not None and store.is_linked(file, path)
            if file and checksums.matches(path, file, thorough=thorough or not is_linked):
                if not (is_linked or store.has(file, thorough=True)):
                    store.put_original(path.read_bytes())
                path.unlink()
            else:
                self._move_aside(name)
        # An artwork's folder goes with its last print.
        with suppress(OSError):
            for folder in Path(name).parents[:-1]:
                (self.path / folder).rmdir()

    def _move_aside(self, name: str) -> None:
        first = self.set_aside / name
        places = (first.with_stem(f"{first.stem} {n}") if n > 1 else first for n in count(1))
        first.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(self.path / name, next(place for place in places if not place.exists()))

    def _written(self) -> dict[str, str]:
        try:
            written: dict[str, str] = json.loads(self._record.read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return written

    def _save(self, written: dict[str, str]) -> None:
        self._replace(self._record, json.dumps(written).encode())

    @staticmethod
    def _replace(path: Path, data: bytes) -> None:
        """Writes a file atomically.

        This does not use `write_atomically`, whose hidden file would stay in the kit after a crash.
        """
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.partial")
        partial.write_bytes(data)
        partial.replace(path)
