"""Whether the link in a buyer's guide still leads to the art."""

from datetime import datetime

from shopforge.messages.base import Message


class LinkFault(Message):
    reason: str
    # False for what may pass, or may be this machine's own trouble.
    is_certain: bool


class LinkCheck(Message):
    pack_id: str
    link: str
    checked_at: datetime
    problem: str | None = None
    # How many checks in a row have found a problem.
    failures: int = 0
    is_dead: bool = False
