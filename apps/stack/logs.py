"""One log per process. Each writes straight to its file, so none depends on the supervisor."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from shopforge.home import Home

LOG_LIMIT_BYTES = 5_000_000
TAIL_BYTES = 4096


def log_path(home: Home, name: str) -> Path:
    return home.logs / f"{name}.log"


def open_log(home: Home, name: str) -> BinaryIO:
    home.logs.mkdir(mode=0o700, exist_ok=True)
    return log_path(home, name).open("ab")


def trim_log(home: Home, name: str) -> None:
    """Moves the end of a full log to NAME.log.1. Its writer appends, so it need not reopen it."""
    path = log_path(home, name)
    with suppress(OSError):
        if path.stat().st_size <= LOG_LIMIT_BYTES:
            return
        with path.open("r+b") as full:
            full.seek(-LOG_LIMIT_BYTES, os.SEEK_END)
            try:
                with path.with_suffix(".log.1").open("wb") as older:
                    shutil.copyfileobj(full, older)
            finally:
                full.truncate(0)


def last_words(home: Home, name: str) -> str:
    """A sentence or two that quote the end of a log and say where the rest is."""
    path = log_path(home, name)
    try:
        with path.open("rb") as log:
            log.seek(max(0, path.stat().st_size - TAIL_BYTES))
            lines = [line.strip() for line in log.read().decode(errors="replace").splitlines()]
    except OSError:
        lines = []
    ending = [line[:300] for line in lines if line][-3:]
    if not ending:
        return f"Its log, {path}, is empty."
    return f"Its log, {path}, ends:" + "".join(f"\n    {line}" for line in ending)
