"""What a sync reports. It rests in histories, so it holds none of Etsy's text."""

from shopforge.messages.base import Message
from shopforge.messages.pin_runs import PinsOrder


class Tally(Message):
    """Of the orders that were read."""

    new: int = 0
    changed: int = 0
    unchanged: int = 0


class Synced(Message):
    is_connected: bool
    listings: int = 0
    orders: Tally = Tally()
    # The packs that are live and have no pins yet.
    to_pin: tuple[PinsOrder, ...] = ()
    notes: tuple[str, ...] = ()
