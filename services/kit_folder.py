"""Writes a kit's folder from its manifest. Any machine with the file store can do it."""

import json
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path

from filelock import AsyncFileLock

from shopforge.disk import DiskFullError, is_for_lack_of_room, require_room
from shopforge.errors import ShopForgeError
from shopforge.home import Home
from shopforge.messages.base import NamedFile
from shopforge.store import FileStore

UNFINISHED = ""

Manifest = tuple[NamedFile, ...]


class KitFolder:
    """Touches only the files that it wrote, and of those only the ones that have changed."""

    def __init__(self, home: Home, pack_id: str) -> None:
        self._home = home
        self.path = home.kits / pack_id
        # Outside the folder, so that it holds the listing and nothing else.
        self._record = home.kit_records / f"{pack_id}.json"

    def lock(self) -> AbstractAsyncContextManager[object]:
        return AsyncFileLock(self._record.with_suffix(".lock"))

    def write(self, manifest: Manifest, store: FileStore) -> None:
        try:
            self._write(manifest, store)
        except OSError as error:
            if is_for_lack_of_room(error):
                raise DiskFullError(self._home.root, 0) from error
            raise ShopForgeError(f"Cannot write {self.path}: {error.strerror}.") from error

    def weight(self) -> int:
        paths = filter(Path.exists, (self.path / name for name in self._written()))
        return sum({found.st_ino: found.st_size for found in map(Path.stat, paths)}.values())

    def remove(self) -> None:
        """The owner's own files in it stay."""
        for name in self._written():
            self._remove(self.path / name)
        self._record.unlink(missing_ok=True)
        with suppress(OSError):
            self.path.rmdir()

    def _write(self, manifest: Manifest, store: FileStore) -> None:
        written, wanted = self._written(), _hashes(manifest)
        due = [
            entry
            for entry in manifest
            if written.get(entry.name) != entry.file.sha256 or not (self.path / entry.name).exists()
        ]
        if not due and written == wanted:
            return
        require_room(self._home.root, sum(file.size for file in {entry.file for entry in due}))
        # Recorded first, so that after a crash no file of ours is taken for the owner's.
        self._save(written | {entry.name: UNFINISHED for entry in due})
        for name in written.keys() - wanted.keys():
            self._remove(self.path / name)
        copies: dict[str, Path] = {}
        for entry in due:
            path = self.path / entry.name
            if twin := copies.get(entry.file.sha256):
                # The folder to share repeats every print, and should not double the kit's weight.
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)
                path.hardlink_to(twin)
            else:
                self._replace(path, store.get(entry.file))
                copies[entry.file.sha256] = path
        self._save(wanted)

    def _written(self) -> dict[str, str]:
        try:
            written: dict[str, str] = json.loads(self._record.read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return written

    def _save(self, written: dict[str, str]) -> None:
        self._replace(self._record, json.dumps(written).encode())

    def _remove(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        # An artwork's folder goes with its last print.
        with suppress(OSError):
            for folder in path.relative_to(self.path).parents[:-1]:
                (self.path / folder).rmdir()

    @staticmethod
    def _replace(path: Path, data: bytes) -> None:
        """Not `write_whole`, whose hidden file would stay in the kit after a crash."""
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.partial")
        partial.write_bytes(data)
        partial.replace(path)


def _hashes(manifest: Manifest) -> dict[str, str]:
    return {entry.name: entry.file.sha256 for entry in manifest}
