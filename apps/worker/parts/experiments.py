"""Experiments across listings."""

from apps.worker.part import Part

PART = Part((), lambda _: {})
