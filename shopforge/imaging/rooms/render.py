"""Draws artworks in a built-in room."""

from collections.abc import Sequence

import numpy as np

from shopforge.imaging.pixels import Pixels, resized
from shopforge.imaging.rooms.catalogue import ROOMS
from shopforge.imaging.staging import Placement, Staged


def stage_room(
    name: str, arts: Sequence[Pixels], size: tuple[int, int], *, hero: bool = False
) -> Staged:
    """One artwork, or two or three side by side, in a photo of `size` (width, height)."""
    return _grid(name, arts, size, len(arts), 0.72 if hero else 0.6)


def stage_gallery(arts: Sequence[Pixels], size: tuple[int, int]) -> Staged:
    """A gallery wall of two to nine artworks."""
    return _grid("sideboard", arts, size, 3, 0.85)


def _grid(
    name: str, arts: Sequence[Pixels], size: tuple[int, int], columns: int, share: float
) -> Staged:
    photo = np.full((size[1], size[0], 3), ROOMS[name].wall, np.uint8)
    rows = -(-len(arts) // columns)
    span = min(size) * share
    placements = []
    for index, art in enumerate(arts):
        aspect = art.shape[1] / art.shape[0]
        width = round(0.94 * min(span / columns, span / rows * aspect))
        height = round(width / aspect)
        x = round((size[0] - span - width) / 2 + (index % columns + 0.5) * span / columns)
        y = round((size[1] - span - height) / 2 + (index // columns + 0.5) * span / rows)
        photo[y : y + height, x : x + width] = resized(art, width, height)
        corners = ((x, y), (x + width, y), (x + width, y + height), (x, y + height))
        placements.append(Placement(corners, aspect, width / height))
    return Staged(photo, tuple(placements))
