"""Tells duplicates from near-duplicates, and both from different pictures.

A fingerprint holds four grids. `colours` is a tiny thumbnail. `edges` says where the drawing is,
whatever its colours. `checksums` has a number for each region that survives saving and resizing but
not a changed word, which a thumbnail would miss. `hairlines` does the same for the finest marks,
such as one small digit. Saving disturbs it in a busy picture, so it is used only on sparse ones.
"""

import hashlib
import itertools
import math
from base64 import b64decode, b64encode
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from shopforge.imaging.pixels import Pixels, averaged, halved
from shopforge.imaging.rgb import to_lab
from shopforge.messages.pack.art import Fingerprint

Grid = NDArray[np.float32]

# Every picture is squeezed to a square, at these two sizes.
FINE_SIDE, SIDE = 600, 240
_REDUCED_SIDE = 2 * FINE_SIDE
COLOUR_CELLS = 4
EDGE_CELLS, EDGE_LEVELS = 20, 15
REGIONS = 11
# In levels out of 255. Fainter hairlines cannot be told from compression noise.
HAIRLINE_FLOOR = 0.7

SAME_SHAPE = 0.01
# In levels out of 255.
SAME_COLOURS, CROP_COLOURS, UNRELATED_COLOURS = 4, 8, 22
# How far a duplicate's checksums and hairlines may differ. Pictures of the same size get the
# tighter limit, because a series that shares a layout also shares its size.
RESAVED_DRIFT, RESIZED_DRIFT = (5, 10), (18, 22)
RETOUCHED_SHARE = 0.85
RECOLOURED_EDGES, RECOLOURED_HAIRLINES, RECOLOURED_SPARSE_HAIRLINES = 0.94, 0.75, 0.98
CROPPED_EDGES = 0.88
# A picture is sparse if this share of its regions is empty, as around a few words.
SPARSE_SHARE = 0.35
# Any two short words have much the same outline, so a crop needs this share of the grid drawn on.
LEAST_DRAWN_SHARE = 0.2
# The shares to trim from each side when searching for a crop.
TRIMS = np.linspace(0, 0.1, 6)
SPANS = np.array([(start, 1 - end) for start, end in itertools.product(TRIMS, TRIMS)])


class Likeness(Enum):
    SAME = auto()
    RETOUCHED = auto()
    RECOLOURED = auto()
    CROPPED = auto()
    DIFFERENT = auto()


@dataclass(frozen=True)
class _Grids:
    aspect: float
    colours: Grid
    edges: Grid
    checksums: Grid
    hairlines: Grid

    @property
    def bare(self) -> NDArray[np.bool_]:
        return np.abs(self.hairlines) <= 1

    @property
    def is_sparse(self) -> bool:
        return bool(self.bare.mean() >= SPARSE_SHARE)


def fingerprint(pixels: Pixels) -> Fingerprint:
    height, width = pixels.shape[:2]
    # Halving is quick, and moves nothing if both sides are even.
    if min(width, height) >= 2 * _REDUCED_SIDE and width % 2 == height % 2 == 0:
        pixels = halved(pixels)
    # In two steps, so that the last one averages without rounding to whole levels.
    reduced = averaged(pixels, min(width, _REDUCED_SIDE), min(height, _REDUCED_SIDE))
    reduced = reduced.astype(np.float32)
    square = averaged(reduced, SIDE, SIDE)
    edges = np.rint(_edges(square) * EDGE_LEVELS).ravel()
    return Fingerprint(
        width=width,
        height=height,
        colours=_encoded(averaged(square, COLOUR_CELLS, COLOUR_CELLS)),
        edges=_encoded(16 * edges[0::2] + edges[1::2]),
        checksums=_encoded(_checksums(square)),
        hairlines=_encoded(128 + _hairlines(averaged(reduced, FINE_SIDE, FINE_SIDE))),
    )


def lightness(kept: Fingerprint) -> float:
    """How light a picture is on the whole, from 0 to 100."""
    cells = _grids(kept).colours.transpose(1, 2, 0).astype(np.uint8)
    return float(to_lab(cells)[..., 0].mean())


def likeness(first: Fingerprint, second: Fingerprint) -> Likeness:
    one, other = _grids(first), _grids(second)
    if abs(math.log(one.aspect / other.aspect)) <= SAME_SHAPE:
        if np.abs(one.colours - other.colours).max() <= SAME_COLOURS:
            same_size = (first.width, first.height) == (second.width, second.height)
            agree = _agreeing_regions(one, other, RESAVED_DRIFT if same_size else RESIZED_DRIFT)
            if agree.all():
                return Likeness.SAME
            drawn = ~(one.bare & other.bare)
            if (agree & drawn).sum() >= RETOUCHED_SHARE * drawn.sum():
                return Likeness.RETOUCHED
        elif _is_recoloured(one, other):
            return Likeness.RECOLOURED
    if _is_crop(one, other) or _is_crop(other, one):
        return Likeness.CROPPED
    return Likeness.DIFFERENT


def outline_likeness(first: Fingerprint, second: Fingerprint) -> float:
    """How well two drawings line up at their best, whatever their colours, from -1 to 1."""
    one, other = _grids(first), _grids(second)
    return max(_best_crop(one, other)[0], _best_crop(other, one)[0])


def _agreeing_regions(one: _Grids, other: _Grids, drift: tuple[int, int]) -> NDArray[np.bool_]:
    # Checksums wrap round at 256.
    agree = np.abs((one.checksums - other.checksums + 128) % 256 - 128) <= drift[0]
    if one.is_sparse or other.is_sparse:
        agree &= np.abs(one.hairlines - other.hairlines) <= drift[1]
    return np.asarray(agree)


def _is_recoloured(one: _Grids, other: _Grids) -> bool:
    # New colours can swap light and dark, which turns a hairline's sign.
    hairlines = _correlation(np.abs(one.hairlines), np.abs(other.hairlines))
    least = RECOLOURED_SPARSE_HAIRLINES if one.is_sparse else RECOLOURED_HAIRLINES
    edges = _correlation(_contrasts(one.edges), _contrasts(other.edges))
    return bool(hairlines >= least and edges >= RECOLOURED_EDGES)


def _is_crop(whole: _Grids, part: _Grids) -> bool:
    if (whole.edges > EDGE_LEVELS / 4).mean() < LEAST_DRAWN_SHARE:
        return False
    if np.abs(whole.colours - part.colours).mean() > UNRELATED_COLOURS:
        return False
    match, down, across = _best_crop(whole, part)
    if match < CROPPED_EDGES or down == across == 0:
        return False
    views = _span_views(COLOUR_CELLS)
    seen = views[down] @ whole.colours @ views[across].T
    return bool(np.abs(seen - views[0] @ part.colours @ views[0].T).mean() <= CROP_COLOURS)


def _best_crop(whole: _Grids, part: _Grids) -> tuple[float, int, int]:
    """The best match of edges among crops of the right shape, and that crop's two spans."""
    lengths = SPANS[:, 1] - SPANS[:, 0]
    aspects = whole.aspect * lengths / lengths[:, np.newaxis]
    downs, acrosses = np.nonzero(np.abs(np.log(aspects / part.aspect)) < 1.5 * SAME_SHAPE)
    if not len(downs):
        return -1, 0, 0
    views = _span_views(EDGE_CELLS)
    crops = (views @ whole.edges)[downs] @ views[acrosses].transpose(0, 2, 1)
    matches = _correlation(_contrasts(crops), _contrasts(views[0] @ part.edges @ views[0].T))
    best = matches.argmax()
    return float(matches[best]), int(downs[best]), int(acrosses[best])


@cache
def _span_views(cells: int) -> Grid:
    """For each span, the matrix that stretches that part of a row of cells over a whole row."""
    lengths = (SPANS[:, 1] - SPANS[:, 0])[:, np.newaxis]
    centres = SPANS[:, :1] * cells + (np.arange(cells) + 0.5) * lengths - 0.5
    return np.stack(
        [_smoothing(each, 0.6 * length) for each, length in zip(centres, lengths, strict=True)]
    )


def _smoothing(centres: Grid, spread: float) -> Grid:
    weights = np.exp(-0.5 * ((centres[:, np.newaxis] - np.arange(len(centres))) / spread) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _contrasts(edges: Grid) -> Grid:
    """Removes the edges' broad shape, which all centred subjects on a plain ground share."""
    broad = _smoothing(np.arange(EDGE_CELLS, dtype=np.float32), 2)
    return edges - broad @ edges @ broad.T


def _correlation(grids: Grid, grid: Grid) -> Grid:
    first = grids - grids.mean(axis=(-2, -1), keepdims=True)
    second = grid - grid.mean()
    sizes = np.linalg.norm(first, axis=(-2, -1)) * np.linalg.norm(second)
    return np.asarray((first * second).sum(axis=(-2, -1)) / (sizes + 1e-6))


def _edges(square: Grid) -> Grid:
    across, down = np.gradient(square, axis=(1, 0))
    strength = averaged(np.sqrt(np.hypot(across, down).max(axis=2)), EDGE_CELLS, EDGE_CELLS)
    return np.asarray((strength - strength.min()) / max(float(np.ptp(strength)), 0.1))


def _checksums(square: Grid) -> Grid:
    lightness, redness, blueness = cv2.split(cv2.cvtColor(square, cv2.COLOR_RGB2YCrCb))
    # Hue counts for less, since JPEG keeps it roughly. Each channel has noise of its own, so that
    # a change in one cannot cancel a change in another.
    total = (
        4 * _against_noise(_regions(_softened(lightness, 0.8)), b"detail")
        + _against_noise(_regions(_softened(redness, 1.5)), b"redness")
        + _against_noise(_regions(_softened(blueness, 1.5)), b"blueness")
    )
    return np.asarray(np.rint(total) % 256)


def _hairlines(square: Grid) -> Grid:
    """Sums up each region's fine detail, normalised so that faint marks count as much as bold."""
    grey = np.asarray(cv2.cvtColor(square, cv2.COLOR_RGB2GRAY))
    regions = _regions(_softened(grey, 0.8) - _softened(grey, 2.5))
    amounts = np.hypot(regions.std(axis=(2, 3)), HAIRLINE_FLOOR)
    return np.asarray(60 * _against_noise(regions, b"detail") / amounts)


def _softened(channel: cv2.typing.MatLike, spread: float) -> Grid:
    return np.asarray(cv2.GaussianBlur(channel, (0, 0), spread))


def _regions(grey: Grid) -> Grid:
    """Splits a picture into half-overlapping regions, so one chance match cannot hide a change."""
    step = len(grey) // (REGIONS + 1)
    return sliding_window_view(grey, (2 * step, 2 * step))[::step, ::step]


def _against_noise(regions: Grid, seed: bytes) -> Grid:
    """Projects each region onto the same fixed noise pattern, which sums to zero."""
    side = regions.shape[-1]
    # A hash gives the same noise in every version of NumPy.
    bits = np.frombuffer(hashlib.shake_128(seed).digest(side * side), np.uint8) & 1
    noise = (bits - bits.mean()).reshape(side, side) * 2 / side
    return np.asarray((regions * noise).sum(axis=(2, 3)))


def _encoded(grid: NDArray[np.number]) -> str:
    return b64encode(np.rint(grid).clip(0, 255).astype(np.uint8).tobytes()).decode()


@lru_cache(maxsize=256)
def _grids(kept: Fingerprint) -> _Grids:
    colours, edges, checksums, hairlines = (
        np.frombuffer(b64decode(text), np.uint8).astype(np.float32)
        for text in (kept.colours, kept.edges, kept.checksums, kept.hairlines)
    )
    return _Grids(
        aspect=kept.width / kept.height,
        colours=colours.reshape(COLOUR_CELLS, COLOUR_CELLS, 3).transpose(2, 0, 1),
        edges=np.column_stack(np.divmod(edges, 16)).reshape(EDGE_CELLS, EDGE_CELLS),
        checksums=checksums.reshape(REGIONS, REGIONS),
        hairlines=hairlines.reshape(REGIONS, REGIONS) - 128,
    )
