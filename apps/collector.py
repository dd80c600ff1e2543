"""Keeps the garbage collector from slowing imports and large results, where it finds nothing."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Counts of new objects between collections. The first is more than any program's imports make.
RARELY, WHILE_SERVING = 1_000_000, 50_000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Runs the garbage collector less often.

    It would slow a command that is mostly imports by a third, and one that reads a large file too.
    """
    usual = gc.get_threshold()
    gc.set_threshold(RARELY)
    try:
        yield
    finally:
        # This counts all that was made as old, and spares it the last look too, at the exit.
        gc.freeze()
        gc.unfreeze()
        atexit.register(gc.freeze)
        gc.set_threshold(*usual)


def settle_for_serving() -> None:
    """Hides all that was imported from the collector, which each large result would set off."""
    gc.freeze()
    gc.set_threshold(WHILE_SERVING)
