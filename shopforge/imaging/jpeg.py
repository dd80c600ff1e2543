"""Writes baseline 4:2:0 JPEGs that say they are sRGB."""

import struct

import cv2
import numpy as np
import simplejpeg
from numpy.typing import NDArray

from shopforge.imaging.pixels import Pixels
from shopforge.imaging.srgb import SRGB_PROFILE

Plane = NDArray[np.uint8]

_START = b"\xff\xd8"
# A baseline frame of three 8-bit planes. Its height and width follow.
_FRAME = b"\xff\xc0\x00\x11\x08"
_JFIF = 0xE0
_ICC = 0xE2
# Both encoders begin with the start marker and a JFIF segment that gives no density.
_ENCODERS_HEADER = 20


def encode_jpeg(pixels: Pixels, quality: int, *, optimise: bool = False) -> bytes:
    """Encodes a JPEG. `optimise` gives the same pixels in a smaller file, more slowly."""
    bgr = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), dtype=np.uint8)
    return encode_bgr(bgr, quality, dpi=None, optimise=optimise)


def encode_bgr(bgr: NDArray[np.uint8], quality: int, *, dpi: int | None, optimise: bool) -> bytes:
    """Encodes pixels that are already in OpenCV's order, to avoid copying a large picture."""
    options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, int(optimise)]
    return _labelled(cv2.imencode(".jpg", bgr, options)[1].data, dpi)


def blank_planes(width: int, height: int) -> tuple[Plane, Plane, Plane]:
    """Allocates the planes for `encode_planes`. An odd side gets a spare row or column of luma."""
    rows, columns = (height + 1) // 2, (width + 1) // 2
    blue, red = np.empty((2, rows, columns), np.uint8)
    return np.empty((2 * rows, 2 * columns), np.uint8), blue, red


def encode_planes(
    planes: tuple[Plane, Plane, Plane], width: int, height: int, quality: int, *, dpi: int | None
) -> bytes:
    """Encodes luma and chroma planes as a JPEG.

    With an odd side, the encoder reads past the end of the luma and may crash. So the spare row and
    column are encoded too, and the frame header is then edited to leave them out.
    """
    luma = planes[0]
    luma[height:] = luma[height - 1]
    luma[:, width:] = luma[:, width - 1 : width]
    encoded = bytearray(simplejpeg.encode_jpeg_yuv_planes(*planes, quality))
    struct.pack_into(">HH", encoded, encoded.index(_FRAME) + len(_FRAME), height, width)
    return _labelled(memoryview(encoded), dpi)


def header(dpi: int | None) -> bytes:
    """The bytes that begin every JPEG written here."""
    density = struct.pack(">BHH", 1, dpi, dpi) if dpi else struct.pack(">BHH", 0, 1, 1)
    jfif = _segment(_JFIF, b"JFIF\0\x01\x01" + density + b"\0\0")
    return _START + jfif + _segment(_ICC, b"ICC_PROFILE\0\x01\x01" + SRGB_PROFILE)


def _labelled(encoded: memoryview, dpi: int | None) -> bytes:
    return header(dpi) + encoded[_ENCODERS_HEADER:]


def _segment(marker: int, content: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content
