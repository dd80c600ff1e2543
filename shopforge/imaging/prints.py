"""Renders print files."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.cores import in_parallel
from shopforge.imaging.jpeg import Plane, blank_planes, encode_bgr, encode_planes
from shopforge.imaging.pixels import Pixels, resize_into, size_of
from shopforge.imaging.print_sheet import Raster, draw, placement
from shopforge.imaging.rgb import from_hex
from shopforge.imaging.sizes import DPI
from shopforge.messages.pack.prints import PrintLayout, PrintSize

Planes = tuple[Plane, Plane, Plane]

# A band of this many rows stays in the processor's cache.
_BAND_ROWS = 32


class PrintMaster:
    """Renders many prints of one artwork, and prepares it once.

    A JPEG stores brightness at full size and colour at half. Resizing those planes, in place of
    red, green and blue, is half the work and spares the encoder its own conversion.
    """

    def __init__(self, pixels: Pixels) -> None:
        self._pixels = pixels
        self._planes: Planes | None = None

    def render_each(self, layouts: Sequence[PrintLayout], quality: int) -> Iterator[bytes]:
        """Starts to render each layout at its own size, on all cores."""
        self._prepare()
        return in_parallel(lambda layout: self.render(layout, layout.size, quality), layouts)

    def render(
        self, layout: PrintLayout, size: PrintSize, quality: int, *, optimise: bool = False
    ) -> bytes:
        """Renders the JPEG at any size of the layout's ratio. `optimise` is smaller and slower."""
        width, height = layout.dimensions(size)
        if not optimise:
            return self._from_planes(layout, width, height, quality, DPI)
        # The encoder that takes planes cannot optimise.
        sheet = preview_print(self._pixels, layout, width, height)
        cv2.cvtColor(sheet, cv2.COLOR_RGB2BGR, dst=sheet)
        return encode_bgr(sheet, quality, dpi=DPI, optimise=True)

    def preview(self, layout: PrintLayout, long_side: int, quality: int) -> bytes:
        """Renders a JPEG of the whole print, for a screen."""
        scale = long_side / layout.size.long_px
        width, height = (round(side * scale) for side in layout.dimensions(layout.size))
        return self._from_planes(layout, width, height, quality, dpi=None)

    def _from_planes(
        self, layout: PrintLayout, width: int, height: int, quality: int, dpi: int | None
    ) -> bytes:
        kept, place = placement(layout, size_of(self._pixels), (width, height))
        mat = _mat_colour(layout)
        tones = [None] * 3 if mat is None else [plane[0] for plane in _planes_of(mat[None, None])]
        planes, (luma, blue, red) = self._prepare(), blank_planes(width, height)
        draw(kept.of(planes[0]), luma[:height, :width], place, tones[0], resize_into)
        for source, target, tone in zip(planes[1:], (blue, red), tones[1:], strict=True):
            draw(kept.of(source), target, _halved(place), tone, _resize_chroma)
        return encode_planes((luma, blue, red), width, height, quality, dpi=dpi)

    def _prepare(self) -> Planes:
        self._planes = self._planes or _planes_of(self._pixels)
        return self._planes


def preview_print(pixels: Pixels, layout: PrintLayout, width: int, height: int) -> Pixels:
    """Draws what the print shows, at any pixel size of about its shape."""
    kept, place = placement(layout, size_of(pixels), (width, height))
    sheet = np.empty((height, width, 3), np.uint8)
    draw(kept.of(pixels), sheet, place, _mat_colour(layout), resize_into)
    return sheet


def _mat_colour(layout: PrintLayout) -> Raster | None:
    if not layout.mat or not layout.border_colour:
        return None
    return np.array(from_hex(layout.border_colour), np.uint8)


def _planes_of(pixels: Pixels) -> Planes:
    luma, blue, red = np.empty((3, *pixels.shape[:2]), np.uint8)
    for top in range(0, len(pixels), _BAND_ROWS):
        rows = slice(top, top + _BAND_ROWS)
        cv2.split(
            cv2.cvtColor(pixels[rows], cv2.COLOR_RGB2YCrCb), [luma[rows], red[rows], blue[rows]]
        )
    return luma, blue, red


def _halved(box: PixelBox) -> PixelBox:
    left, top = box.left // 2, box.top // 2
    right, bottom = (box.right + 1) // 2, (box.bottom + 1) // 2
    return PixelBox(left, top, right - left, bottom - top)


def _resize_chroma(source: Raster, target: Raster) -> None:
    """Resizes a colour plane. From half size up, it matches averaging without being softened."""
    scale = target.shape[1] / source.shape[1]
    if scale < 0.45:
        resize_into(source, target)
    else:
        method = cv2.INTER_LINEAR if scale < 0.7 else cv2.INTER_CUBIC
        cv2.resize(source, size_of(target), dst=target, interpolation=method)
