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
_JFIF = 0xE0
_ICC = 0xE2
# Both encoders begin with the start marker and a JFIF segment that gives no density.
_ENCODERS_HEADER = 20


def encode_jpeg(
    pixels: Pixels, quality: int, *, dpi: int | None = None, optimise: bool = False
) -> bytes:
    """`optimise` fits the Huffman tables to the picture: the same pixels, smaller and slower."""
    bgr = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), dtype=np.uint8)
    return encode_bgr(bgr, quality, dpi=dpi, optimise=optimise)


def encode_bgr(bgr: NDArray[np.uint8], quality: int, *, dpi: int | None, optimise: bool) -> bytes:
    """For a picture too large to copy into OpenCV's channel order."""
    options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, int(optimise)]
    return _labelled(cv2.imencode(".jpg", bgr, options)[1].data, dpi)


def encode_planes(luma: Plane, blue: Plane, red: Plane, quality: int, *, dpi: int) -> bytes:
    """The two chroma planes have half the width and height of the luma, rounded up."""
    return _labelled(memoryview(simplejpeg.encode_jpeg_yuv_planes(luma, blue, red, quality)), dpi)


def header(dpi: int | None) -> bytes:
    """How each of these files begins."""
    density = struct.pack(">BHH", 1, dpi, dpi) if dpi else struct.pack(">BHH", 0, 1, 1)
    jfif = _segment(_JFIF, b"JFIF\0\x01\x01" + density + b"\0\0")
    return _START + jfif + _segment(_ICC, b"ICC_PROFILE\0\x01\x01" + SRGB_PROFILE)


def _labelled(encoded: memoryview, dpi: int | None) -> bytes:
    return header(dpi) + encoded[_ENCODERS_HEADER:]


def _segment(marker: int, content: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content
