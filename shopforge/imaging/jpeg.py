"""Writes baseline JPEGs that say they are sRGB."""

import struct

import cv2

from shopforge.imaging.colour import SRGB_PROFILE
from shopforge.imaging.pixels import Pixels

_START = b"\xff\xd8"
_JFIF = 0xE0
_ICC = 0xE2


def encode_jpeg(
    pixels: Pixels, quality: int, *, dpi: int | None = None, optimise: bool = False
) -> bytes:
    """`optimise` fits the Huffman tables to the picture: the same pixels, smaller and slower."""
    options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, int(optimise)]
    encoded = cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), options)[1]
    return _header(dpi) + encoded[20:].tobytes()


def _header(dpi: int | None) -> bytes:
    density = struct.pack(">BHH", 1, dpi, dpi) if dpi else struct.pack(">BHH", 0, 1, 1)
    jfif = _segment(_JFIF, b"JFIF\0\x01\x01" + density + b"\0\0")
    return _START + jfif + _segment(_ICC, b"ICC_PROFILE\0\x01\x01" + SRGB_PROFILE)


def _segment(marker: int, content: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content
