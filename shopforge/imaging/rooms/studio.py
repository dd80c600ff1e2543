"""What everything in a room is drawn with: one camera, one daylight and one canvas."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.rooms.camera import Camera
from shopforge.imaging.rooms.canvas import Canvas
from shopforge.imaging.rooms.fields import Field, field, stretched
from shopforge.imaging.rooms.light import Daylight, Reach
from shopforge.imaging.rooms.shadows import Casters, Y, Z, cast

# The sun's patch is worked out this far past the photo, in photo heights, because what stands
# away from the wall catches rays that land outside it.
_MARGIN = 0.35
_PATCH_ROWS = 520


class Studio:
    def __init__(self, camera: Camera, daylight: Daylight, rng: Generator) -> None:
        self.camera, self.daylight, self.rng = camera, daylight, rng
        self.canvas = Canvas(camera.photo)
        self._rows = min(_PATCH_ROWS, camera.photo.height)
        half_width = camera.width / camera.height / 2
        x = np.arange(-half_width - _MARGIN, half_width + _MARGIN, 1 / self._rows)
        y = np.arange(-_MARGIN, 1 + _MARGIN, 1 / self._rows)
        self._patch = daylight.patch(field(-daylight.side * x)[None], field(y)[:, None], rng)

    def reach_at(self, x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Reach:
        """The daylight at a grid of room points, before anything in the room shades it."""
        x, y, z = np.broadcast_arrays(field(x), field(y), field(z))
        to_sun, height = self.daylight.to_sun, self.camera.height
        columns, rows = (
            field(((start - z * (to_sun[axis] / to_sun[Z])) / height + _MARGIN) * self._rows)
            for axis, start in enumerate((x, y))
        )
        sun = field(cv2.remap(self._patch, columns, rows, cv2.INTER_LINEAR))
        nearness = (x / self.camera.width - 0.5) * self.daylight.side
        lowness = y / height - 0.4
        return Reach(1 - 0.3 * lowness**2, 1 + 0.34 * nearness - 0.35 * lowness**2, sun)

    def reach_upright(self, box: PixelBox, z: float) -> Reach:
        """The same for a box of pixels that shows a face parallel to the wall."""
        coarse = (box.height // 4 + 1, box.width // 4 + 1)
        reach = self.reach_at(*self.camera.upright(*_centres(box, coarse), z), z)
        return Reach(*(stretched(part, box.shape) for part in reach))

    def reach_past(self, casters: Casters, box: PixelBox, axis: int, position: float) -> Reach:
        """The daylight on an upright or level plane, with the shadows that fall on it."""
        shadows = cast(self.camera, self.daylight, casters, box, axis, position)
        xs, ys = _centres(box, shadows.window.shape)
        if axis == Y:
            x, z = self.camera.level(xs, ys, position)
            reach = self.reach_at(x, position, z)
        else:
            reach = self.reach_at(*self.camera.upright(xs, ys, position), position)
        return Reach(
            *(
                stretched(stretched(part, shadow.shape) * shadow, box.shape)
                for part, shadow in zip(reach, shadows, strict=True)
            )
        )


def _centres(box: PixelBox, shape: tuple[int, ...]) -> tuple[Field, Field]:
    xs = box.left + (np.arange(shape[1]) + 0.5) * box.width / shape[1]
    ys = box.top + (np.arange(shape[0]) + 0.5) * box.height / shape[0]
    return field(xs)[None], field(ys)[:, None]
