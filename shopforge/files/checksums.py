"""Identifies files by their hash: checks one on disk, and searches for copies of lost ones.

A check usually does not read the file. Once a file has been read and verified, it is stamped: the
microseconds of its modification time are set to a number taken from its hash. Any write removes
the stamp. Only a failing disk can change the bytes and keep it, and a thorough check catches that.
"""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from shopforge.messages.base import FileRef

NANOSECONDS = 10**9


def ref_of(data: bytes) -> FileRef:
    return FileRef(sha256=hashlib.sha256(data).hexdigest(), size=len(data))


def identify(path: Path) -> FileRef:
    with path.open("rb") as opened:
        return FileRef(sha256=hashlib.file_digest(opened, "sha256").hexdigest(), size=opened.tell())


def matches(path: Path, file: FileRef, *, thorough: bool = False) -> bool:
    try:
        before = path.stat()
        if before.st_size != file.size:
            return False
        is_stamped = before.st_mtime_ns % NANOSECONDS == _stamp_of(file)
        if is_stamped and not thorough:
            return True
        if identify(path) != file:
            return False
        if not is_stamped and path.stat().st_mtime_ns == before.st_mtime_ns:
            stamp(path, file)
    except OSError:
        # Missing, or on a part of the disk that cannot be read.
        return False
    return True


def stamp(path: Path, file: FileRef) -> None:
    """Marks a file as verified. On a disk with coarse times, every check reads the file."""
    _set_nanoseconds(path, _stamp_of(file))


def remove_stamp(path: Path) -> None:
    _set_nanoseconds(path, 0)


def _set_nanoseconds(path: Path, nanoseconds: int) -> None:
    with suppress(OSError):
        found = path.stat()
        seconds = found.st_mtime_ns - found.st_mtime_ns % NANOSECONDS
        os.utime(path, ns=(found.st_atime_ns, seconds + nanoseconds))


def _stamp_of(file: FileRef) -> int:
    # Never 0, which is what a disk with coarse times gives every file.
    return (int(file.sha256[:8], 16) % 999_999 + 1) * 1000


# A file's size, and a function that reads it.
Candidate = tuple[int, Callable[[], bytes]]


def copies_among(candidates: Iterable[Candidate], wanted: Collection[FileRef]) -> Iterator[bytes]:
    """Yields the bytes of each wanted file that is found. Other sizes are not read."""
    left, sizes = set(wanted), {file.size for file in wanted}
    for size, read in candidates:
        if size not in sizes:
            continue
        try:
            data = read()
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
            # Whatever damaged the lost file may have damaged this one too.
            continue
        if (file := ref_of(data)) in left:
            left.remove(file)
            yield data
            if not left:
                return


def candidates_in(places: Iterable[Path], *, in_zips: bool = False) -> Iterator[Candidate]:
    """Every file that is one of the places or lies under one."""
    for path in _files_under(places):
        with suppress(OSError, zipfile.BadZipFile):
            yield path.stat().st_size, path.read_bytes
            if in_zips and path.suffix.lower() == ".zip":
                with zipfile.ZipFile(path) as archive:
                    for member in archive.infolist():
                        yield member.file_size, partial(archive.read, member)


def _files_under(places: Iterable[Path]) -> Iterator[Path]:
    for place in places:
        below = (Path(folder, name) for folder, _, names in os.walk(place) for name in names)
        yield from filter(Path.is_file, (place, *below))
