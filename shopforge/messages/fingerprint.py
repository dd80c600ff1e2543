"""What is kept of a picture in order to compare it with others."""

from shopforge.messages.base import Message


class Fingerprint(Message):
    """Four small grids, each in base64. `shopforge.imaging.fingerprint` makes and reads them."""

    width: int
    height: int
    colours: str
    edges: str
    checksums: str
    hairlines: str
