"""Draws an artwork on a print's sheet, following its layout. Works on RGB or on a single plane."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.pixels import averaged
from shopforge.messages.pack.prints import Fit, PrintLayout

Raster = NDArray[np.uint8]
# Resizes its first argument into its second.
Resample = Callable[[Raster, Raster], None]

# How much of a plain edge a border is grown from, as a share of the artwork's short side.
GROUND_DEPTH = 0.015
# Framers leave a little more mat below a picture, or it seems to sink.
_SHARE_OF_MAT_ABOVE = 0.46
_TONES_ALONG_AN_EDGE = 96
_GOLDEN_STEP = 0.382


def placement(
    layout: PrintLayout, art: tuple[int, int], sheet: tuple[int, int]
) -> tuple[PixelBox, PixelBox]:
    """Returns the box to take from the artwork, and the box on the sheet that it goes to.

    `art` and `sheet` are each a width and a height.
    """
    (art_width, art_height), (width, height) = art, sheet
    window = layout.window
    if layout.fit is Fit.CROP:
        # The ISO sizes differ a little in shape, so the window is trimmed to this very sheet.
        scale = max(width / (art_width * window.width), height / (art_height * window.height))
        left, across = _span((window.left + window.right) / 2, width / scale, art_width)
        top, down = _span((window.top + window.bottom) / 2, height / scale, art_height)
        return PixelBox(left, top, across, down), PixelBox(0, 0, width, height)
    kept, margin = PixelBox.of_window(window, *art), layout.mat * min(sheet)
    scale = min((width - 2 * margin) / kept.width, (height - 2 * margin) / kept.height)
    left, across = _span(0.5, kept.width * scale, width)
    top, down = _span(0.5, kept.height * scale, height)
    if layout.mat:
        top = round(margin + (height - down - 2 * margin) * _SHARE_OF_MAT_ABOVE)
    return kept, PixelBox(left, top, across, down)


def _span(centre: float, length: float, whole: int) -> tuple[int, int]:
    pixels = min(whole, max(1, round(length)))
    return min(max(round(centre * whole - pixels / 2), 0), whole - pixels), pixels


def draw(art: Raster, sheet: Raster, place: PixelBox, mat: Raster | None, fill: Resample) -> None:
    """Draws the art, and fills the rest with the mat's colour or the art's own background."""
    fill(art, place.of(sheet))
    right, bottom = place.right, place.bottom
    if mat is not None:
        row = np.broadcast_to(mat, sheet.shape[1:]).copy()
        sheet[: place.top] = sheet[bottom:] = row
        sheet[:, : place.left] = row[: place.left]
        sheet[:, right:] = row[right:]
        return
    depth = max(1, round(GROUND_DEPTH * min(place.width, place.height)))
    columns = sheet.swapaxes(0, 1)
    _continue_ground(columns[::-1], sheet.shape[1] - place.left, depth)
    _continue_ground(columns, right, depth)
    _continue_ground(sheet[::-1], sheet.shape[0] - place.top, depth)
    _continue_ground(sheet, bottom, depth)


def _continue_ground(rows: Raster, edge: int, depth: int) -> None:
    """Fills the rows from `edge` on with the tone and the grain of those just before it."""
    if edge == len(rows):
        return
    strip = rows[edge - depth : edge][::-1].astype(np.float32, order="C")
    tones = _smoothed_along(strip)
    grain = strip - tones
    # A speck must not be repeated across the border.
    limit = 3 * float(np.median(np.abs(grain[:, ::8])))
    # The median passes over a hairline at the very edge.
    tone = np.median(tones[: depth // 3 + 1], axis=0)
    if limit < 0.5 or depth < 2:
        rows[edge:] = np.rint(tone).astype(np.uint8)
        return
    step = depth // 2
    bands = _repeats(np.clip(grain, -limit, limit), step)
    for start in range(edge, len(rows), step):
        rows[start : start + step] = np.clip(next(bands) + tone + 0.5, 0, 255)[: len(rows) - start]


def _repeats(grain: NDArray[np.float32], step: int) -> Iterator[NDArray[np.float32]]:
    """Endless bands of grain. Each slides along and fades into the next, so no pattern shows."""
    turn = np.linspace(0, np.pi / 2, step, dtype=np.float32).reshape(-1, *[1] * (grain.ndim - 1))
    fading = grain[:step]
    while True:
        grain = np.roll(grain, round(grain.shape[1] * _GOLDEN_STEP), axis=1)
        yield fading * np.cos(turn) + grain[:step] * np.sin(turn)
        fading = grain[step : 2 * step]


def _smoothed_along(strip: NDArray[np.float32]) -> NDArray[np.float32]:
    depth, length = strip.shape[:2]
    coarse = (min(length, _TONES_ALONG_AN_EDGE), depth)
    tones = cv2.blur(averaged(strip, *coarse), (5, 1), borderType=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(tones, (length, depth)), dtype=np.float32)
