"""A finished mockup, and where the art lies in it."""

from dataclasses import dataclass

from shopforge.imaging.pixels import Pixels

Point = tuple[float, float]


@dataclass(frozen=True)
class Placement:
    """One artwork in a photo."""

    # The visible art's corners in photo pixels, clockwise from the top left.
    corners: tuple[Point, Point, Point, Point]
    # Width over height, of the artwork and of the opening that shows it.
    art_aspect: float
    opening_aspect: float


@dataclass(frozen=True)
class Staged:
    """A photo, with one placement for each artwork, in the order that they were given."""

    pixels: Pixels
    placements: tuple[Placement, ...]
