"""A wall of artworks in one line, for a square view to travel along. Lengths are in pixels."""

from collections.abc import Sequence

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.pixels import Pixels, aspect_of
from shopforge.imaging.rooms.camera import Camera
from shopforge.imaging.rooms.catalogue import ROOMS
from shopforge.imaging.rooms.frames import Frame
from shopforge.imaging.rooms.layout import Hanging
from shopforge.imaging.rooms.scene import photograph

WALL_HEIGHT = 1080
# The largest artwork, the frames' feet, and the wall between artworks.
_ART_WIDTH, _ART_HEIGHT = 660, 600
_FOOT = 830
_BETWEEN = 200
_PIXELS_PER_CM = 8.6


def first_to_last(aspects: Sequence[float]) -> int:
    """How far a view goes from the middle of the first artwork to the middle of the last."""
    last = _line_of(aspects)[-1]
    return last.left + (last.width - WALL_HEIGHT) // 2


def stage_long_wall(name: str, arts: Sequence[Pixels], width: int) -> Pixels:
    """A built-in room, with the first artwork in the middle of the square at its left end."""
    room = ROOMS[name]
    line = _line_of([aspect_of(art) for art in arts])
    camera = Camera(PixelBox(0, 0, width, WALL_HEIGHT), _PIXELS_PER_CM)
    mat = round(0.6 * room.moulding.mat * camera.scale)
    rail = round(0.8 * room.moulding.width * camera.scale)
    tallest = max(box.height for box in line)
    frames = []
    for box in line:
        # Leaning frames share a foot, and hung ones a middle.
        lift = mat + rail + (0 if room.leaning else (tallest - box.height) // 2)
        frames.append(Frame(box._replace(top=_FOOT - lift - box.height), mat, rail))
    return photograph(room, Hanging(camera, frames, room.leaning), arts)


def _line_of(aspects: Sequence[float]) -> list[PixelBox]:
    """Artworks side by side, standing on y = 0."""
    boxes: list[PixelBox] = []
    for aspect in aspects:
        width = max(1, min(_ART_WIDTH, round(_ART_HEIGHT * aspect)))
        height = max(1, min(_ART_HEIGHT, round(_ART_WIDTH / aspect)))
        left = boxes[-1].right + _BETWEEN if boxes else (WALL_HEIGHT - width) // 2
        boxes.append(PixelBox(left, -height, width, height))
    return boxes
