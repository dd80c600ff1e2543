"""An approved kit on its way to Etsy."""

from datetime import datetime
from enum import StrEnum, auto

from shopforge.messages.base import Message
from shopforge.messages.runs import PackOrder

# The name of the write that makes the listing.
CREATION = "the draft"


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
    state: WriteState = WriteState.UNDONE
    holder: str = ""
    tries: int = 0
    # How many tries ended with no answer.
    losses: int = 0
    # When the lease ends or, once the try is over, by when Etsy should be showing the change.
    until: datetime
    etsy_id: int | None = None


class UploadOrder(PackOrder):
    """This one rests in histories."""

    # Its path in the kit.
    name: str
