"""Renders print files."""

from collections.abc import Sequence

import numpy as np

from shopforge.imaging.jpeg import encode_jpeg
from shopforge.imaging.pixels import Pixels, resized
from shopforge.imaging.sizes import DPI, sizes_up_to
from shopforge.messages.prints import PrintLayout, PrintSize, PrintWeight

WEIGHED_QUALITIES = (80, 85, 90)


def render_print(
    pixels: Pixels, layout: PrintLayout, size: PrintSize, quality: int, *, optimise: bool = False
) -> bytes:
    sheet = preview_print(pixels, layout, *layout.dimensions(size))
    return encode_jpeg(sheet, quality, dpi=DPI, optimise=optimise)


def preview_print(pixels: Pixels, layout: PrintLayout, width: int, height: int) -> Pixels:
    rows, columns = pixels.shape[:2]
    if layout.border_colour is None:
        window = layout.window
        kept = pixels[
            round(window.top * rows) : round(window.bottom * rows),
            round(window.left * columns) : round(window.right * columns),
        ]
        return resized(kept, width, height)
    scale = min(width / columns, height / rows)
    art = resized(pixels, max(1, round(columns * scale)), max(1, round(rows * scale)))
    sheet = np.full((height, width, 3), list(bytes.fromhex(layout.border_colour[1:])), np.uint8)
    top, left = (height - art.shape[0]) // 2, (width - art.shape[1]) // 2
    sheet[top : top + art.shape[0], left : left + art.shape[1]] = art
    return sheet


def weigh_prints(pixels: Pixels, layouts: Sequence[PrintLayout]) -> tuple[PrintWeight, ...]:
    return tuple(
        PrintWeight(
            size=size,
            quality=quality,
            bytes=len(render_print(pixels, layout, size, quality, optimise=True)),
        )
        for layout in layouts
        for size in sizes_up_to(layout.size)
        for quality in WEIGHED_QUALITIES
    )
