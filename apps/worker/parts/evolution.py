"""Edits to skills, and the report."""

from apps.worker.part import Part

PART = Part((), lambda _: {})
