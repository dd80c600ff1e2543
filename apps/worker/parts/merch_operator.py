"""The shirt store's operator."""

from apps.worker.part import Part

PART = Part((), lambda _: {})
