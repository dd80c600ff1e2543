"""Soft shadows: many hard ones, each cast from another point of the light, averaged.

That is what makes a shadow sharp where a thing touches a surface and wide further off.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import cv2
import numpy as np

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.rooms.camera import Camera
from shopforge.imaging.rooms.fields import Field, blurred, field, square_to, unit
from shopforge.imaging.rooms.light import Daylight, Reach

Y, Z = 1, 2
_GOLDEN_ANGLE = 2.399963
# Shadows are drawn in 1/16 pixels.
_SHIFT = 4


@dataclass(frozen=True)
class Casters:
    """Convex shapes, each a list of room points."""

    solids: Sequence[Field] = ()
    # Flat outlines, such as leaves, too slight to keep out the room's glow.
    wisps: Sequence[Field] = ()

    def __add__(self, other: "Casters") -> "Casters":
        return Casters([*self.solids, *other.solids], [*self.wisps, *other.wisps])


def cuboid(xs: Sequence[float], ys: Sequence[float], zs: Sequence[float]) -> Field:
    return field([(x, y, z) for x in xs for y in ys for z in zs])


def cast(
    camera: Camera, daylight: Daylight, casters: Casters, box: PixelBox, axis: int, position: float
) -> Reach:
    """The light that reaches the plane where `axis` is at `position`, in fields smaller than
    the `box` that they cover."""
    facing = unit(0, -0.25, 1) if axis == Z else unit(0, -1, 0.15)
    # In a small photo, fewer shadows already blend into one.
    detail = min(1, camera.photo.height / 800)

    def share(shapes: Casters, centre: Field, radius: float, count: int, rows: int) -> Field:
        rays = _rays(centre, radius, math.ceil(count * detail), axis)
        shrink = min(1, rows / camera.photo.height)
        shape = (max(2, round(box.height * shrink)), max(2, round(box.width * shrink)))
        return blurred(_unshaded(camera, shapes, rays, box, shape, axis, position), 1.6)

    return Reach(
        glow=share(Casters(casters.solids), facing, radius=0.93, count=48, rows=500),
        window=share(casters, daylight.to_window, radius=0.33, count=28, rows=600),
        sun=share(casters, daylight.to_sun, radius=0.028, count=7, rows=1100),
    )


def _unshaded(
    camera: Camera,
    casters: Casters,
    rays: Field,
    box: PixelBox,
    shape: tuple[int, int],
    axis: int,
    position: float,
) -> Field:
    """The share of the rays that get past the casters."""
    outlines = [*casters.solids, *casters.wisps]
    if not outlines:
        return np.ones(shape, np.float32)
    points = np.concatenate(outlines)
    spans = list(pairwise(accumulate(map(len, outlines), initial=0)))
    solids, wisps = spans[: len(casters.solids)], spans[len(casters.solids) :]
    zoom = field([shape[1] / box.width, shape[0] / box.height])
    blocked = np.zeros(shape, np.uint8)
    for ray in rays:
        landed = points - np.maximum((points[:, axis] - position) / ray[axis], 0)[:, None] * ray
        pixels = (camera.project(landed) - field(box[:2])) * zoom - 0.5
        fixed = (pixels * 2**_SHIFT).astype(np.int32)
        mask = np.zeros(shape, np.uint8)
        for start, end in solids:
            cv2.fillConvexPoly(mask, cv2.convexHull(fixed[start:end]), 1, shift=_SHIFT)
        for start, end in wisps:
            cv2.fillConvexPoly(mask, fixed[start:end], 1, shift=_SHIFT)
        blocked += mask
    return 1 - field(blocked) / len(rays)


def _rays(centre: Field, radius: float, count: int, axis: int) -> Field:
    """Directions spread evenly over a round light, all on the lit side of the plane."""
    index = np.arange(count)
    spread = radius * np.sqrt((index + 0.5) / count)
    sideways = square_to(centre, (1, 0.1, 0))
    rays = (
        np.outer(np.sqrt(1 - spread**2), centre)
        + np.outer(spread * np.cos(index * _GOLDEN_ANGLE), sideways)
        + np.outer(spread * np.sin(index * _GOLDEN_ANGLE), square_to(centre, sideways))
    )
    outwards = np.sign(centre[axis])
    rays[:, axis] = outwards * np.maximum(rays[:, axis] * outwards, 0.12)
    return field(rays)
