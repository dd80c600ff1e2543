"""Reads the plates and mouldings that `tools/plates` has rendered into `data/`.

A plate is a photograph of a scene with nothing hung in it, and a map of the light there. A moulding
is one frame, traced alone, with the shadows that it casts. Both are measured in centimetres on the
plane of the paper, with y running down.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from pydantic import BaseModel

from shopforge.imaging.compositor.plate import as_rgb
from shopforge.imaging.compositor.quads import Array, between_centres, projected
from shopforge.imaging.photos.layout import Box
from shopforge.imaging.pixels import Pixels, resized
from shopforge.messages.pack.frames import Frame

DATA = Path(__file__).with_name("data")
# The level, in a map of light, that shows a colour as it is.
FULL_LIGHT = 150
# In levels of 255.
_GRAIN = 1.3

_Row = tuple[float, float, float]


class PlateSpec(BaseModel, frozen=True):
    # The photograph's side in pixels, and the homography onto it from the plane.
    side: int
    matrix: tuple[_Row, _Row, _Row]
    # Where frames may go, and the shares of its spare width and height that lie left of and above
    # them.
    space: Box
    anchor: tuple[float, float]
    # The long side of the largest print that looks at home.
    largest: float
    # The share of the plate that an ordinary photo shows.
    view: float
    moulding: str
    # The frames' thickness, as a share of the moulding's own.
    rail: float
    # For a close-up: the sharpest row, as a share of the height.
    focus: float | None


class MouldingSpec(BaseModel, frozen=True):
    # The paper that it was traced round, and the width of its rails.
    paper: tuple[float, float]
    width: float
    # How far the pictures of the rails and of the shadows reach beyond the paper.
    rails_reach: float
    shadows_reach: float
    # The length of each rail's ends, which are never stretched.
    corner: float
    # The length in which its carving repeats, or 0.
    repeat: float


@dataclass(frozen=True)
class Moulding:
    spec: MouldingSpec
    # RGBA, multiplied by its alpha.
    rails: Array
    # How much of the sky's light, and of the sun's, still reaches the wall and the paper.
    shadows: Array

    def mirrored(self) -> "Moulding":
        """The same moulding, lit from the right."""
        return Moulding(self.spec, cv2.flip(self.rails, 1), cv2.flip(self.shadows, 1))


@cache
def plate_spec(name: str) -> PlateSpec:
    return PlateSpec.model_validate_json((DATA / "scenes" / name / "plate.json").read_bytes())


def backdrop(name: str, crop: Array, size: tuple[int, int]) -> tuple[Pixels, Array]:
    """A part of a plate's photograph and of its map of light. `crop` maps it onto `size`.

    The map's channels are the sky's light on the paper, the sun's light on it, and the sun's share
    of the light in the photograph.
    """
    folder, side = DATA / "scenes" / name, plate_spec(name).side
    # Resizing a part of whole pixels is several times as quick as a warp.
    corners = projected(np.array([(0, 0), size], float), np.linalg.inv(crop))
    (left, top), (right, bottom) = np.rint(corners).clip(0, side).astype(int).tolist()
    photo = resized(_read(folder / "photo.jpg")[top:bottom, left:right], *size)
    light = _read(folder / "light.png")
    matrix = between_centres(crop @ np.diag([side / len(light)] * 2 + [1]))
    seen = cv2.warpAffine(light, matrix[:2] / matrix[2, 2], size, borderMode=cv2.BORDER_REPLICATE)
    return _grainy(photo), seen


@lru_cache(maxsize=2)
def moulding(name: str, frame: Frame) -> Moulding:
    folder = DATA / "mouldings" / name
    spec = MouldingSpec.model_validate_json((folder / "moulding.json").read_bytes())
    straight = _read(folder / f"{frame}.webp", cv2.IMREAD_UNCHANGED)
    rails = cv2.cvtColor(cv2.cvtColor(straight, cv2.COLOR_BGRA2RGBA), cv2.COLOR_RGBA2mRGBA)
    return Moulding(spec, rails, _read(folder / "shadows.png"))


@cache
def _grain() -> Array:
    noise = np.random.default_rng(0).normal(0, _GRAIN, (251, 251))
    return np.rint(noise + 128).astype(np.uint8)


def _grainy(photo: Pixels) -> Pixels:
    height, width = photo.shape[:2]
    grain = np.pad(_grain(), ((0, height), (0, width)), "wrap")[:height, :width]
    return np.asarray(cv2.addWeighted(photo, 1, as_rgb(grain), 1, -128), np.uint8)


def _read(path: Path, mode: int = cv2.IMREAD_COLOR_RGB) -> Array:
    # OpenCV cannot open a path with non-ASCII letters on every system.
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), mode))
