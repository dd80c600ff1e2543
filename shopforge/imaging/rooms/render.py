"""Photographs artworks in a built-in room."""

from collections.abc import Sequence

from shopforge.errors import UnusableInputError
from shopforge.imaging.pixels import Pixels, aspect_of
from shopforge.imaging.rooms.catalogue import GALLERY, ROOMS, Room
from shopforge.imaging.rooms.frames import Frame
from shopforge.imaging.rooms.layout import Hanging, hang_gallery, hang_set
from shopforge.imaging.rooms.scene import photograph
from shopforge.imaging.staging import Placement, Staged

LARGEST_SET = 3
LARGEST_GALLERY = 9


def stage_room(
    name: str, arts: Sequence[Pixels], size: tuple[int, int], *, hero: bool = False
) -> Staged:
    """One artwork, or a set of two or three, in a photo of `size` (width, height).

    A hero comes as close as it can while every frame survives the thumbnail cuts.
    """
    if name not in ROOMS:
        raise UnusableInputError(f"There is no built-in room {name!r}. Use {', '.join(ROOMS)}.")
    if not 1 <= len(arts) <= LARGEST_SET:
        raise ValueError(f"A room shows 1 to {LARGEST_SET} artworks, not {len(arts)}.")
    room = ROOMS[name]
    return _stage(room, hang_set(room, _aspects(arts), size, hero=hero), arts)


def stage_gallery(arts: Sequence[Pixels], size: tuple[int, int]) -> Staged:
    """A gallery wall of two to nine artworks of any shapes."""
    if not 2 <= len(arts) <= LARGEST_GALLERY:
        raise ValueError(f"A gallery shows 2 to {LARGEST_GALLERY} artworks, not {len(arts)}.")
    return _stage(GALLERY, hang_gallery(_aspects(arts), size), arts)


def _aspects(arts: Sequence[Pixels]) -> list[float]:
    return [aspect_of(art) for art in arts]


def _stage(room: Room, hanging: Hanging, arts: Sequence[Pixels]) -> Staged:
    placements = tuple(map(_placement, hanging.frames, _aspects(arts)))
    return Staged(photograph(room, hanging, arts), placements)


def _placement(frame: Frame, aspect: float) -> Placement:
    art = frame.art
    left, top, right, bottom = map(float, (art.left, art.top, art.right, art.bottom))
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return Placement(corners, aspect, art.width / art.height)
