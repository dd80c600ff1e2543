"""Reads the images that owners keep, upright and in sRGB."""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import AvifImagePlugin, ExifTags, Image, TiffImagePlugin, WebPImagePlugin

from shopforge.errors import UnusableInputError
from shopforge.imaging.colour import SrgbConverter
from shopforge.imaging.pixels import Pixels, resized

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".webp", ".heic", ".heif", ".avif", ".bmp"}
)
# Half as much again as a 24x36 in print at 300 DPI. Reading one takes up to 1 GB.
MAX_PIXELS = 120_000_000
# Images above this are decoded one at a time, so that two threads cannot double that peak.
_LARGE_PIXELS = 40_000_000
_BAND_PIXELS = 250_000
_SUFFIX_OF_FORMAT = {
    "JPEG": ".jpg",
    "PNG": ".png",
    TiffImagePlugin.TiffImageFile.format: ".tif",
    WebPImagePlugin.WebPImageFile.format: ".webp",
    AvifImagePlugin.AvifImageFile.format: ".avif",
    "HEIF": ".heic",
    "BMP": ".bmp",
}
_DAMAGED = "the file is damaged or cut short. Export or download it again."
_large_decode = threading.Lock()

pillow_heif.register_heif_opener()
# MAX_PIXELS takes its place, with a message that gives the size.
Image.MAX_IMAGE_PIXELS = None
# Pillow warns of damaged metadata and reads the picture all the same.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


class UnreadableImageError(UnusableInputError):
    """The message is the cause alone: callers put the file's name before it."""


class TooManyPixelsError(UnusableInputError):
    """The message is the cause alone: callers put the file's name before it."""


@dataclass(frozen=True)
class ImageInfo:
    width: int
    height: int
    # By the file's content, whatever its name says.
    suffix: str


def measure(source: bytes | Path) -> ImageInfo:
    """The upright size, from the header alone: damage further in shows only on `load`."""
    with _opened(source) as image:
        width, height = image.size
        if _orientation(image) >= 5:
            width, height = height, width
        # A phone's JPEG with a depth map attached opens as MPO.
        return ImageInfo(width, height, _SUFFIX_OF_FORMAT.get(image.format or "", ".jpg"))


def load(data: bytes, long_side: int | None = None) -> Pixels:
    """The picture over white. With `long_side`, no larger than that, and quicker for a JPEG."""
    return _load(data, long_side, keep_alpha=False)


def load_with_alpha(data: bytes) -> NDArray[np.uint8]:
    """Height x width x 4, RGBA, not premultiplied. Opaque where the file has no transparency."""
    return _load(data, None, keep_alpha=True)


def _load(data: bytes, long_side: int | None, *, keep_alpha: bool) -> NDArray[np.uint8]:
    with _opened(data) as image:
        orientation = _orientation(image)
        scale = min(1, long_side / max(image.size)) if long_side else 1
        width, height = (max(1, round(side * scale)) for side in image.size)
        if scale < 1:
            image.draft(None, (width, height))
        with _large_decode if math.prod(image.size) > _LARGE_PIXELS else nullcontext():
            pixels = _decoded(image, keep_alpha)
            image.close()
            if scale < 1:
                pixels = resized(pixels, width, height)
            return _upright(pixels, orientation)


def _decoded(image: Image.Image, keep_alpha: bool) -> NDArray[np.uint8]:
    converter = SrgbConverter(image, keep_alpha=keep_alpha)
    width, height = image.size
    pixels = np.empty((height, width, 4 if keep_alpha else 3), np.uint8)
    # In bands, because each step of a conversion would otherwise copy the whole picture.
    rows = max(1, _BAND_PIXELS // width)
    for top in range(0, height, rows):
        band = image.crop((0, top, width, min(height, top + rows)))
        pixels[top : top + rows] = converter.convert(band)
    return pixels


@contextmanager
def _opened(source: bytes | Path) -> Iterator[Image.Image]:
    with _stream(source) as stream:
        start = stream.read(512)
        try:
            with Image.open(stream, formats=tuple(_SUFFIX_OF_FORMAT)) as image:
                _check_size(*image.size)
                yield image
        except Image.UnidentifiedImageError as error:
            raise UnreadableImageError(_what_it_is_instead(start)) from error
        except (UnusableInputError, MemoryError):
            raise
        # Each of the decoders has errors of its own for a damaged file.
        except Exception as error:
            raise UnreadableImageError(_DAMAGED) from error


def _stream(source: bytes | Path) -> BinaryIO:
    try:
        return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)
    except OSError as error:
        raise UnreadableImageError(f"the file cannot be read ({error.strerror}).") from error


def _what_it_is_instead(start: bytes) -> str:
    if not start:
        return "the file is empty. Export or download it again."
    if start.startswith((b"\xff\xd8", b"\x89PNG")):
        return _DAMAGED
    for mark, kind in ((b"8BPS", "a Photoshop file"), (b"%PDF", "a PDF"), (b"<svg", "an SVG")):
        if mark in start:
            return f"it is {kind}. Export it as a JPEG, PNG or TIFF."
    return "it is not an image that ShopForge can read. Export it as a JPEG, PNG or TIFF."


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise TooManyPixelsError(
            f"at {width}x{height} px it is over the limit of {MAX_PIXELS // 10**6} megapixels. "
            "Export it smaller: 7200x10800 px fills the largest print."
        )


def _orientation(image: Image.Image) -> int:
    """The EXIF turn that is still to be made."""
    # Pillow turns a TIFF by itself.
    if image.format == "TIFF":
        return 1
    try:
        # A PNG's own `getexif` would decode the whole picture to look behind it.
        orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
    except Exception:
        return 1
    return orientation if isinstance(orientation, int) and 1 <= orientation <= 8 else 1


def _upright(pixels: NDArray[np.uint8], orientation: int) -> NDArray[np.uint8]:
    if orientation >= 5:
        pixels = np.asarray(cv2.transpose(pixels), dtype=np.uint8)
    flip = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}.get(orientation)
    if flip is not None:
        cv2.flip(pixels, flip, dst=pixels)
    return pixels
