"""Consolidation of episodes into rules and templates."""

from apps.worker.part import Part

PART = Part((), lambda _: {})
