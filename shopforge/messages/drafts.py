"""An approved kit on its way to Etsy."""

from datetime import datetime
from enum import StrEnum, auto

from shopforge.messages.base import Message
from shopforge.messages.runs import PackOrder


class DraftState(StrEnum):
    SENDING = auto()
    # Read back, and found to be the approved kit.
    SENT = auto()
    # The owner has taken it over as it stands.
    BY_HAND = auto()


class Draft(Message):
    pack_id: str
    state: DraftState = DraftState.SENDING
    # Stands in the description until the listing's id is known, so a lost draft can be found.
    marker: str
    listing_id: int | None = None
    notes: tuple[str, ...] = ()


class WriteState(StrEnum):
    # Known not to have been carried out.
    UNDONE = auto()
    LEASED = auto()
    # It may or may not have been carried out.
    UNKNOWN = auto()
    DONE = auto()


class Write(Message):
    subject: str
    name: str
    state: WriteState
    holder: str
    tries: int
    # How many tries ended with no answer.
    losses: int
    # When the lease ends or, if the outcome is unknown, by when Etsy should be showing it.
    until: datetime
    etsy_id: int | None = None


class UploadOrder(PackOrder):
    """This one rests in histories."""

    # Its path in the kit.
    name: str
