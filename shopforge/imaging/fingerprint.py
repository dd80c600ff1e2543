"""Tells a second copy of a picture from a near relation, and both from a different picture.

A fingerprint holds three grids. `colours` is a tiny thumbnail. `edges` says where the drawing is,
whatever its colours. `detail` is a checksum of each region that survives saving and resizing but
not a changed letter, which a thumbnail would miss.
"""

import hashlib
from base64 import b64decode, b64encode
from enum import Enum, auto
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from shopforge.imaging.pixels import Pixels
from shopforge.messages.fingerprint import Fingerprint

Grid = NDArray[np.float32]

SIDE = 240
COLOUR_CELLS = 4
EDGE_CELLS = 20
EDGE_LEVELS = 15
# Windows overlap by half, so one chance agreement of checksums cannot hide a change.
WINDOW = 40
DETAIL_CELLS = 2 * SIDE // WINDOW - 1

SAME_ASPECT = 1.01
SAME_COLOUR_LEVELS = 4
SAME_DETAIL_STEPS = 4


class Likeness(Enum):
    SAME = auto()
    RETOUCHED = auto()
    RECOLOURED = auto()
    CROPPED = auto()
    DIFFERENT = auto()


def fingerprint(pixels: Pixels) -> Fingerprint:
    height, width = pixels.shape[:2]
    # Two steps, so that the last one averages without rounding to whole levels.
    square = _averaged(_averaged(pixels, 4 * SIDE).astype(np.float32), SIDE)
    edges = np.rint(_edges(square) * EDGE_LEVELS).astype(np.uint8).ravel()
    return Fingerprint(
        aspect=round(width / height, 4),
        colours=_encoded(np.rint(_averaged(square, COLOUR_CELLS))),
        edges=_encoded(edges[0::2] << 4 | edges[1::2]),
        detail=_encoded(np.rint(_detail(square)) % 256),
    )


def likeness(first: Fingerprint, second: Fingerprint) -> Likeness:
    same_shape = max(first.aspect / second.aspect, second.aspect / first.aspect) <= SAME_ASPECT
    colour_gap = np.abs(_decoded(first.colours) - _decoded(second.colours)).max()
    detail_gaps = np.abs((_decoded(first.detail) - _decoded(second.detail) + 128) % 256 - 128)
    if same_shape and colour_gap <= SAME_COLOUR_LEVELS and detail_gaps.max() <= SAME_DETAIL_STEPS:
        return Likeness.SAME
    return Likeness.DIFFERENT


def _averaged(picture: Pixels | Grid, side: int) -> Grid:
    return np.asarray(cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA))


def _edges(square: Grid) -> Grid:
    across, down = np.gradient(square, axis=(1, 0))
    strength = _averaged(np.sqrt(np.hypot(across, down).max(axis=2)), EDGE_CELLS)
    return np.asarray((strength - strength.min()) / max(float(np.ptp(strength)), 1e-3))


def _detail(square: Grid) -> Grid:
    grey = cv2.GaussianBlur(cv2.cvtColor(square, cv2.COLOR_RGB2GRAY), (0, 0), 0.8)
    windows = sliding_window_view(grey, (WINDOW, WINDOW))[:: WINDOW // 2, :: WINDOW // 2]
    return np.asarray(np.einsum("rcyx,yx->rc", windows, _weights()))


@cache
def _weights() -> Grid:
    """Fixed noise that sums to zero. A hash gives the same noise in every version of NumPy."""
    bits = np.frombuffer(hashlib.shake_128(b"detail").digest(WINDOW * WINDOW), np.uint8) & 1
    weights = bits.reshape(WINDOW, WINDOW).astype(np.float32) - np.float32(bits.mean())
    return np.asarray(4 * weights / np.linalg.norm(weights))


def _encoded(grid: NDArray[np.number]) -> str:
    return b64encode(grid.astype(np.uint8).tobytes()).decode()


def _decoded(text: str) -> NDArray[np.int16]:
    return np.frombuffer(b64decode(text), np.uint8).astype(np.int16)
