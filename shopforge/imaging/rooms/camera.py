"""Where a point of the room falls in the photo.

The room is measured in centimetres: x rightwards and y downwards from the photo's top left corner
on the wall, z out from the wall. The camera faces the wall squarely, so a frame stays a rectangle.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.rooms.fields import Field, field


@dataclass(frozen=True)
class Camera:
    photo: PixelBox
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
