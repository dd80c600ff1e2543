"""A shirt's measurements, as Printful gives them."""

from shopforge.messages.base import Message


class SizeTable(Message):
    # False when it measures the wearer.
    is_of_shirt: bool
    unit: str
    measures: tuple[str, ...]
    # A size, and then its figure for each measure, which is empty if Printful has none.
    rows: tuple[tuple[str, ...], ...]
