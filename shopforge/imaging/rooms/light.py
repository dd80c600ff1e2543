"""Daylight in three parts: the room's glow, a broad window, and the sun through that window."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shopforge.imaging.rgb import Rgb
from shopforge.imaging.rooms.fields import Field, field, ramp, tint, unit
from shopforge.imaging.rooms.sunpatches import SunPatch

# What each part gives a surface that faces the camera.
GLOW = field([0.415, 0.39, 0.365]).reshape(3, 1, 1)
WINDOW = field([0.5, 0.505, 0.515]).reshape(3, 1, 1)
SUN = field([1.0, 0.94, 0.84]).reshape(3, 1, 1)


@dataclass(frozen=True)
class Daylight:
    # -1 for a window on the left, 1 for one on the right.
    side: int
    patch: SunPatch
    sun_strength: float

    @property
    def to_window(self) -> Field:
        return unit(self.side * 1.05, -0.55, 1)

    @property
    def to_sun(self) -> Field:
        return unit(self.side * 1.15, -0.72, 1)


@dataclass(frozen=True)
class Finish:
    colour: Rgb
    # From 0, chalky, to 1, glazed.
    gloss: float = 0.0
    metal: bool = False


class Reach(NamedTuple):
    """How much of each part of the daylight arrives, from 0 to about 1."""

    glow: Field
    window: Field
    sun: Field

    def part(self, index: tuple[slice, slice]) -> "Reach":
        return Reach(self.glow[index], self.window[index], self.sun[index])

    def dimmed(self, share: Field) -> "Reach":
        return Reach(self.glow * share, self.window * share, self.sun * share)


def shade(daylight: Daylight, finish: Finish, tone: Field, normals: Field, reach: Reach) -> Field:
    """The light that leaves a surface. `tone` is its texture, as a factor on its colour."""
    to_window, to_sun = daylight.to_window, daylight.to_sun
    # A broad source wraps a little way round a form.
    window = np.maximum(_dot(normals, to_window) + 0.15, 0) / (to_window[2] + 0.2)
    sun = np.clip(_dot(normals, to_sun) / to_sun[2], 0, 1.2) * daylight.sun_strength
    glow = 0.66 + 0.34 * normals[2] - 0.36 * normals[1]
    light = GLOW * (glow * reach.glow) + WINDOW * (window * reach.window) + SUN * (sun * reach.sun)
    colour = tint(finish.colour) * tone
    if not finish.gloss:
        return field(colour * light)
    mirrored = _surroundings(daylight, normals, finish.gloss) * reach.window
    if finish.metal:
        return field(colour * (0.3 * light + 0.55 * mirrored) + 0.008 * mirrored**2)
    grazing = 1 - normals[2]
    return field(colour * light + finish.gloss * (0.045 + 0.3 * grazing**3) * mirrored)


def _dot(vectors: Field, direction: Field) -> Field:
    return field(vectors[0] * direction[0] + vectors[1] * direction[1] + vectors[2] * direction[2])


def _surroundings(daylight: Daylight, normals: Field, gloss: float) -> Field:
    """What a mirror would show: a tall bright window, a pale ceiling and a dark floor."""
    ray = normals * (2 * normals[2])
    ray[2] -= 1
    blur = 0.5 - 0.42 * gloss
    bearing = np.arctan2(ray[0] * daylight.side, ray[2])
    across = ramp(np.abs(bearing - 0.9), 0.26 + blur, 0.26 - blur)
    window = across * ramp(np.abs(ray[1] + 0.25), 0.45 + blur, 0.45 - blur)
    opposite = ramp(np.abs(bearing + 1.5), 0.3 + blur, 0)
    return field(0.15 + 0.75 * ramp(ray[1], 0.35, -0.8) + (1 + 5 * gloss) * window + 0.5 * opposite)
