"""A plate: an opening's foreground and lighting, ready for art. Also helpers for masks."""

from dataclasses import dataclass

import cv2
import numpy as np

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.compositor.quads import Array
from shopforge.imaging.pixels import averaged

# Light this close to the brightest counts as even, so that noise does not print on the art.
EVEN_LIGHT = 0.985


@dataclass(frozen=True)
class Plate:
    """An opening ready for art. Within `box`, the finished photo is `front + art x light`.

    Both come from the empty scene alone, so green in the art is never mistaken for the screen.
    """

    box: PixelBox
    # RGB: the frame, whatever stands before the art, and glare.
    front: Array
    # RGB: how much of the art shows, from 0 (hidden) to 255 (fully lit).
    light: Array

    def lay(self, art: Array, empty: Array, photo: Array) -> None:
        """Draws into `photo`, but not over a neighbouring opening that shares this box."""
        target, before = self.box.of(photo), self.box.of(empty)
        untouched = cv2.inRange(cv2.absdiff(target, before), np.zeros(3), np.zeros(3))
        ours = cv2.bitwise_or(untouched, cv2.extractChannel(self.light, 1))
        cv2.copyTo(cv2.add(self.front, scaled(art, self.light)), ours, target)


def scaled(image: Array, by: Array) -> Array:
    """The image times a factor that runs from 0 to 255."""
    return cv2.multiply(image, by, scale=1 / 255)


def as_rgb(grey: Array) -> Array:
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)


def spread(values: Array, by: int) -> Array:
    """Each pixel takes the largest value within this reach."""
    return cv2.dilate(values, np.ones((2 * by + 1,) * 2, np.uint8))


def grown(mask: Array, by: int) -> Array:
    return spread(mask.astype(np.uint8), by) > 0


def shrunk(mask: Array, by: int) -> Array:
    return ~grown(~mask, by)


def patches_of(mask: Array) -> tuple[int, Array]:
    """Numbers the connected patches from 1, and counts them together with the background, 0."""
    return cv2.connectedComponents(mask.view(np.uint8), connectivity=4)


def reaching_border(mask: Array) -> Array:
    _, patches = patches_of(np.pad(mask, 1, constant_values=True))
    return np.asarray(patches[1:-1, 1:-1] == patches[0, 0])


def nearest(known: Array, wanted: Array) -> tuple[Array, Array]:
    """For each wanted pixel, in row order, the row and column of the nearest known one."""
    _, labels = cv2.distanceTransformWithLabels(
        (~known).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    # Labels count the known pixels in row order.
    found = np.flatnonzero(known)[labels[wanted].astype(np.intp) - 1]
    rows, columns = np.divmod(found, known.shape[1])
    return rows, columns


def filled_smoothly(image: Array, known: Array, long_side: int) -> Array:
    """A small float copy, in which known pixels are averaged and spread over the unknown."""
    height, width = known.shape
    step = max(1, max(height, width) // long_side)
    size = (max(1, width // step), max(1, height // step))
    stride = max(1, step // 4)
    weight: Array = known[::stride, ::stride].astype(np.float32)
    values = np.atleast_3d(image[::stride, ::stride]) * weight[..., None]
    small = np.atleast_3d(averaged(values, *size))
    weight = averaged(weight, *size)
    has_data = weight > 0.02
    small /= np.maximum(weight, 0.02)[..., None]
    if has_data.any():
        small[~has_data] = small[nearest(has_data, ~has_data)]
    return cv2.GaussianBlur(small, (0, 0), 0.8)
