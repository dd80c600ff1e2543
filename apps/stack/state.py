"""The two files through which commands and the supervisor talk."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from shopforge.home import Home

STATE_FILE = "state.json"
REQUEST_FILE = "request.json"


@dataclass(frozen=True)
class Request:
    """A command asks for running servers, and for a worker on the command's own code and keys."""

    id: str
    python: str
    code: list[str]
    libraries: str
    keys_digest: str
    environment: dict[str, str] = field(repr=False)

    def send(self, home: Home) -> None:
        _write(home.stack / REQUEST_FILE, asdict(self))

    @classmethod
    def take(cls, home: Home) -> Self | None:
        """Removes the file too, since the environment in it may hold keys."""
        taken = home.stack / "request.taken"
        try:
            (home.stack / REQUEST_FILE).replace(taken)
            text = taken.read_text()
            taken.unlink()
            return cls(**json.loads(text))
        except (OSError, ValueError, TypeError):
            return None


@dataclass(frozen=True)
class ChildState:
    pid: int | None
    ready: bool
    keeps_dying: bool
    is_wanted: bool = True


@dataclass(frozen=True)
class State:
    """What the supervisor last reported. It outlives a crash, so verify each id before use."""

    supervisor: int
    version: str
    ports: dict[str, int]
    children: dict[str, ChildState]
    # The last request acted on, and the fingerprint of what the worker runs.
    request_id: str | None
    fingerprint: str | None

    def write(self, home: Home) -> None:
        _write(home.stack / STATE_FILE, asdict(self))

    @classmethod
    def read(cls, home: Home) -> Self | None:
        try:
            saved = json.loads((home.stack / STATE_FILE).read_text())
            children = {name: ChildState(**child) for name, child in saved["children"].items()}
            return cls(**{**saved, "children": children})
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            return None


def _write(path: Path, value: object) -> None:
    draft = path.with_suffix(".new")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        json.dump(value, file, indent=2)
    draft.replace(path)
