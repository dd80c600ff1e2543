"""Reads the templates and word lists in `data/`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def data_file(name: str, package: str = "listing") -> dict[str, Any]:
    source = files(f"shopforge.{package}") / "data" / f"{name}.toml"
    return tomllib.loads(source.read_text(encoding="utf-8"))


def word_list(name: str, key: str) -> tuple[str, ...]:
    """A list written as one text, with commas between its entries."""
    entries = (" ".join(entry.split()) for entry in data_file(name)[key].split(","))
    return tuple(filter(None, entries))
