"""The close-up: a square part of a print, round its subject, that fills the photo."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.photos.layout import Box
from shopforge.imaging.photos.sheet import GRID, Sheet
from shopforge.imaging.pixels import Pixels, averaged, shrunk_to, size_of
from shopforge.imaging.scan_edges import find_scan_edge
from shopforge.imaging.subjects import interest, prominence
from shopforge.messages.pack.prints import PrintLayout, Spot, Window

# The close-up's possible shares of the print's short side. It widens to hold a large head.
_SHARES = (0.55, 0.65, 0.75, 0.85)
# With fewer pixels of the art than this, the photo would be softer than the buyer's print.
_FEWEST_PIXELS = 1000
# What counts against a square, beside the share of the interest that it holds.
_CUT_COST, _ABOVE_COST, _SIZE_COST = 0.6, 0.7, 0.5
# A square holds at least this share of the most that one of its size could.
_LEAST_HELD = 0.65
# How much more the top of a subject counts than its foot.
_TOP_FIRST = 2
# How much an outline counts in a cut at the side, against the picture's mean interest.
_OUTLINE_WEIGHT = 0.5


def draw_detail(
    sheet: Sheet, master: Pixels, layout: PrintLayout | None, centre: Spot | None = None
) -> None:
    """Draws the part round `centre`, which is a point of the whole master, or round the subject."""
    window = layout.window if layout else Window()
    printed = PixelBox.of_window(window, *size_of(master)).of(master)
    part = detail_box(printed, window.locate(centre) if centre else None)
    sheet.place(part.of(printed), Box(0, 0, GRID, GRID))


def detail_box(pixels: Pixels, centre: Spot | None = None) -> PixelBox:
    """The square to show: round `centre` if one is given, and never showing a margin."""
    edge = find_scan_edge(shrunk_to(pixels, 1024))
    inside = edge.inside if edge else Window()
    bounds = PixelBox.of_window(inside, *size_of(pixels))
    short = min(bounds.size)
    sides = [min(short, max(_FEWEST_PIXELS, round(share * short))) for share in _SHARES]
    side, (x, y) = (sides[0], inside.locate(centre)) if centre else _best(bounds.of(pixels), sides)
    left = min(max(round(x * bounds.width - side / 2), 0), bounds.width - side)
    top = min(max(round(y * bounds.height - side / 2), 0), bounds.height - side)
    return PixelBox(bounds.left + left, bounds.top + top, side, side)


def _best(pixels: Pixels, sides: Sequence[int]) -> tuple[int, Spot]:
    """Finds the side and centre of the square that holds the most, and cuts through the least.

    A head is at the top of a subject, so a cut costs less the lower it is.
    """
    small = shrunk_to(pixels, 640)
    levels = interest(small, prominence(small))
    height, width = levels.shape
    above = np.cumsum(levels.sum(axis=1)) / (levels.sum() + 1e-6)
    wanted = levels * (1 + _TOP_FIRST * (1 - above))[:, None]
    wanted, strong = wanted / (wanted.sum() + 1e-6), np.quantile(levels, 0.95) + 1e-6
    # A cut just beside a subject crowds it.
    outlines = _OUTLINE_WEIGHT * levels.mean() * _outlines(small, width, height)
    near, beside = (
        cv2.dilate(each / strong, np.ones((5, 5), np.uint8)) for each in (levels, levels + outlines)
    )
    above_each = np.cumsum(wanted, axis=0)

    def best_of(side: int) -> tuple[float, int, Spot]:
        span = min(height, width, max(2, round(side * width / pixels.shape[1])))
        middle = np.hanning(span + 2)[1:-1] ** 0.3
        flanks, ends = np.zeros((2, span, span))
        flanks[1:-1, [0, -1]] = np.linspace(0.7, 0.2, span)[1:-1, None]
        ends[0], ends[-1] = 1, 0.15
        cut = ((_sums(beside, flanks) + _sums(near, ends)) / (flanks + ends).sum()) ** 0.5
        # What lies straight above a square is likely to be the head of what lies in it.
        overhead = _sums(above_each, middle[None] ** 4)[: len(cut)]
        held = _sums(wanted, np.outer(middle, middle))
        scores = held - _CUT_COST * cut - _ABOVE_COST * overhead
        # An empty corner cuts nothing, and is no close-up.
        scores[held < _LEAST_HELD * held.max()] = -np.inf
        row, column = np.unravel_index(np.argmax(scores), scores.shape)
        centre = float(column + span / 2) / width, float(row + span / 2) / height
        return float(scores.max()) - _SIZE_COST * span / min(height, width), side, centre

    _, side, centre = max(map(best_of, sides))
    return side, centre


def _outlines(pixels: Pixels, width: int, height: int) -> NDArray[Any]:
    """Maps edges by their ratio of brightness, so that a dark figure in shadow has them too."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    logs = np.log(averaged(grey, width, height) + 10.0)
    edges = np.square(cv2.GaussianBlur(logs, (0, 0), 1) - cv2.GaussianBlur(logs, (0, 0), 3))
    return np.asarray(edges / (edges.mean() + 1e-4))


def _sums(levels: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
    """The weighted sum of the levels under a square, for each place that it can take."""
    sums = cv2.matchTemplate(levels.astype(np.float32), weights.astype(np.float32), cv2.TM_CCORR)
    return np.maximum(sums, 0)
