"""Packs as the dashboard lists them, a few at a time."""

from datetime import datetime
from decimal import Decimal

from shopforge.messages.base import FileRef, Message
from shopforge.messages.batches import PackRow


class PackCard(PackRow):
    changed_at: datetime


class KeptPicture(Message):
    number: int
    title: str
    thumbnail: FileRef


class Cover(Message):
    """What there is to see of a pack so far."""

    # The listing's first photo.
    hero: FileRef | None = None
    kept: tuple[KeptPicture, ...] = ()
    originals: tuple[FileRef, ...] = ()

    @property
    def art(self) -> tuple[FileRef, ...]:
        return tuple(each.thumbnail for each in self.kept) or self.originals

    @property
    def pictures(self) -> tuple[FileRef, ...]:
        return (self.hero, *self.art) if self.hero else self.art


class StepCost(Message):
    step: str
    model: str
    calls: int
    usd: Decimal
