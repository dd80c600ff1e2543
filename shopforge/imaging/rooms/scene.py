"""Furnishes a room round frames that are already placed, and paints it from back to front."""

from collections.abc import Sequence

import numpy as np

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.pixels import Pixels
from shopforge.imaging.rooms.camera import Camera
from shopforge.imaging.rooms.catalogue import LEFT, RIGHT, Room
from shopforge.imaging.rooms.curtain import paint_curtain
from shopforge.imaging.rooms.fields import field, ramp
from shopforge.imaging.rooms.frames import Frame, paint_frame
from shopforge.imaging.rooms.layout import Hanging, bounds
from shopforge.imaging.rooms.props import Placed, Spot, arrange
from shopforge.imaging.rooms.shadows import Casters, Z
from shopforge.imaging.rooms.studio import Studio

# Centimetres from the wall to a frame's face, and to the foot of one that leans.
_FRAME_DEPTH = 3.0
_LEAN = 9.0
_SEED = 11


def photograph(room: Room, hanging: Hanging, arts: Sequence[Pixels]) -> Pixels:
    camera, frames = hanging.camera, hanging.frames
    studio = Studio(camera, room.daylight, np.random.default_rng(_SEED))
    hung = bounds([frame.outside for frame in frames])
    level = _level(camera, hung, leaning=hanging.leaning)
    keep_clear = bounds([frame.glass for frame in frames])
    spots = [
        *arrange(camera, room.left, LEFT, level, keep_clear),
        *arrange(camera, room.right, RIGHT, level, keep_clear),
    ]
    span = _span(camera, room.daylight.side, hung, spots)
    props = [(spot, placed.prop.stand(studio, spot, keep_clear)) for placed, spot in spots]
    ornaments = sum((prop.casters for _, prop in props), Casters())
    above = sum((_solid(camera, frame, leaning=hanging.leaning) for frame in frames), ornaments)

    room.wall.paint(studio, above + room.support.casters(camera, level, span))
    room.support.paint(studio, level, span, above)
    if hanging.leaning:
        _paint_foot_shadows(studio, frames)
    on_frames = studio.reach_past(ornaments, hung, Z, _FRAME_DEPTH)
    for frame, art in zip(frames, arts, strict=True):
        paint_frame(studio, frame, room.moulding, art, on_frames.part(frame.outside.slices(hung)))
    if room.curtain:
        paint_curtain(studio, level, hung)
    for spot, prop in props:
        prop.paint(sum((other.casters for base, other in props if base.y < spot.y), Casters()))
    return studio.canvas.photograph(studio.rng)


def _level(camera: Camera, hung: PixelBox, *, leaning: bool) -> float:
    """The y of the surface that things stand on."""
    if leaning:
        return float(camera.upright(0, hung.bottom, _LEAN)[1])
    # The gap under the frames closes as they near the bottom of the photo.
    foot = hung.bottom / camera.photo.height
    return max(0.72, foot + 0.32 * (1 - foot)) * camera.height


def _span(
    camera: Camera, side: int, hung: PixelBox, spots: Sequence[tuple[Placed, Spot]]
) -> tuple[float, float]:
    """Furniture ends just past what it carries on the window's side, and runs out of the picture
    on the other, as it would in a photograph."""
    middle = camera.width / 2
    carried = [side * (spot.x - middle) + placed.prop.radius for placed, spot in spots]
    near = middle + side * (max([hung.width / camera.scale / 2, *carried]) + 7)
    far = middle - side * 0.6 * camera.width
    return min(near, far), max(near, far)


def _paint_foot_shadows(studio: Studio, frames: Sequence[Frame]) -> None:
    """A leaning frame rests on its back edge, so a dark line runs under its face."""
    scale = studio.camera.scale
    for frame in frames:
        box = frame.outside
        seam = PixelBox(box.left, box.bottom - 1, box.width, round(1.5 * scale) + 2)
        xs, ys = seam.grid()
        ends = ramp(np.minimum(xs - box.left, box.right - xs), 0, 0.5 * scale)
        studio.canvas.paint(
            seam, field(0.008), 0.8 * ends * np.exp((seam.top - ys) / (0.4 * scale))
        )


def _solid(camera: Camera, frame: Frame, *, leaning: bool) -> Casters:
    box = frame.outside
    corners = []
    for row, z in ((box.top, _FRAME_DEPTH), (box.bottom, _LEAN if leaning else _FRAME_DEPTH)):
        xs, y = camera.upright((box.left, box.right), row, z)
        corners += [(x, float(y), depth) for x in xs for depth in (z, z - _FRAME_DEPTH)]
    return Casters([field(corners)])
