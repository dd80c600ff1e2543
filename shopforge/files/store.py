"""Stores files by content hash, in the home, a shared folder or an S3-compatible bucket.

Damaged bytes are never returned. A missing or damaged file is restored from any copy in the shop's
home, such as the one in a kit. In a folder, a file that a stored ZIP holds may be read from there.
"""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

from shopforge.environment import Environment
from shopforge.errors import OutageError, ShopForgeError, UnusableInputError
from shopforge.files import checksums, disk
from shopforge.files.checksums import Candidate, candidates_in, copies_among
from shopforge.files.s3 import open_bucket
from shopforge.files.zip_entries import ZipEntry, entries_of
from shopforge.home import Home
from shopforge.messages.base import FileRef
from shopforge.remedies import Remedy

_KEY = re.compile("[0-9a-f]{2}/([0-9a-f]{64})")
CHECKS_AT_ONCE = 8
# For more files than this, it is quicker to list a bucket than to ask it about each.
MOST_LOOKUPS = 1000


class LostFileError(ShopForgeError):
    def __init__(self, file: FileRef) -> None:
        super().__init__(
            "A stored file is missing or damaged. "
            + Remedy.REPAIR()
            + " makes it again, or says which it is."
        )
        self.file = file


class FileStore:
    def __init__(self, place: Path | S3Store, home: Home) -> None:
        self._place = place
        self._folder = place if isinstance(place, Path) else None
        # Where copies of lost files are looked for.
        self.home = home

    @classmethod
    def open(cls, home: Home, environment: Environment) -> Self:
        address = environment.shopforge_files_url or str(home.files)
        try:
            if address.startswith("s3://"):
                return cls(open_bucket(address, environment), home)
            folder = Path(
                unquote(urlsplit(address).path) if address.startswith("file://") else address
            )
            if folder.is_absolute():
                _create_once(folder, home)
                return cls(folder, home)
        except (BaseError, OSError, ValueError) as error:
            raise UnusableInputError(f"Cannot open the file store: {_first_line(error)}") from error
        raise UnusableInputError("SHOPFORGE_FILES_URL must be s3://BUCKET/PREFIX or a full path.")

    @property
    def is_bucket(self) -> bool:
        return self._folder is None

    def is_inside(self, home: Home) -> bool:
        return self._folder == home.files

    def require_room(self, size: int = 0, reserve: int = disk.RESERVE_BYTES) -> None:
        if self._folder:
            self._require_folder()
            with _as_outage():
                disk.require_room(self._folder, size, reserve)

    def require_writable(self) -> None:
        """Raises `OutageError` unless a file could be stored now."""
        self.require_room()
        with _as_outage():
            self._backend.put("writable", b"ShopForge can write here.", use_multipart=False)

    def put(self, data: bytes, reserve: int = disk.RESERVE_BYTES) -> FileRef:
        file = checksums.ref_of(data)
        if not self._has_own_copy(file):
            self._write(file, data, reserve)
        return file

    def put_in_place_of(self, data: bytes, parts: Collection[FileRef]) -> FileRef:
        """Stores a ZIP. Those of the parts that it holds are then read from it, and take no room.

        They are lost with it, so they must be files that can be made again.
        """
        file = self.put(data)
        for part in self.note_entries(file, data).intersection(parts):
            with _as_outage(), suppress(FileNotFoundError):
                self._backend.delete(_key(part))
        return file

    def note_entries(self, file: FileRef, data: bytes) -> set[FileRef]:
        """If a stored file is a ZIP, notes where each entry lies. Returns the entries."""
        if self._folder is None:
            return set()
        entries = list(entries_of(file, data))
        with _as_outage():
            for entry in entries:
                note = entry.model_dump_json().encode()
                self._backend.put(_note_key(entry.file), note, use_multipart=False)
        return {entry.file for entry in entries}

    def put_original(self, data: bytes) -> FileRef:
        """Stores bytes that cannot be made again, and flushes them to disk before returning."""
        file = checksums.ref_of(data)
        if not self._has_own_copy(file, thorough=True):
            self._write(file, data, disk.LAST_RESERVE_BYTES)
        if self._folder:
            with _as_outage(), (self._folder / _key(file)).open("rb") as stored:
                disk.flush_to_disk(stored.fileno())
        return file

    def has(self, file: FileRef, *, thorough: bool = False) -> bool:
        """Whether the file is stored and intact. Only a thorough check always reads all of it."""
        if self._has_own_copy(file, thorough=thorough):
            return True
        if thorough:
            return self._read_in_zip(file) is not None
        entry = self._zip_entry(file)
        return entry is not None and self._has_own_copy(entry.archive)

    def link(self, file: FileRef, path: Path, *, thorough: bool = False) -> bool:
        """Makes `path` a hard link to the file, and says whether it could.

        A change at `path` then damages the stored file, so that must be one that can be made again.
        """
        if self._folder is None or not self._has_own_copy(file, thorough=thorough):
            return False
        return disk.try_link(self._folder / _key(file), path)

    def is_linked(self, file: FileRef, path: Path) -> bool:
        with suppress(OSError):
            return self._folder is not None and path.samefile(self._folder / _key(file))
        return False

    def lacking(self, files: Collection[FileRef], *, thorough: bool = False) -> set[FileRef]:
        """Returns those of the files that are missing or damaged."""
        if self.is_bucket and not thorough and len(files) > MOST_LOOKUPS:
            return set(files) - set(self.contents())
        if not (self.is_bucket or thorough):
            # A look at a file's stamp takes less time than handing it to a thread.
            return {file for file in files if not self.has(file)}
        with ThreadPoolExecutor(CHECKS_AT_ONCE) as threads:
            intact = threads.map(lambda file: self.has(file, thorough=thorough), files)
            return {file for file, is_intact in zip(files, intact, strict=True) if not is_intact}

    def get(self, file: FileRef) -> bytes:
        data = self._read(file)
        if data is None:
            data = self._read_in_zip(file)
        if data is None and self.recover([file]):
            data = self._read(file)
        if data is None:
            raise LostFileError(file)
        return data

    def get_start(self, file: FileRef, length: int) -> bytes:
        if not self._has_own_copy(file):
            return self.get(file)[:length]
        with _as_outage():
            end = min(length, file.size)
            return self._backend.get_range(_key(file), start=0, end=end).to_bytes()

    def recover(
        self, lost: Collection[FileRef], candidates: Iterable[Candidate] | None = None
    ) -> set[FileRef]:
        """Restores each file that has a copy, by default in the home. Returns those restored."""
        if not lost:
            return set()
        candidates = candidates_in(self._places_to_search()) if candidates is None else candidates
        return set(map(self.put_original, copies_among(candidates, lost)))

    def contents(self) -> list[FileRef]:
        self._require_folder()
        with _as_outage():
            listed = (each for batch in self._backend.list() for each in batch)
            named = ((_KEY.fullmatch(each["path"]), each["size"]) for each in listed)
            return [FileRef(sha256=key[1], size=size) for key, size in named if key]

    def delete(self, file: FileRef) -> None:
        for key in (_key(file), _note_key(file)) if self._folder else (_key(file),):
            with _as_outage(), suppress(FileNotFoundError):
                self._backend.delete(key)

    def _has_own_copy(self, file: FileRef, *, thorough: bool = False) -> bool:
        if self._folder is None:
            return self._read(file) is not None if thorough else self._size_of(file) == file.size
        path = self._folder / _key(file)
        if not path.exists():
            self._require_folder()
            return False
        if checksums.matches(path, file, thorough=thorough):
            return True
        if thorough:
            self._set_aside(file)
        return False

    def _zip_entry(self, file: FileRef) -> ZipEntry | None:
        entry = ZipEntry.noted_in(self._folder / _note_key(file)) if self._folder else None
        return entry if entry and entry.file == file else None

    def _read_in_zip(self, file: FileRef) -> bytes | None:
        if not (self._folder and (entry := self._zip_entry(file))):
            return None
        data = entry.read_from(self._folder / _key(entry.archive))
        if data is None:
            # So that a quick check does not take the file for stored.
            with _as_outage():
                (self._folder / _note_key(file)).unlink(missing_ok=True)
        return data

    def _write(self, file: FileRef, data: bytes, reserve: int) -> None:
        self.require_room(file.size, reserve)
        with _as_outage():
            self._backend.put(_key(file), data, use_multipart=False)
        if self._folder:
            checksums.stamp(self._folder / _key(file), file)

    def _read(self, file: FileRef) -> bytes | None:
        """Returns the file's bytes, or None if it is missing or damaged."""
        with _as_outage():
            try:
                data = self._backend.get(_key(file)).bytes().to_bytes()
            except FileNotFoundError:
                self._require_folder()
                return None
        if hashlib.sha256(data).hexdigest() == file.sha256:
            return data
        self._set_aside(file)
        return None

    def _size_of(self, file: FileRef) -> int | None:
        with _as_outage():
            try:
                return self._backend.head(_key(file))["size"]
            except FileNotFoundError:
                return None

    def _set_aside(self, file: FileRef) -> None:
        """Moves a damaged file away, so that a quick check does not mistake it for a good one."""
        if self._folder:
            # A kit may hold a hard link to it.
            checksums.remove_stamp(self._folder / _key(file))
        with _as_outage(), suppress(FileNotFoundError):
            self._backend.rename(_key(file), f"damaged/{file.sha256}")

    def _places_to_search(self) -> list[Path]:
        """Where to look for copies. Includes the store, where a sync tool may rename files."""
        home = self.home
        in_home = set(home.root.glob("*")) - {home.kits, home.stack, home.logs}
        return [home.kits, *sorted(in_home | {self._folder or home.files})]

    def _require_folder(self) -> None:
        """Raises `OutageError` if the folder is gone. An unplugged drive has not lost its files."""
        if self._folder == self.home.files:
            with suppress(OSError):
                self.home.files.mkdir(exist_ok=True)
        if self._folder and not self._folder.is_dir():
            raise OutageError(
                f"The file store cannot be used: {self._folder} is not there. Connect its drive. "
                "If it is gone for good, make an empty folder there and run "
                + Remedy.REPAIR()
                + "."
            )

    @cached_property
    def _backend(self) -> LocalStore | S3Store:
        self._require_folder()
        return LocalStore(self._place) if isinstance(self._place, Path) else self._place


def _create_once(folder: Path, home: Home) -> None:
    """Creates the folder on first use only, or an unplugged drive would get a new, empty store."""
    note = home.kit_records / "file-store.txt"
    if not (note.exists() and note.read_bytes() == bytes(folder)):
        folder.mkdir(parents=True, exist_ok=True)
        disk.write_atomically(note, bytes(folder))


def _key(file: FileRef) -> str:
    return f"{file.sha256[:2]}/{file.sha256}"


def _note_key(file: FileRef) -> str:
    return f"in-zips/{_key(file)}.json"


@contextmanager
def _as_outage() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        raise OutageError(f"The file store cannot be used: {_first_line(error)}") from error


def _first_line(error: Exception) -> str:
    # obstore follows its message with pages of debugging detail.
    return str(error).partition("\n")[0]
