"""Estimates prints' file sizes by encoding a sample of their tiles at a few scales."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.jpeg import encode_jpeg
from shopforge.imaging.pixels import LEAST_CUBIC_SCALE, Pixels, resized, size_of
from shopforge.imaging.print_sheet import placement
from shopforge.imaging.sizes import sizes_up_to
from shopforge.messages.pack.prints import PrintLayout, PrintWeight

WEIGHED_QUALITIES = (80, 85, 90)

Floats = NDArray[np.float64]

# Four of the encoder's 16 px units in a row.
_TILE_WIDTH, _TILE_HEIGHT = 64, 16
_TILES = 192
_GRID = 64
# Resampled round each tile and then cut off, so that its edges are as in the whole print.
_TILE_MARGIN = 4
_SCALE_STEP = 1.8
# With fitted tables, 16x16 px of one colour cost two bits for each of six blocks.
_FLAT_BYTES_PER_PIXEL = 12 / 8 / 256
_HEADER_BYTES = len(encode_jpeg(np.zeros((16, 16, 3), np.uint8), 90, optimise=True))


def estimate_print_bytes(pixels: Pixels, layouts: Sequence[PrintLayout]) -> tuple[PrintWeight, ...]:
    """Estimates the optimised JPEG's bytes for every size up to each layout's, at each quality."""
    art = size_of(pixels)
    prints = [
        (layout, size, *placement(layout, art, layout.dimensions(size)))
        for layout in layouts
        for size in sizes_up_to(layout.size)
    ]
    if not prints:
        return ()
    detail = _detail_map(pixels)
    scales = _scales_to_sample([place.width / kept.width for _, _, kept, place in prints])
    spots = _sample_points(detail)
    log_costs = np.log([_detail_costs(pixels, spots, scale) for scale in scales]).T
    weights = []
    for layout, size, kept, place in prints:
        detailed_pixels = _pixels_of_average_detail(detail, layout, place, size.area)
        log_scale = math.log(place.width / kept.width)
        for quality, log_cost in zip(WEIGHED_QUALITIES, log_costs, strict=True):
            cost = math.exp(np.interp(log_scale, np.log(scales), log_cost))
            total = _HEADER_BYTES + size.area * _FLAT_BYTES_PER_PIXEL + detailed_pixels * cost
            weights.append(PrintWeight(size=size, quality=quality, bytes=round(total)))
    return tuple(weights)


def _scales_to_sample(needed: list[float]) -> list[float]:
    """Picks evenly spaced scales on each side of the one where the resampling method changes."""
    softened = [scale for scale in needed if scale < LEAST_CUBIC_SCALE]
    cubic = [scale for scale in needed if scale >= LEAST_CUBIC_SCALE]
    scales: list[float] = []
    for side in filter(None, (softened, cubic)):
        steps = math.ceil(math.log(max(side) / min(side), _SCALE_STEP))
        scales.extend(np.geomspace(min(side), max(side), steps + 1))
    return scales


def _detail_map(pixels: Pixels) -> Floats:
    """How busy the picture is at each point of a grid, at full resolution."""
    height, width = pixels.shape[:2]
    centres = (np.arange(_GRID) + 0.5) / _GRID
    rows = np.clip((centres * height).astype(int)[:, None] + np.arange(-6, 7, 3), 0, height - 1)
    columns = np.clip((centres * width).astype(int)[:, None] + np.arange(-24, 25, 3), 0, width - 1)
    patches = pixels[rows.ravel()][:, columns.ravel(), 1].astype(np.float32)
    patches = patches.reshape(_GRID, rows.shape[1], _GRID, columns.shape[1])
    across, down = (np.sqrt(np.abs(np.diff(patches, axis=axis))).mean((1, 3)) for axis in (3, 1))
    return np.asarray(across + down + 1e-3, dtype=np.float64)


def _sample_points(detail: Floats) -> Floats:
    """Picks points, as (y, x) shares, spread evenly from the calmest to the busiest."""
    by_detail = np.argsort(detail, axis=None, kind="stable")
    chosen = by_detail[((np.arange(_TILES) + 0.5) * detail.size / _TILES).astype(int)]
    return np.asarray((np.column_stack(np.divmod(chosen, _GRID)) + 0.5) / _GRID, dtype=np.float64)


def _detail_costs(pixels: Pixels, spots: Floats, scale: float) -> list[float]:
    """Bytes a pixel, above those of a flat colour, at each quality."""
    mosaic = _centred_tones(_tiles(pixels, spots, scale)).reshape(-1, _TILE_WIDTH, 3)
    area = len(mosaic) * _TILE_WIDTH
    encoded = (len(encode_jpeg(mosaic, quality, optimise=True)) for quality in WEIGHED_QUALITIES)
    return [max(1e-6, (total - _HEADER_BYTES) / area - _FLAT_BYTES_PER_PIXEL) for total in encoded]


def _tiles(pixels: Pixels, spots: Floats, scale: float) -> NDArray[np.uint8]:
    """The tile of the print at each spot. Their patches are stacked, and resized as one."""
    down, across = (
        math.ceil((side + 2 * _TILE_MARGIN) / scale) for side in (_TILE_HEIGHT, _TILE_WIDTH)
    )
    missing = np.maximum(np.subtract((down, across, 3), pixels.shape), 0)
    if missing.any():
        pixels = np.pad(pixels, [(0, each) for each in missing], mode="symmetric")
    room = np.subtract(pixels.shape[:2], (down, across))
    corners = np.rint(spots * pixels.shape[:2] - (down / 2, across / 2)).clip(0, room).astype(int)
    stack = np.concatenate([pixels[y : y + down, x : x + across] for y, x in corners.tolist()])
    scaled = resized(stack, *(round(side * scale) for side in size_of(stack)))
    tops = np.rint(np.arange(len(spots)) * down * scale).astype(int) + _TILE_MARGIN
    rows = tops[:, None] + np.arange(_TILE_HEIGHT)
    return np.asarray(scaled[rows, _TILE_MARGIN : _TILE_MARGIN + _TILE_WIDTH], np.uint8)


def _centred_tones(tiles: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Centres each tile's tones, as jumps between tiles would inflate the estimate."""
    darkest, brightest = tiles.min(axis=1).min(axis=1), tiles.max(axis=1).max(axis=1)
    shift = (255 - (brightest - darkest)) // 2 - darkest
    # Bytes wrap round, so a shift downwards is an addition too.
    return np.asarray(tiles + np.tile(shift[:, None, None], (1, 1, _TILE_WIDTH, 1)), dtype=np.uint8)


def _pixels_of_average_detail(
    detail: Floats, layout: PrintLayout, place: PixelBox, area: int
) -> float:
    """Measures a print's detail, as the number of averagely detailed pixels that would match it.

    A crop may keep the busy part, a mat has no detail, and an extended background has its grain.
    """
    window = layout.window
    rows = slice(int(window.top * _GRID), math.ceil(window.bottom * _GRID))
    columns = slice(int(window.left * _GRID), math.ceil(window.right * _GRID))
    placed = place.width * place.height
    edges = detail[:, [0, -1]] if place.left else detail[[0, -1]]
    border = 0 if layout.mat else (area - placed) * edges.mean()
    return float((placed * detail[rows, columns].mean() + border) / detail.mean())
