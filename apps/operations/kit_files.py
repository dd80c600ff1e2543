"""Hands over a kit's files, one by one or as a ZIP, straight from the file store."""

import io
import zipfile
from collections.abc import Iterable, Iterator

from apps.operations.status import PackStatus
from shopforge.errors import UnusableInputError
from shopforge.messages.base import FileRef
from shopforge.store import FileStore

Entries = Iterable[tuple[str, bytes]]


def kit_files(store: FileStore, status: PackStatus, folder: str = "") -> Entries:
    """Each is read when its turn comes, because a large pack's kit runs to gigabytes."""
    files = [each for each in status.proposal.files if each.name.startswith(folder)]
    # `clean` takes a rejected pack's files, and a download cannot be refused once it has begun.
    if not (files and all(store.has(each.file) for each in files)):
        raise UnusableInputError(f"Pack {status.pack.id} has no such files at present.")
    return ((each.name.removeprefix(folder), store.get(each.file)) for each in files)


def kit_file(status: PackStatus, name: str) -> FileRef:
    if found := next((each for each in status.proposal.files if each.name == name), None):
        return found.file
    raise UnusableInputError(f"The kit of {status.pack.id} has no such file at present.")


def zipped(folder: str, entries: Entries) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, data in entries:
            archive.writestr(f"{folder}/{name}", data)
            yield pipe.drained()
    yield pipe.drained()


def names_in_zip(store: FileStore, file: FileRef) -> list[str]:
    try:
        return zipfile.ZipFile(io.BytesIO(store.get(file))).namelist()
    except zipfile.BadZipFile:
        raise UnusableInputError("That file is not a ZIP.") from None


class _Pipe:
    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: bytes, /) -> int:
        self._chunks.append(data)
        return len(data)

    def drained(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)

    def flush(self) -> None:
        """`zipfile` calls this, and nothing is buffered."""

    def close(self) -> None:
        """Likewise."""
