"""Lays art into an opening without stretching it."""

from dataclasses import dataclass

import cv2
import numpy as np

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.compositor.plate import as_rgb, scaled
from shopforge.imaging.compositor.quads import (
    Array,
    as_quad,
    between_centres,
    coverage,
    distance_outside,
    homography,
    projected,
    side_lengths,
)
from shopforge.imaging.framing import crop_to
from shopforge.imaging.pixels import Pixels, averaged
from shopforge.imaging.staging import MAT_BOARD, Placement, frame_mismatch
from shopforge.messages.pack.scenes import Opening, Quad

# The mat's narrowest border, as a share of the opening's short side.
_MAT_BORDER = 0.07


@dataclass(frozen=True)
class Inlay:
    """An artwork cropped or matted for one opening."""

    art: Pixels
    placement: Placement
    is_matted: bool

    def drawn_in(self, box: PixelBox) -> Array:
        """Draws the art over the whole box, past the opening's edge. The plate then masks it."""
        corners = np.array(self.placement.corners)
        picture = _warped(self.art, corners - box.origin, box.size)
        if not self.is_matted:
            return picture
        outside = distance_outside(corners, box)
        # A faint line for the mat's cut edge keeps white art from blending into it.
        bevel = max(1.5, 0.004 * side_lengths(corners).min())
        shade = 255 - coverage(outside - bevel) // 9
        mat = scaled(np.full_like(picture, MAT_BOARD), as_rgb(shade))
        window = as_rgb(coverage(outside))
        return cv2.add(scaled(picture, window), scaled(mat, 255 - window))


def inlay_for(art: Pixels, opening: Opening, max_crop: float) -> Inlay:
    height, width = art.shape[:2]
    aspect = width / height
    if frame_mismatch(aspect, opening.aspect) <= max_crop and (
        kept := crop_to(art, opening.aspect)
    ):
        across, down = (kept.right - kept.left) * width, (kept.bottom - kept.top) * height
        left, top = int(kept.left * width), int(kept.top * height)
        cropped = PixelBox(left, top, max(1, round(across)), max(1, round(down))).of(art)
        return Inlay(cropped, Placement(opening.corners, aspect, opening.aspect), is_matted=False)
    window = fitted_in(opening, aspect, _MAT_BORDER)
    return Inlay(art, Placement(window, aspect, opening.aspect), is_matted=True)


def fitted_in(opening: Opening, aspect: float, margin: float) -> Quad:
    """The largest rectangle of this shape in an opening. `margin` is of its short side."""
    border = margin * min(opening.aspect, 1)
    tall = min(1 - 2 * border, (opening.aspect - 2 * border) / aspect)
    half = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (tall * aspect / 2, tall / 2)
    onto_wall = homography(opening.aspect, 1, np.array(opening.corners))
    return as_quad(projected(half + np.array([opening.aspect / 2, 0.5]), onto_wall))


def _warped(art: Pixels, corners: Array, size: tuple[int, int]) -> Array:
    # A warp samples single points, so the art is first averaged down to the size it will have.
    width, height = np.minimum(_size_on_wall(corners), art.shape[1::-1]).tolist()
    reduced = averaged(art, width, height)
    matrix = between_centres(homography(width, height, corners))
    return cv2.warpPerspective(
        reduced, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def _size_on_wall(corners: Array) -> Array:
    """The size to shrink art to: enough for the near side, without aliasing on the far side."""
    matrix = homography(1, 1, corners)
    unit = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    size = []
    for step in np.eye(2) * 1e-3:
        moved = projected(unit + step, matrix) - projected(unit, matrix)
        scales = np.linalg.norm(moved, axis=1) * 1e3
        size.append(max(1, round(min(scales.max(), 1.15 * scales.min()))))
    return np.array(size)
