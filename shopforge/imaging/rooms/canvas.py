"""The photo being painted, and the film that turns light into levels."""

import cv2
import numpy as np
from numpy.random import Generator

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.pixels import Pixels
from shopforge.imaging.rgb import from_linear
from shopforge.imaging.rooms.fields import Field, field, speckle

# Light is recorded truly up to the shoulder; above it, highlights roll off instead of clipping.
_SHOULDER = 0.78
_BRIGHTEST = 4.0
_GRAIN_LEVELS = 1.1


def _film() -> Pixels:
    light = np.linspace(0, _BRIGHTEST, 2**16)
    headroom = 1 - _SHOULDER
    rolled = _SHOULDER + headroom * np.tanh((light - _SHOULDER) / headroom)
    light = np.where(light > _SHOULDER, rolled, light)
    return np.asarray(np.rint(from_linear(light) * 255), dtype=np.uint8)


_FILM = _film()


def develop(light: Field) -> Pixels:
    """Turns three planes of linear light into sRGB."""
    steps = (2**16 - 1) / _BRIGHTEST
    planes = [
        cv2.LUT(cv2.addWeighted(plane, steps, plane, 0, 0, dtype=cv2.CV_16U), _FILM)
        for plane in field(light)
    ]
    return np.asarray(cv2.merge(planes), dtype=np.uint8)


class Canvas:
    def __init__(self, photo: PixelBox) -> None:
        self._photo = photo
        self._pixels: Pixels = np.zeros((*photo.shape, 3), np.uint8)

    def paint(self, box: PixelBox, light: Field, cover: Field | None = None) -> None:
        self.paste(box, develop(np.broadcast_to(light, (3, *box.shape))), cover)

    def paste(self, box: PixelBox, pixels: Pixels, cover: Field | None = None) -> None:
        seen = box.within(self._photo)
        if not seen.width or not seen.height:
            return
        source, target = seen.slices(box), seen.slices(self._photo)
        if cover is None:
            self._pixels[target] = pixels[source]
            return
        over = np.ascontiguousarray(np.broadcast_to(field(cover), box.shape)[source])
        self._pixels[target] = cv2.blendLinear(pixels[source], self._pixels[target], over, 1 - over)

    def photograph(self, rng: Generator) -> Pixels:
        """Adds a lens's softness and a sensor's grain, which also hides banding."""
        lens = field([0.09, 0.82, 0.09])
        soft = cv2.sepFilter2D(self._pixels, -1, lens, lens)
        grain = np.rint(speckle(rng, self._photo.shape, 1.4) * _GRAIN_LEVELS).astype(np.int8)
        return np.asarray(cv2.add(soft, cv2.merge([grain] * 3), dtype=cv2.CV_8U), dtype=np.uint8)
