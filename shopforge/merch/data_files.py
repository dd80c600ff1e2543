"""Reads the lists in `data/`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def data_file(name: str) -> dict[str, Any]:
    source = files("shopforge.merch") / "data" / f"{name}.toml"
    return tomllib.loads(source.read_text(encoding="utf-8"))
