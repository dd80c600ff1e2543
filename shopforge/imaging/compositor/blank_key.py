"""Reads the light on a blank sheet, and what stands in front of it."""

import cv2
import numpy as np

from shopforge.imaging.compositor.plate import (
    Plate,
    as_rgb,
    filled_smoothly,
    grown,
    nearest,
    patches_of,
    scaled,
    shrunk,
)
from shopforge.imaging.compositor.quads import (
    Array,
    Box,
    coverage,
    distance_outside,
    side_lengths,
    size_of,
)
from shopforge.imaging.pixels import shrunk_to

_EVEN_LIGHT = 0.985
# A room whose whites reach this is well lit, and shows the art at full brightness.
_WELL_LIT = 235
# The paper's own edge is mixed with the frame, so light is read from this far in.
_RIM = 2


def paper_plate(photo: Array, corners: Array) -> Plate:
    box = Box.around(corners, 12, size_of(photo))
    rgb = np.ascontiguousarray(box.of(photo))
    outside = distance_outside(corners, box)
    inside = outside < -_RIM
    smooth = cv2.medianBlur(rgb, 5)
    paper = _lit_paper(smooth, inside)
    if _holds_a_picture(smooth, inside, paper):
        light = as_rgb(coverage(outside - 0.5))
        return Plate(box, scaled(rgb, 255 - light), light)

    things, marks = _not_paper(smooth, outside, paper)
    bare = inside & ~grown(things | marks, 3)
    if not bare.any():
        bare = inside
    sheet = smooth.copy()
    edge = ~bare & (outside < 1.5)
    sheet[edge] = smooth[nearest(bare, edge)]
    if marks.any():
        patch = cv2.resize(cv2.convertScaleAbs(filled_smoothly(smooth, bare, 60)), box.size)
        sheet = cv2.copyTo(patch, grown(marks, 3).view(np.uint8), sheet)

    shows = coverage(outside - 0.3)
    front = scaled(rgb, as_rgb(255 - shows))
    if things.any():
        _keep_in_front(things, rgb, sheet, shows, front)
    gain = _exposure(photo, corners) * 255 / (_EVEN_LIGHT * paper)
    brightest = round(255 * _exposure(photo, corners))
    light = np.minimum(cv2.transform(sheet, np.diag(gain)), brightest)
    return Plate(box, front, scaled(light, as_rgb(shows)))


def _lit_paper(smooth: Array, inside: Array) -> Array:
    colours = smooth[::3, ::3][inside[::3, ::3]].astype(np.float32)
    brightness = colours.sum(axis=1)
    low, high = np.percentile(brightness, (70, 95), method="nearest")
    lit = colours[(brightness >= low) & (brightness <= high)]
    return np.asarray(np.maximum(np.median(lit, axis=0), 1))


def _exposure(photo: Array, corners: Array) -> float:
    """Dims the art in a dim room, where full white would glow like a screen."""
    around = Box.around(corners, side_lengths(corners).min(), size_of(photo)).of(photo)
    white = np.percentile(around[::8, ::8].max(axis=2), 99)
    return float(np.clip(white / _WELL_LIT, 0.7, 1))


def _holds_a_picture(smooth: Array, inside: Array, paper: Array) -> bool:
    """The owner may point at a frame that is not empty. Its picture is no guide to the light."""
    small = shrunk_to(smooth, 400)
    within = cv2.resize(inside.view(np.uint8), size_of(small), interpolation=cv2.INTER_AREA) > 0
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    detail = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    plain = (detail <= 5) & ~_is_coloured(small, paper)
    return bool(np.mean(plain[within]) < 0.55)


def _is_coloured(rgb: Array, paper: Array) -> Array:
    """A colour that no shadow gives this paper. Shadows turn warmer or cooler, never green."""
    levels = np.arange(256, dtype=np.float32)[:, None]
    table = np.log((levels + 8) / (paper + 8)) * 100
    red, green, blue = cv2.split(cv2.LUT(rgb, table.astype(np.int16)[None]))
    darkness = np.maximum(-green, 0)
    off_axis = np.abs(2 * green - red - blue) > 10 + darkness // 6
    return np.asarray(off_axis | (np.abs(red - blue) > 14 + darkness // 2) | (darkness > 135))


def _not_paper(smooth: Array, outside: Array, paper: Array) -> tuple[Array, Array]:
    """Things that reach in over the frame, and marks printed on the sheet, such as its size."""
    inside = outside < -_RIM
    coloured = _is_coloured(smooth, paper) & inside
    unlike: Array = (coloured | _hiding_the_edge(smooth, outside)).view(np.uint8)
    unlike = cv2.morphologyEx(unlike, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    count, patches = patches_of(grown(unlike, 2))
    at_rim, deep = np.zeros(count, bool), np.zeros(count, bool)
    at_rim[patches[np.abs(outside + _RIM + 1) < 1]] = True
    # A sliver along the edge is the frame's own lip or its darkest shadow.
    deep[patches[(unlike > 0) & (outside < -_RIM - 7)]] = True
    things = (at_rim & deep)[patches] & (unlike > 0)
    return things, (~at_rim)[patches] & (unlike > 0)


def _hiding_the_edge(smooth: Array, outside: Array) -> Array:
    """A white vase has the colour of a shadow. But it is sharp, and it hides the frame's edge."""
    edges = cv2.Canny(smooth, 14, 36, L2gradient=True) > 0
    walls = grown(edges, 1)
    count, regions = patches_of(~walls & (outside < -_RIM))
    rim = np.abs(outside + 5) < 0.5
    contact = np.bincount(regions[rim], minlength=count)
    near_edge = grown(edges & (np.abs(outside) < 3), 7)
    hidden = np.bincount(regions[rim & ~near_edge], minlength=count)
    is_thing = (contact > 8) & (hidden > 0.5 * contact)
    sizes = np.bincount(regions[::2, ::2].ravel(), minlength=count)
    sizes[0] = 0
    is_thing[0] = is_thing[np.argmax(sizes)] = False
    return np.asarray(grown(is_thing[regions], 2) & (outside < -_RIM))


def _keep_in_front(things: Array, rgb: Array, sheet: Array, shows: Array, front: Array) -> None:
    """Cuts the things out of `shows` and adds them to `front`, with no pale halo of paper."""
    # They were sought inside the rim, and must be carried across it.
    rim = (shows > 0) & ~shrunk(shows == 255, _RIM + 2)
    region = (grown(things, 2) | (grown(things, _RIM + 4) & rim)) & (shows > 0)
    solid = shrunk(things, 2)
    solid |= things & ~grown(solid, 3) & _is_darkest_nearby(rgb)
    if not solid.any():
        return
    seen, paper = rgb[region].astype(np.float32), sheet[region].astype(np.float32)
    span = rgb[nearest(solid, region)] - paper
    cover = np.sum((seen - paper) * span, axis=1) / (np.sum(span * span, axis=1) + 1)
    cover = np.where(solid[region], 1, np.clip((cover - 0.08) / 0.8, 0, 1))[:, None]
    share = (1 - cover) * shows[region][:, None] / 255
    front[region] = np.clip(seen - share * paper, 0, 255 * (1 - share)) + 0.5
    shows[region] = share[:, 0] * 255 + 0.5


def _is_darkest_nearby(rgb: Array) -> Array:
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.subtract(grey, cv2.erode(grey, np.ones((5, 5), np.uint8))) < 10)
