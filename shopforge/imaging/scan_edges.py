"""Finds what surrounds a picture in its file: a scan's dark edge, a margin or a ruled line."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from shopforge.imaging.pixels import Pixels, averaged
from shopforge.imaging.rgb import to_lab
from shopforge.messages.pack.prints import Window

# Depths are shares of the picture's short side.
_DEEPEST = 0.12
# A scan lies a little askew, so its edge may wander this far along one side.
_SKEW = 0.006
# A pale margin deeper than this is part of the design. A dark one is the scanner's or the wall.
_THIN = 0.04
# Each side is judged in this many stretches, of which this share must show the same line.
_STRETCHES, _MOST_OF_A_SIDE = 24, 0.75
# In Lab. A line is a step of at least the first, and all outside it varies by less than the second.
_STEP, _EVEN = 7, 6
_BLACK, _WHITE = 16, 93


@dataclass(frozen=True)
class ScanEdge:
    inside: Window
    # Whether it came with the scan, and is no part of the design.
    is_waste: bool


@dataclass(frozen=True)
class _Side:
    depth: float
    # Of the outermost strip, from 0 to 100.
    lightness: float

    @property
    def is_waste(self) -> bool:
        return self.depth <= _THIN or self.lightness < _BLACK


def find_scan_edge(pixels: Pixels) -> ScanEdge | None:
    """Looks along each side of a picture of about 1000 px for a straight line with bare outside."""
    height, width = pixels.shape[:2]
    short = min(width, height)
    if short < 2 * _STRETCHES:
        return None
    turned = pixels.swapaxes(0, 1)
    sides = [_side(rows, short) for rows in (turned, pixels, turned[::-1], pixels[::-1])]
    if sides.count(None) <= 1:
        # The fourth side is there too, only fainter.
        sides = [side or sides[index - 2] for index, side in enumerate(sides)]
    else:
        # A line on one or two sides is usually a horizon, a table or a stripe.
        sides = [
            side if side and _is_sliver(side, sides[index - 2]) else None
            for index, side in enumerate(sides)
        ]
    if not any(sides):
        return None
    left, top, right, bottom = (side.depth * short if side else 0 for side in sides)
    inside = Window(
        left=left / width, top=top / height, right=1 - right / width, bottom=1 - bottom / height
    )
    return ScanEdge(inside, all(side.is_waste for side in sides if side))


def _is_sliver(side: _Side, opposite: _Side | None) -> bool:
    """Whether a side shows the scanner's lid: thinly, or as black bars on two facing sides."""
    if opposite and max(side.lightness, opposite.lightness) < _BLACK:
        return True
    return side.depth <= _THIN and not _BLACK <= side.lightness <= _WHITE


def _side(rows: Pixels, short: int) -> _Side | None:
    """Finds the innermost line along the first rows that has only even rows outside it."""
    strip = np.ascontiguousarray(rows[: round(_DEEPEST * short)])
    stretches = averaged(strip, _STRETCHES, len(strip))
    # The first and last stretches hold the lines of the neighbouring sides.
    lab = to_lab(np.asarray(stretches, np.uint8))[:, 2:-2]
    skew = max(1, round(_SKEW * short))
    is_step = np.linalg.norm(lab[2:] - lab[:-2], axis=2) > _STEP
    is_near_step = cv2.dilate(is_step.view(np.uint8), np.ones((2 * skew + 1, 1), np.uint8))
    is_line = is_near_step.mean(axis=1) >= _MOST_OF_A_SIDE
    is_even = _spread(lab)[1:-1] < _EVEN
    # The picture begins at the first row that is neither bare nor part of a line.
    outside = np.logical_and.accumulate(is_even | is_line)
    lines = np.flatnonzero(is_line & outside)
    # A line has two faces at most, so what steps on and on is brushwork.
    if not len(lines) or not is_even[: lines[-1]].any() or lines[-1] == len(is_line) - 1:
        return None
    return _Side(depth=(lines[-1] + 3) / short, lightness=float(np.median(lab[0, :, 0])))


def _spread(lab: NDArray[np.float32]) -> NDArray[np.float32]:
    """How far each row's colours stray from its usual one, leaving out a caption or a stain."""
    strays = np.linalg.norm(lab - np.median(lab, axis=1, keepdims=True), axis=2)
    return np.asarray(np.quantile(strays, _MOST_OF_A_SIDE, axis=1), np.float32)
