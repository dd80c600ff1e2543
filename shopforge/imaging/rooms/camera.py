"""Where a point of the room falls in the photo.

The room is measured in centimetres: x rightwards and y downwards from the photo's top left corner
on the wall, z out from the wall. The camera faces the wall squarely, so a frame stays a rectangle.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shopforge.imaging.rooms.fields import Field, field


class Box(NamedTuple):
    """A rectangle of whole pixels, which may reach past the photo."""

    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    def grown(self, margin: int) -> "Box":
        left, top, width, height = self
        return Box(left - margin, top - margin, width + 2 * margin, height + 2 * margin)

    def within(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, max(0, right - left), max(0, bottom - top))

    def slices(self, origin: "Box") -> tuple[slice, slice]:
        """This box's rows and columns in an array that covers `origin`."""
        top, left = self.top - origin.top, self.left - origin.left
        return slice(top, top + self.height), slice(left, left + self.width)

    def grid(self) -> tuple[Field, Field]:
        """Pixel centres: a row of x and a column of y."""
        xs, ys = np.arange(self.left, self.right), np.arange(self.top, self.bottom)
        return field(xs + 0.5)[None], field(ys + 0.5)[:, None]


def box_round(points: ArrayLike) -> Box:
    flat = field(points).reshape(-1, 2)
    (left, top), (right, bottom) = np.floor(flat.min(axis=0)), np.ceil(flat.max(axis=0))
    return Box(int(left), int(top), max(1, int(right - left)), max(1, int(bottom - top)))


@dataclass(frozen=True)
class Camera:
    photo: Box
    # Pixels to the centimetre, on the wall.
    scale: float

    @property
    def width(self) -> float:
        return self.photo.width / self.scale

    @property
    def height(self) -> float:
        return self.photo.height / self.scale

    @property
    def eye(self) -> tuple[float, float, float]:
        return self.width / 2, self.height * 0.36, self.height * 2.3

    def scale_at(self, z: float) -> float:
        return self.scale * self.eye[2] / (self.eye[2] - z)

    def project(self, points: ArrayLike) -> Field:
        """Turns (..., 3) room points into (..., 2) pixels."""
        room, eye = field(points), field(self.eye)
        nearness = eye[2] / np.maximum(eye[2] - room[..., 2:], eye[2] / 8)
        return field((eye[:2] + (room[..., :2] - eye[:2]) * nearness) * self.scale)

    def upright(self, xs: ArrayLike, ys: ArrayLike, z: float) -> tuple[Field, Field]:
        """The x and y that these pixels show on a plane parallel to the wall."""
        eye_x, eye_y, _ = self.eye
        scale = self.scale_at(z)
        return (
            eye_x + (field(xs) - eye_x * self.scale) / scale,
            eye_y + (field(ys) - eye_y * self.scale) / scale,
        )

    def level(self, xs: Field, ys: Field, y: float) -> tuple[Field, Field]:
        """The x and z that these pixels show on a level plane below the eye."""
        eye_x, eye_y, eye_z = self.eye
        farness = (y - eye_y) / (ys / self.scale - eye_y)
        return eye_x + (xs / self.scale - eye_x) * farness, eye_z * (1 - farness)
