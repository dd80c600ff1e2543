"""Wall finishes, as relief under light from one side."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.rgb import Rgb
from shopforge.imaging.rooms.fields import (
    Field,
    blurred,
    clouds,
    curve,
    field,
    noise,
    ramp,
    slopes,
    speckle,
    stretched,
    tint,
)
from shopforge.imaging.rooms.light import GLOW, SUN, WINDOW
from shopforge.imaging.rooms.shadows import Casters, Z
from shopforge.imaging.rooms.studio import Studio

# Rows shaded at a time, so that the work stays in the processor's cache.
_STRIP = 48

# Answers the wall's tone, at any size, and its relief: how much more or less of the slanting
# light each pixel catches than a flat wall would.
Surface = Callable[[Studio], tuple[Field, Field]]


@dataclass(frozen=True)
class Wall:
    colour: Rgb
    surface: Surface

    def paint(self, studio: Studio, casters: Casters) -> None:
        photo = studio.camera.photo
        tone, relief = self.surface(studio)
        tone = stretched(tone, photo.shape)
        reach = studio.reach_past(casters, photo, Z, 0)
        colour = tint(self.colour)
        # Light that gets into a shadow has bounced off the wall, and carries its colour.
        bounce = 0.22 * (colour / colour.max()) ** 1.5 * field([1.05, 0.95, 0.85]).reshape(3, 1, 1)
        glow, window = colour * GLOW * (1 - bounce), colour * WINDOW
        sun, floor = colour * SUN * studio.daylight.sun_strength, colour * GLOW * bounce
        for top in range(0, photo.height, _STRIP):
            strip = PixelBox(0, top, photo.width, _STRIP).within(photo)
            rows = strip.slices(photo)
            light = glow * reach.glow[rows] + floor
            light += window * (reach.window[rows] * np.maximum(1 + relief[rows], 0))
            light += sun * (reach.sun[rows] * np.maximum(1 + 1.5 * relief[rows], 0))
            light *= tone[rows]
            studio.canvas.paint(strip, light)


def plaster(studio: Studio) -> tuple[Field, Field]:
    shape, scale = _reduced(studio, 4)
    trowelled = clouds(studio.rng, shape, 14 * scale, 11 * scale, 0.62)
    relief = _raked(studio, 0.04 * scale * trowelled)
    return 1 + 0.008 * trowelled, _with_tooth(studio, relief, 0.022)


def limewash(studio: Studio) -> tuple[Field, Field]:
    shape, scale = _reduced(studio, 3)
    rng = studio.rng
    mottle = clouds(rng, shape, 22 * scale, 19 * scale, 0.78)
    # Each coat ends in an edge that shows in places and fades out in others.
    coats = sum(
        ramp(clouds(rng, shape, 17 * scale, 12 * scale), 0.1, 0.32)
        * noise(rng, shape, 12 * scale, 12 * scale)
        for _ in range(2)
    )
    relief = _raked(studio, scale * (0.014 * coats + 0.012 * mottle))
    return 1 + 0.05 * mottle + 0.03 * coats, _with_tooth(studio, relief, 0.028)


def boards(studio: Studio) -> tuple[Field, Field]:
    """Tongue-and-groove panelling with a bead at each joint."""
    joint = [(0, -0.5), (0.02, -0.5), (0.035, -0.08), (0.06, 0), (0.085, -0.08), (0.1, -0.5)]
    tone, relief = _ribs(studio, [*joint, (0.115, -0.5), (0.14, 0), (0.98, 0), (1, -0.5)], 11.5)
    shape, scale = _reduced(studio, 2)
    brushed = 0.012 * noise(studio.rng, shape, 0.25 * scale, 18 * scale)
    brushed += 0.012 * noise(studio.rng, shape, 5 * scale, 90 * scale)
    return tone, _with_tooth(studio, brushed, 0.01) + relief


def flutes(studio: Studio) -> tuple[Field, Field]:
    hollow = [(x / 12 * 0.88, -0.62 * float(np.sin(np.pi * x / 12))) for x in range(13)]
    tone, relief = _ribs(studio, [*hollow, (1, 0)], 4.4)
    shape, scale = _reduced(studio, 6)
    mottle = 0.018 * clouds(studio.rng, shape, 9 * scale, 30 * scale, 0.7)
    return tone, _with_tooth(studio, mottle, 0.018) + relief


def bricks(studio: Studio) -> tuple[Field, Field]:
    """Painted brick: each one sits a little proud, tilted and chipped."""
    shape, scale = _reduced(studio, 2)
    rng, length, course = studio.rng, 22.5, 7.5
    x, y = (axis / scale for axis in PixelBox(0, 0, shape[1], shape[0]).grid())
    row = (y // course).astype(np.intp)
    x = x + field(row % 2 * length / 2 + rng.uniform(0, 2.5, row.max() + 1)[row])
    column = (x / length).astype(np.intp)
    brick = row * (column.max() + 1) + column
    proud, tilt, sag = (
        rng.standard_normal(brick.max() + 1, dtype=np.float32)[brick] for _ in range(3)
    )
    along, down = x - field(column + 0.5) * length, y - field(row + 0.5) * course
    rough = clouds(rng, shape, 2.6 * scale, 1.7 * scale, 0.62)
    ends, beds = length / 2 - np.abs(along), course / 2 - np.abs(down + 0.07 * sag)
    inside = np.minimum(ends, beds) + 0.085 * rough
    face = ramp(inside, 0.25, 0.7)
    heights = face * (0.3 + 0.06 * proud + 0.008 * tilt * along) + 0.034 * rough
    hollow = np.minimum(heights - blurred(heights, 0.7 * scale), 0)
    tone = 0.94 + 0.6 * hollow + (0.06 + 0.016 * sag) * face + 0.01 * rough
    return tone, _with_tooth(studio, 0.62 * _raked(studio, heights * scale), 0.028)


def _reduced(studio: Studio, step: int) -> tuple[tuple[int, int], float]:
    """A shape `step` times smaller than the photo, and its pixels to the centimetre."""
    photo = studio.camera.photo
    return (photo.height // step + 1, photo.width // step + 1), studio.camera.scale / step


def _raked(studio: Studio, heights: Field) -> Field:
    across, down = slopes(heights)
    x, y, z = studio.daylight.to_window
    return field(np.clip(-(across * x + down * y) / z, -1.2, 0.6))


def _with_tooth(studio: Studio, relief: Field, strength: float) -> Field:
    """Enlarges relief to the photo's size and adds the sand in the surface."""
    shape = studio.camera.photo.shape
    sand = speckle(studio.rng, shape, 0.14 * studio.camera.scale)
    return field(cv2.scaleAdd(sand, strength, stretched(relief, shape)))


def _ribs(studio: Studio, profile: list[tuple[float, float]], pitch: float) -> tuple[Field, Field]:
    """One row of a wall that repeats an upright profile every `pitch` centimetres."""
    camera, samples = studio.camera, 200
    x = (np.arange(camera.photo.width * 4) / 4 / camera.scale - camera.width / 2) / pitch
    heights = field(np.interp(x % 1, np.linspace(0, 1, samples), curve(profile, samples, 0.006)))
    heights = heights[None] * camera.scale * 4
    hollow = np.minimum(heights - blurred(heights, camera.scale * 3), 0) / camera.scale / 4
    tone, relief = (
        field(cv2.resize(row, (camera.photo.width, 1), interpolation=cv2.INTER_AREA))
        for row in (1 + 0.9 * hollow, 0.6 * _raked(studio, heights))
    )
    return tone, relief
