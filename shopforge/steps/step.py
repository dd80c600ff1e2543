"""A step, which gives the same files for the same inputs, and a hash of the code that steps run."""

import hashlib
import platform
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from shopforge.files.store import FileStore
from shopforge.messages.base import Message

Inputs = TypeVar("Inputs", bound=Message)
Result = TypeVar("Result", bound=Message)


@dataclass(frozen=True)
class Step(Generic[Inputs, Result]):
    name: str
    inputs: type[Inputs]
    result: type[Result]
    work: Callable[[Inputs, FileStore], Result]
    # Steps that load images run on a small pool of threads, which limits the worker's memory.
    holds_images: bool = True
    # Does `work` for several inputs that share a part of it. Without it, they run side by side.
    work_together: Callable[[Sequence[Inputs], FileStore], list[Result]] | None = None


@cache
def running_code_digest() -> str:
    """Hashes the running code. Call it at start-up, before an upgrade can replace the files."""
    # This package holds every step, and imports none of the project's other packages.
    return code_digest([Path(__file__).parents[1]], map(Path, sys.path))


def code_digest(packages: Iterable[Path], library_folders: Iterable[Path]) -> str:
    """Hashes every file of the packages, and the version of every installed library."""
    parts = [platform.python_version(), sys.platform, platform.machine()]
    # The folder names contain the versions, and listing them is quicker than reading metadata.
    parts += sorted(each.name for folder in library_folders for each in folder.glob("*.dist-info"))
    for package in packages:
        for path in sorted(package.rglob("*")):
            if path.is_file() and path.parent.name != "__pycache__":
                content = hashlib.sha256(path.read_bytes()).hexdigest()
                parts.append(f"{path.relative_to(package.parent)} {content}")
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()
