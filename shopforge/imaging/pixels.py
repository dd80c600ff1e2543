"""The array type for a picture in memory, and helpers to resize it."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# Height x width x 3, in RGB order, in sRGB.
Pixels = NDArray[np.uint8]

# Cubic resampling does not alias down to this scale, and is sharper than averaging.
LEAST_CUBIC_SCALE = 0.9
# Down to this scale, sampling at twice the size and then halving is nearly as good as averaging.
_LEAST_DOUBLED_SCALE = 0.38


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    """Resizes a picture to about its own shape, without aliasing fine lines."""
    target = np.empty((height, width, *pixels.shape[2:]), np.uint8)
    resize_into(pixels, target)
    return target


def resize_into(source: Pixels, target: Pixels) -> None:
    """Shrinking gives the detail of `averaged`, at most scales in half its time or less."""
    width, height = size_of(target)
    scale = max(width, height) / max(size_of(source))
    while scale <= 0.25 and min(size_of(source)) > 1:
        source, scale = halved(source), 2 * scale
    method = cv2.INTER_AREA if scale <= 0.5 else cv2.INTER_CUBIC
    if _LEAST_DOUBLED_SCALE <= scale <= 0.5:
        source = np.asarray(cv2.resize(source, (2 * width, 2 * height)), np.uint8)
    elif 0.5 < scale < LEAST_CUBIC_SCALE:
        source = np.asarray(cv2.GaussianBlur(source, (3, 3), 0.445 / scale**0.6), np.uint8)
    cv2.resize(source, (width, height), dst=target, interpolation=method)


def halved(pixels: Pixels) -> Pixels:
    """Leaves out an odd last row or column, as OpenCV is ten times as quick with exact halves."""
    width, height = (side // 2 for side in size_of(pixels))
    return averaged(pixels[: 2 * height, : 2 * width], width, height)


def averaged(picture: NDArray[Any], width: int, height: int) -> NDArray[Any]:
    """Shrinks to any shape. Each pixel is the exact mean of those that it covers."""
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA))


def shrunk_to(pixels: Pixels, long_side: int) -> Pixels:
    height, width = pixels.shape[:2]
    scale = long_side / max(width, height)
    if scale >= 1:
        return pixels
    return resized(pixels, max(1, round(width * scale)), max(1, round(height * scale)))


def size_of(picture: NDArray[Any]) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def aspect_of(picture: NDArray[Any]) -> float:
    width, height = size_of(picture)
    return width / height


def rim_of(picture: NDArray[Any]) -> NDArray[Any]:
    """The outermost pixels, clockwise."""
    return np.concatenate([picture[0], picture[:, -1], picture[-1, ::-1], picture[::-1, 0]])
