"""Compares an opening in a finished photo with the art that was put there."""

from dataclasses import dataclass

import cv2
import numpy as np

from shopforge.imaging.compositor.plate import grown, reaching_border
from shopforge.imaging.compositor.quads import square_on
from shopforge.imaging.pixels import Pixels, averaged
from shopforge.messages.pack.scenes import Quad

_SIDE, _RIM = 200, 5
# A shadow leaves at least this share of the light, and glare adds at most this many levels.
_DEEPEST_SHADOW, _GLARE = 0.42, 80
# A stem that is too thin to see at this size may be this long.
_STEM = 7


@dataclass(frozen=True)
class Unlike:
    """The shares of an opening that differ from its art by more than light and shadow explain."""

    # Whatever stands in front has to cross the frame, so marks that do not are in the frame.
    marks: float
    total: float


def compare(photo: Pixels, corners: Quad, art: Pixels) -> Unlike:
    seen, meant = (
        cv2.GaussianBlur(picture, (0, 0), 1)[_RIM:-_RIM, _RIM:-_RIM].astype(np.float32)
        for picture in (square_on(photo, np.array(corners), _SIDE), averaged(art, _SIDE, _SIDE))
    )
    light = np.clip(np.percentile((seen + 10) / (meant + 10), 70, axis=(0, 1)), 0.5, 1)
    lit = meant * light
    unlike = ((seen < _DEEPEST_SHADOW * lit - 8) | (seen > lit + _GLARE)).any(axis=2)
    marks = unlike & ~reaching_border(grown(unlike, _STEM))
    return Unlike(marks=float(marks.mean()), total=float(unlike.mean()))
