"""The shirt store's drops."""

from apps.worker.part import Part

PART = Part((), lambda _: {})
