"""What is kept of a picture in order to compare it with others."""

from shopforge.messages.base import Message


class Fingerprint(Message):
    """Three small grids, each in base64. `shopforge.imaging.fingerprint` makes and reads them."""

    # Width over height.
    aspect: float
    colours: str
    edges: str
    detail: str
