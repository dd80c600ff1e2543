"""What workflows and activities pass each other.

These rest in the histories of paused packs: never rename a field, and give a new one a default.
"""

from enum import StrEnum, auto

from shopforge.messages.base import Message, Receipt


class Stage(StrEnum):
    BUILDING = auto()
    IN_REVIEW = auto()
    APPROVED = auto()
    DONE = auto()
    REJECTED = auto()


class PackOrder(Message):
    pack_id: str


class Standing(Message):
    """Where a pack is in its life, by what Postgres holds."""

    stage: Stage
    artworks: int
    review_kind: str | None = None
    revision: str | None = None


class Progress(Message):
    step: str
    done: int = 0
    total: int = 1


class ArtOrder(PackOrder):
    artworks: int


class Order(PackOrder):
    """Work on the result of an earlier step."""

    on: Receipt


class ArtworkOrder(PackOrder):
    number: int


class SelectionOrder(PackOrder):
    artworks: tuple[Receipt, ...]


class Selected(Message):
    selection: Receipt
    kept: tuple[int, ...]


class KitOrder(PackOrder):
    art: Selected


class ItemOrder(Order):
    """Work on one artwork or photo of an earlier step's result."""

    number: int


class DeliveryOrder(PackOrder):
    selection: Receipt
    prints: tuple[Receipt, ...]
    margin: float


class BundleOrder(Order):
    hosted: tuple[Receipt, ...]


class ShootOrder(PackOrder):
    selection: Receipt
    delivery: Receipt


class PlannedShoot(Message):
    shoot: Receipt
    photos: int


class KitParts(Message):
    delivery: Receipt
    shoot: Receipt
    photos: tuple[Receipt, ...]
    video: Receipt


class ProposalOrder(PackOrder):
    selection: Receipt
    # None when no artwork was kept.
    parts: KitParts | None


class Signal(PackOrder):
    """A decision as it arrived, unread, so that nothing a sender writes can upset the workflow."""

    id: str
    name: str
    arguments: str


class Failure(PackOrder):
    id: str
    cause: str
