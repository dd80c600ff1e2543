"""A framed print: mitred moulding, bevelled mat, paper and glass."""

from dataclasses import dataclass

import cv2
import numpy as np

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.pixels import Pixels, resized
from shopforge.imaging.rgb import to_linear
from shopforge.imaging.rooms.fields import (
    Field,
    blurred,
    curve,
    field,
    ramp,
    slopes,
    speckle,
    tint,
    unit,
)
from shopforge.imaging.rooms.light import Finish, Reach, shade
from shopforge.imaging.rooms.materials import Texture
from shopforge.imaging.rooms.studio import Studio
from shopforge.imaging.staging import MAT_BOARD

# A mockup must not mislead: light on the art is colourless and stays within these factors.
_DIMMEST, _BRIGHTEST = 0.84, 1.07
# The most that the glass adds, in linear light.
_SHEEN = 0.007
_TO_LINEAR = to_linear(np.arange(256))
_STRIP = 96


@dataclass(frozen=True)
class Moulding:
    finish: Finish
    texture: Texture
    # Heights across the moulding, from its outer edge at 0 to the glass at 1, in its own widths.
    profile: tuple[tuple[float, float], ...]
    # Of the moulding and the mat, in centimetres, on a frame of ordinary size.
    width: float
    mat: float
    # Where rows of beads run across the profile.
    beads: tuple[float, ...] = ()


@dataclass(frozen=True)
class Frame:
    art: PixelBox
    mat: int
    rail: int

    @property
    def glass(self) -> PixelBox:
        return self.art.grown(self.mat)

    @property
    def outside(self) -> PixelBox:
        return self.art.grown(self.mat + self.rail)


def paint_frame(
    studio: Studio, frame: Frame, moulding: Moulding, art: Pixels, reach: Reach
) -> None:
    """`reach` covers the frame's outside."""
    _paint_seam(studio, frame.outside)
    _paint_rails(studio, frame, moulding, reach)
    glass, inner = frame.glass, frame.art
    behind = glass.slices(frame.outside)
    sun = reach.sun[behind]
    light = 0.56 + 0.35 * reach.window[behind] + 0.25 * studio.daylight.sun_strength * sun
    light = np.clip(light, _DIMMEST, _BRIGHTEST)
    light *= _recess(studio, glass, 0.075 * frame.rail + 0.42 * studio.camera.scale, 0.42)
    if frame.mat:
        _paint_mat(studio, frame, light)
        light = light[inner.slices(glass)]
        light *= _recess(studio, inner, 0.1 * studio.camera.scale, 0.25)

    printed = cv2.split(resized(art, inner.width, inner.height))
    xs, ys = inner.grid()
    xs = (xs - inner.left - inner.width / 2) * studio.daylight.side
    for top in range(inner.top, inner.bottom, _STRIP):
        strip = PixelBox(inner.left, top, inner.width, _STRIP).within(inner)
        rows, _ = strip.slices(inner)
        ink = np.stack([cv2.LUT(plane[rows], _TO_LINEAR) for plane in printed])
        slant = (xs - 0.45 * (ys[rows] - inner.top)) / inner.width
        sheen = _SHEEN * (0.2 + 0.8 * ramp(slant, -0.3, 0.15))
        studio.canvas.paint(strip, ink * light[rows] + sheen)


def _paint_seam(studio: Studio, box: PixelBox) -> None:
    """The thin dark line of the frame's sides, below it and away from the window."""
    width = max(1, round(0.13 * studio.camera.scale))
    left = box.right if studio.daylight.side < 0 else box.left - width
    for seam in (
        PixelBox(left, box.top, width, box.height),
        PixelBox(box.left, box.bottom, box.width, width),
    ):
        studio.canvas.paint(seam, field(0.015), field(0.35))


def _recess(studio: Studio, box: PixelBox, reach: float, depth: float) -> Field:
    """The shadow that a rim casts into the opening behind it: widest on the window's side."""
    xs, ys = PixelBox(0, 0, box.width, box.height).grid()

    def edges(distance: Field, length: int, near: float) -> Field:
        shadow = 1 - depth * ramp(distance, 2.1 * near, 0.2 * near)
        for gap in (distance, length - distance):
            shadow = shadow * (1 - 0.4 * depth * np.exp(-gap / (0.3 * reach)))
        return field(shadow)

    from_window = xs if studio.daylight.side < 0 else box.width - xs
    return edges(from_window, box.width, reach) * edges(ys, box.height, 0.7 * reach)


def _paint_mat(studio: Studio, frame: Frame, light: Field) -> None:
    glass, art = frame.glass, frame.art
    bevel = min(frame.mat, max(1, round(0.24 * studio.camera.scale)))
    tone = 1 + 0.011 * speckle(studio.rng, glass.shape, 0.1 * studio.camera.scale)
    # The four cut faces of the board's white core, each turned differently to the window.
    core = tone[art.grown(bevel).slices(glass)]
    right, bottom = core.shape[1], core.shape[0]
    outer = np.array([(0, 0), (right, 0), (right, bottom), (0, bottom)])
    inner = outer + bevel * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    side = studio.daylight.side
    for face, level in enumerate((0.7, 0.95 - 0.21 * side, 1.2, 0.95 + 0.21 * side)):
        after = (face + 1) % 4
        corners = np.array([outer[face], outer[after], inner[after], inner[face]], np.int32)
        cv2.fillConvexPoly(core, corners, level)
    for band in (
        PixelBox(glass.left, glass.top, glass.width, frame.mat),
        PixelBox(glass.left, art.bottom, glass.width, frame.mat),
        PixelBox(glass.left, art.top, frame.mat, art.height),
        PixelBox(art.right, art.top, frame.mat, art.height),
    ):
        part = band.slices(glass)
        # Paper turns warmer in shade.
        warmed = light[part] ** field([0.94, 1, 1.1]).reshape(3, 1, 1)
        studio.canvas.paint(band, tint(MAT_BOARD) * warmed * tone[part])


def _paint_rails(studio: Studio, frame: Frame, moulding: Moulding, reach: Reach) -> None:
    """Draws each rail as if it were the top one, then turns it into place."""
    outside, rail, scale = frame.outside, frame.rail, studio.camera.scale
    boxes = (
        PixelBox(outside.left, outside.top, outside.width, rail),
        PixelBox(outside.left, outside.bottom - rail, outside.width, rail),
        PixelBox(outside.left, outside.top, rail, outside.height),
        PixelBox(outside.right - rail, outside.top, rail, outside.height),
    )
    for box, turns in zip(boxes, (0, 2, 1, 3), strict=True):
        length = box.height if turns % 2 else box.width
        along, across = PixelBox(0, 0, length, rail).grid()
        heights = _carved(moulding, length, rail)
        hollow = np.minimum(heights - blurred(heights, rail / 9), 0) / rail
        past_mitre = np.minimum(along, length - along) - across
        joint = 1 - 0.4 * np.exp(-((past_mitre / (0.045 * scale)) ** 2))
        tone = moulding.texture(studio.rng, (rail, length), scale * 1.3, scale * 1.6)
        tone = tone * joint * np.exp(22 * hollow) * studio.rng.uniform(0.95, 1.05)

        tone, heights, cover = (
            np.ascontiguousarray(np.rot90(layer, turns, axes=(-2, -1)))
            for layer in (tone, heights, np.clip(past_mitre + 0.5, 0, 1))
        )
        rise_x, rise_y = slopes(heights)
        here = reach.part(box.slices(outside))
        light = shade(studio.daylight, moulding.finish, tone, unit(-rise_x, -rise_y, 1), here)
        studio.canvas.paint(box, light, cover if turns % 2 else None)


def _carved(moulding: Moulding, length: int, rail: int) -> Field:
    """The top rail's heights, in pixels."""
    heights = np.repeat(curve(moulding.profile, rail, 0.014)[:, None], length, axis=1)
    along, across = (axis / rail for axis in PixelBox(0, 0, length, rail).grid())
    radius = 0.075
    for position in moulding.beads:
        offset = (along % (2 * radius) - radius) ** 2 + (across - position) ** 2
        heights += 0.8 * np.sqrt(np.maximum(radius**2 - offset, 0))
    return field(heights * rail)
