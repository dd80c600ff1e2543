"""Textures, as factors on a finish's colour. Grain runs along the rows.

Each takes the pixels to the centimetre across and down, which differ on a surface seen edge-on.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from shopforge.imaging.rooms.fields import Field, clouds, field, noise, ramp, speckle, stretched

Texture = Callable[[Generator, tuple[int, int], float, float], Field]


def wood(rng: Generator, shape: tuple[int, int], across: float, down: float) -> Field:
    # Growth rings, cut at a wandering angle, make the arches of a sawn board.
    depth = field(np.arange(shape[0]) / down)[:, None] + 1.3 * noise(
        rng, shape, 70 * across, 9 * down
    )
    depth += 0.05 * noise(rng, shape, 4 * across, 0.6 * down)
    rings = (depth * 1.25 + 0.5 * np.sin(depth * 1.7)) % 1
    late_wood = ramp(rings, 0.35, 0.85) * ramp(rings, 1, 0.85) * min(1, down / 6)
    pores = np.maximum(noise(rng, shape, 0.9 * across, 0.05 * down), 0)
    streaks = 0.085 * noise(rng, shape, 45 * across, 2.2 * down)
    streaks += 0.055 * noise(rng, shape, 16 * across, 0.22 * down)
    dark = streaks - 0.15 * late_wood - pores * (0.07 + 0.14 * late_wood) + 0.08
    # The darker the wood, the redder.
    return field(np.exp(dark * field([0.9, 1.05, 1.25]).reshape(3, 1, 1)))


def travertine(rng: Generator, shape: tuple[int, int], across: float, down: float) -> Field:
    beds = clouds(rng, shape, 16 * across, 3.4 * down, 0.8)
    pits = ramp(noise(rng, shape, 0.45 * across, 0.18 * down) - 0.55 * beds, 1.6, 2.6)
    dark = 0.075 * beds - 0.42 * pits + 0.02 * speckle(rng, shape, 0.12 * across)
    return field(np.exp(dark * field([0.85, 1, 1.25]).reshape(3, 1, 1)))


def marble(rng: Generator, shape: tuple[int, int], across: float, down: float) -> Field:
    slant = field(np.arange(shape[1]) / across)[None] + field(np.arange(shape[0]) / down)[:, None]
    seams = np.abs(np.sin(slant / 9 + 0.9 * clouds(rng, shape, 22 * across, 12 * down, 0.55)))
    strength = ramp(noise(rng, shape, 18 * across, 12 * down), -1.2, 1.2)
    veins = (0.3 * ramp(seams, 0.09, 0) + 0.14 * ramp(seams, 0.5, 0)) * strength
    return field(1 - veins + 0.025 * clouds(rng, shape, 6 * across, 4 * down, 0.75))


def paint(rng: Generator, shape: tuple[int, int], across: float, down: float) -> Field:
    return 1 + 0.012 * noise(rng, shape, 6 * across, 0.12 * down)


def patina(rng: Generator, shape: tuple[int, int], across: float, down: float) -> Field:
    half = (shape[0] // 2 + 1, shape[1] // 2 + 1)
    return field(np.exp(0.2 * stretched(clouds(rng, half, 1.6 * across, 0.7 * down, 0.9), shape)))


def stoneware(rng: Generator, shape: tuple[int, int], across: float, down: float) -> Field:
    flecks = ramp(speckle(rng, shape, 0.11 * across), 1.8, 2.7)
    throwing = 0.022 * noise(rng, shape, 14 * across, 0.3 * down)
    return field(1 + 0.06 * clouds(rng, shape, 4 * across, 3 * down, 0.9) + throwing - 0.5 * flecks)


def cloth(rng: Generator, shape: tuple[int, int], across: float, down: float) -> Field:
    weft = noise(rng, shape, 0.9 * across, 0.08 * down)
    return 1 + 0.035 * (weft + noise(rng, shape, 0.08 * across, 0.9 * down))
