"""The geometry of a rectangle seen in perspective."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.pixels import averaged, shrunk_to, size_of
from shopforge.messages.pack.scenes import Opening, Quad

# OpenCV's results carry no element type, so images inside the compositor do not either.
Array = NDArray[Any]
T = TypeVar("T")

# Focal lengths to try, in picture diagonals: 13 mm to 260 mm on a full-frame camera.
_FOCAL_LENGTHS = np.geomspace(0.3, 6, 200)
_USUAL_FOCAL_LENGTH = 1.0


def box_around(points: ArrayLike, margin: float, size: tuple[int, int]) -> PixelBox:
    """The whole pixels within `margin` of the points, in a picture of this size."""
    return PixelBox.around(points, margin).within(PixelBox(0, 0, *size))


def as_quad(corners: ArrayLike) -> Quad:
    a, b, c, d = ((round(float(x), 2), round(float(y), 2)) for x, y in np.asarray(corners))
    return a, b, c, d


def clockwise(corners: ArrayLike) -> Array:
    """Four corners in any order, as clockwise from the top left."""
    points = np.asarray(corners, float)
    offsets = points - points.mean(axis=0)
    points = points[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    # The top side is the one that runs most nearly left to right.
    return np.roll(points, -int(np.argmax(directions(points)[:, 0])), axis=0)


def side_lengths(corners: Array) -> Array:
    """The lengths of the top, right, bottom and left sides."""
    return np.asarray(np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1))


def directions(corners: Array) -> Array:
    sides = np.roll(corners, -1, axis=0) - corners
    return np.asarray(sides / np.maximum(side_lengths(corners), 1e-9)[:, None])


def outward_normals(corners: Array) -> Array:
    return np.asarray(directions(corners)[:, ::-1] * (1, -1))


def area(corners: Array) -> float:
    return float(cv2.contourArea(corners.astype(np.float32)))


def overlap(first: Array, second: Array) -> float:
    """The share of the smaller that lies in the larger."""
    shared, _ = cv2.intersectConvexConvex(first.astype(np.float32), second.astype(np.float32))
    return max(float(shared), 0) / max(min(area(first), area(second)), 1e-9)


def is_convex(corners: Array) -> bool:
    """True when every corner turns the same way, by 15 to 165 degrees."""
    turns = np.sum(directions(corners) * np.roll(outward_normals(corners), -1, axis=0), axis=1)
    return bool(np.all(turns > 0.25) or np.all(turns < -0.25))


def homography(width: float, height: float, corners: Array) -> Array:
    """The perspective transform from a rectangle of this size to the corners."""
    rectangle = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    return cv2.getPerspectiveTransform(rectangle, corners.astype(np.float32))


def between_centres(matrix: Array) -> Array:
    """The same mapping for OpenCV's warps, which count from the first pixel's centre."""
    shift = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    return np.asarray(np.linalg.inv(shift) @ matrix @ shift)


def projected(points: ArrayLike, matrix: Array) -> Array:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, float)[None], matrix)[0])


def square_on(photo: Array, corners: Array, side: int, margin: int = 0) -> Array:
    """What the corners enclose, redrawn as a square, with a margin of what surrounds it."""
    box = box_around(corners, margin / side * side_lengths(corners).max() + 2, size_of(photo))
    small = shrunk_to(box.of(photo), 2 * (side + 2 * margin))
    corners = (corners - box.origin) * np.divide(size_of(small), box.size)
    # Drawn at twice the size and averaged, since a warp samples single points.
    onto_square = np.array([[0.5, 0, -margin], [0, 0.5, -margin], [0, 0, 1]])
    whole = side + 2 * margin
    flat = cv2.warpPerspective(
        small,
        between_centres(homography(side, side, corners) @ onto_square),
        (2 * whole, 2 * whole),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return averaged(flat, whole, whole)


def true_aspect(corners: Array, size: tuple[int, int]) -> float:
    """Width over height of the rectangle that a camera aimed at the picture's centre saw.

    The focal length is the one that makes the sides meet squarely. A frame turned about one axis
    alone fits any focal length, so a usual lens and a modest turn break the tie. If no likely
    camera fits, the picture was cropped or drawn, and the frame is taken to be much as it looks.
    """
    centred = (corners - np.divide(size, 2)) / np.hypot(*size)
    across, down = homography(1, 1, centred).T[:2]
    scale = np.ones((len(_FOCAL_LENGTHS), 3))
    scale[:, 2] = _FOCAL_LENGTHS
    across, down = across * scale, down * scale
    widths, heights = np.linalg.norm(across, axis=1), np.linalg.norm(down, axis=1)
    skew = np.sum(across * down, axis=1) / (widths * heights)
    facing = np.cross(across, down)
    turn = np.degrees(np.arctan2(np.hypot(facing[:, 0], facing[:, 1]), np.abs(facing[:, 2])))
    # Each term grows as the view becomes less likely. Few mockups turn a frame past 45 degrees.
    lens = (np.log(_FOCAL_LENGTHS / _USUAL_FOCAL_LENGTH) / 0.6) ** 2
    photographed = lens + (turn / 34) ** 4 + (skew / 0.005) ** 2
    best = np.argmin(photographed if photographed.min() < 4 else lens + (turn / 16) ** 2)
    return float(widths[best] / heights[best])


def opening_at(corners: Array, size: tuple[int, int]) -> Opening:
    return Opening(corners=as_quad(corners), aspect=round(true_aspect(corners, size), 4))


def in_reading_order(things: Sequence[T], corners_of: Callable[[T], ArrayLike]) -> list[T]:
    """Sorts by row, then left to right. A row is all that starts above its top item's middle."""
    boxes = [(*np.min(c, axis=0), *np.max(c, axis=0)) for c in map(corners_of, things)]
    waiting = sorted(range(len(things)), key=lambda index: boxes[index][1])
    ordered: list[int] = []
    while waiting:
        middle = (boxes[waiting[0]][1] + boxes[waiting[0]][3]) / 2
        row = [index for index in waiting if boxes[index][1] <= middle]
        ordered += sorted(row, key=lambda index: boxes[index][0])
        waiting = [index for index in waiting if index not in row]
    return [things[index] for index in ordered]


def distance_outside(corners: Array, box: PixelBox) -> Array:
    """How far each pixel's centre lies beyond the nearest side: negative inside."""
    xs, ys = box.grid()
    # A mirrored smart object's corners run the other way round.
    corners = clockwise(corners).astype(np.float32)
    farthest = np.full(box.shape, -np.inf, np.float32)
    for (x, y), (across, down) in zip(
        corners, outward_normals(corners).astype(np.float32), strict=True
    ):
        np.maximum(farthest, (xs - x) * across + (ys - y) * down, out=farthest)
    return farthest


def share_within(mask: Array, corners: Array) -> float:
    """How much of what the corners enclose is set in the mask."""
    box = box_around(corners, 0, size_of(mask))
    within = box.of(mask)[distance_outside(corners, box) < 0]
    return float(np.count_nonzero(within) / max(within.size, 1))


def coverage(outside: Array) -> Array:
    """The share of each pixel that is inside, from 0 to 255."""
    return cv2.convertScaleAbs(np.clip(0.5 - outside, 0, 1), alpha=255)
