"""What to call this program in a hint, so that the hint can be pasted."""

import os


def command_name() -> str:
    return os.environ.get("SHOPFORGE_COMMAND") or "shopforge"
