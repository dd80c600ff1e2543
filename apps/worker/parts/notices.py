"""Tells the owner when something waits."""

from apps.worker.part import Part

PART = Part((), lambda _: {})
