"""Something that happened, kept so that the shop can learn from it."""

from enum import StrEnum, auto

from pydantic import Field, JsonValue

from shopforge.messages.base import Message


class EpisodeType(StrEnum):
    GENERATION = auto()
    QA = auto()
    DECISION = auto()
    PUBLISH = auto()
    METRIC = auto()


class Episode(Message):
    # Named for what happened, so writing it twice keeps one.
    id: str
    type: EpisodeType
    category: str
    pack_id: str | None = None
    context: dict[str, JsonValue] = Field(default_factory=dict)
    outcome: dict[str, JsonValue]
    # False for a pack of built-in patterns, which says nothing about the shop.
    is_evidence: bool = True
