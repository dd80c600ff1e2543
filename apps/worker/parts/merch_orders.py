"""The shirt store's orders."""

from apps.worker.part import Part

PART = Part((), lambda _: {})
