"""The shapes that sunlight makes on a wall.

Each takes x and y in photo heights, x from the photo's middle towards the window's far side, and
answers how much sun arrives.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from shopforge.imaging.rooms.fields import Field, blurred, field, noise, ramp

SunPatch = Callable[[Field, Field, Generator], Field]

# How far the sun's rays drop for each step along the wall.
_SLANT = 0.52


def panes(x: Field, y: Field, rng: Generator) -> Field:
    """A casement window with glazing bars."""
    down = y - _SLANT * x
    opening = _band(x, -0.62, 0.2, 0.016) * _band(down, 0.2, 0.98, 0.018)
    bars = (1 - _band(x, -0.375, -0.345, 0.012)) * (1 - _band(x, -0.09, -0.06, 0.016))
    bars = bars * (1 - _band(down, 0.46, 0.485, 0.014)) * (1 - _band(down, 0.73, 0.755, 0.014))
    return field(opening * bars * _haze(x, y, rng))


def tall_window(x: Field, y: Field, rng: Generator) -> Field:
    """A French window, whose light runs on over the floor."""
    down = y - _SLANT * x
    opening = _band(x, -0.3, 0.8, 0.02) * _band(down, 0.06, 1.3, 0.02)
    bars = (1 - _band(x, 0.14, 0.175, 0.016)) * (1 - _band(x, 0.46, 0.5, 0.018))
    bars = bars * (1 - _band(down, 0.33, 0.355, 0.014)) * (1 - _band(down, 0.64, 0.665, 0.014))
    return field(opening * bars * _haze(x, y, rng))


def shafts(x: Field, y: Field, rng: Generator) -> Field:
    """Long soft beams, as from between curtains."""
    down = y - 0.8 * x
    beams = _band(down, 0.3, 0.56, 0.035) + _band(down, 0.62, 0.74, 0.025)
    beams = beams + 0.7 * _band(down, 0.8, 0.95, 0.04)
    return field(beams * ramp(x, 0.9, -0.2) * _haze(x, y, rng))


def tree(x: Field, y: Field, rng: Generator) -> Field:
    """A window with a tree outside it: near twigs are sharp, far ones a blur."""
    light = _band(x, -0.8, 0.42, 0.05) * _band(y - _SLANT * x, 0.04, 1.0, 0.04)
    for softness, depth, twigs in ((0.011, 0.75, 16), (0.0045, 0.85, 11)):
        leaves = []
        for twig in range(twigs):
            root = field([rng.uniform(-0.85, -0.4), -0.3 + twig / twigs])
            heading = rng.uniform(0.1, 0.9)
            for step in range(int(rng.integers(7, 15))):
                heading += rng.normal(0.03, 0.1)
                root = root + 0.034 * field([np.cos(heading), np.sin(heading)])
                turn = (-1) ** step * rng.uniform(0.4, 1.0)
                leaves.append(_blade(root, heading + turn, rng.uniform(0.05, 0.085), 0.17))
        light = light * (1 - depth * _silhouette(x, y, leaves, softness))
    return field(light)


def palm(x: Field, y: Field, rng: Generator) -> Field:
    """Open sun behind palm fronds."""
    light = _band(x, -1.2, 0.75, 0.2) * _band(y - _SLANT * x, -0.1, 1.4, 0.08)
    for start, heading, softness in (
        ((-0.66, 0.72), -1.15, 0.0035),
        ((-0.6, -0.06), -0.05, 0.006),
        ((0.66, 0.42), -2.75, 0.005),
    ):
        root, leaves = field(start), []
        for step in range(26):
            heading += 0.028
            leaves.append(_blade(root, heading, 0.06, 0.05))
            root = root + 0.025 * field([np.cos(heading), np.sin(heading)])
            length = 0.27 * np.sin(0.6 + step / 12)
            for side in (-1, 1):
                turn = side * (1.05 - step / 30) + rng.normal(0.08, 0.04)
                leaves.append(_blade(root, heading + turn, length, 0.034))
        light = light * (1 - 0.92 * _silhouette(x, y, leaves, softness))
    return field(light)


def _band(values: Field, start: float, end: float, blur: float) -> Field:
    return ramp(values, start - blur, start + blur) * ramp(values, end + blur, end - blur)


def _haze(x: Field, y: Field, rng: Generator) -> Field:
    shape = (y.size, x.size)
    return field(np.clip(0.9 + 0.1 * noise(rng, shape, y.size / 9, y.size / 12), 0, 1))


def _blade(root: Field, heading: float, length: float, breadth: float) -> Field:
    along = np.linspace(0, 1, 8)
    half = breadth * np.sin(np.pi * along**0.8)
    outline = np.concatenate([along + 1j * half, (along - 1j * half)[::-1]])
    outline = outline * length * np.exp(1j * heading)
    return root + field(np.stack([outline.real, outline.imag], axis=-1))


def _silhouette(x: Field, y: Field, outlines: list[Field], softness: float) -> Field:
    origin = field([x[0, 0], y[0, 0]])
    step = field([x[0, 1], y[1, 0]]) - origin
    mask = np.zeros((y.size, x.size), np.uint8)
    for outline in outlines:
        cv2.fillConvexPoly(mask, ((outline - origin) / step * 16).astype(np.int32), 1, shift=4)
    return blurred(field(mask), softness / float(step[1]))
