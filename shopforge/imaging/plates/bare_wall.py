"""Hangs framed art on a bare wall in the owner's own photograph."""

from collections.abc import Sequence

import cv2
import numpy as np

from shopforge.imaging.compositor.quads import Array, box_around, homography, side_lengths
from shopforge.imaging.photos.layout import Box
from shopforge.imaging.pixels import Pixels, aspect_of, shrunk_to, size_of
from shopforge.imaging.plates.hanging import PlacedPrint, hang_pieces
from shopforge.imaging.plates.library import FULL_LIGHT, moulding
from shopforge.imaging.rgb import LUMA, to_linear
from shopforge.imaging.staging import Staged
from shopforge.messages.pack.frames import Frame
from shopforge.messages.pack.scenes import Quad

# A photograph does not say how large its wall is, so the largest print is taken to be this long.
_LONG_SIDE_CM = 70
_LIGHT_SIDE = 96
# Beyond these shares of the usual, a change in the wall is more likely paint than light.
_DIMMEST, _BRIGHTEST = 0.55, 1.15


def hang_on_photo(
    photo: Pixels, arts: Sequence[Pixels], quads: Sequence[Quad], frame: Frame | None = None
) -> Staged:
    """Each quad is an artwork's corners, clockwise from the top left. Frames go outside."""
    corners = [np.array(quad) for quad in quads]
    per_cm = max(side_lengths(each).max() for each in corners) / _LONG_SIDE_CM
    pieces = []
    for art, each in zip(arts, corners, strict=True):
        height = side_lengths(each)[1::2].mean() / per_cm
        paper = Box(0, 0, height * aspect_of(art), height)
        pieces.append(PlacedPrint(art, paper, homography(paper.width, paper.height, each)))
    light, from_right = _light_on(photo, np.concatenate(corners))
    frames = moulding("wall", frame or Frame.OAK)
    return hang_pieces(photo.copy(), light, pieces, frames.mirrored() if from_right else frames, 1)


def _light_on(photo: Pixels, corners: Array) -> tuple[Array, bool]:
    """A map of light read from the wall's own brightness, and whether its right is the brighter."""
    small = shrunk_to(photo, _LIGHT_SIDE)
    brightness = cv2.GaussianBlur(to_linear(small) @ LUMA, (0, 0), 1)
    wall = box_around(corners * len(small) / len(photo), 1, size_of(small)).of(brightness)
    sky = np.clip(brightness / max(float(np.percentile(wall, 70)), 1e-4), _DIMMEST, _BRIGHTEST)
    levels = np.zeros_like(small)
    levels[..., 0] = np.rint(FULL_LIGHT * sky)
    from_right = wall[:, -1].mean() > 1.02 * wall[:, 0].mean()
    return cv2.resize(levels, size_of(photo)), bool(from_right)
