"""Takes the screen's green glow off the frame and the mat, and leaves green things green."""

import cv2
import numpy as np

from shopforge.imaging.compositor.greens import green_excess
from shopforge.imaging.compositor.outlines import profiles
from shopforge.imaging.compositor.plate import grown
from shopforge.imaging.compositor.quads import Array, side_lengths

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
# Spill weaker than this is lost in the picture's noise.
_FAINT = 2


def spill_reach(corners: Array) -> int:
    return int(max(20, 0.09 * side_lengths(corners).min()))


def luma(colours: Array) -> Array:
    return np.asarray(colours @ _LUMA)


def without_green(colours: Array, excess: Array, key: Array) -> Array:
    """The colours with this much green excess taken out, at the same brightness."""
    cast = key - luma(key)
    return np.asarray(colours - excess[:, None] * cast / (cast[1] - (cast[0] + cast[2]) / 2))


def despilled(rgb: Array, corners: Array, outside: Array, key: Array, blur: int) -> Array:
    """Spill runs the length of a side and fades with distance. A plant does neither."""
    reach = spill_reach(corners)
    glows = [_glow(rgb, corners, side, reach, blur) for side in range(4)]
    expected = np.max([glow for glow, _ in glows], axis=0)
    ring = (outside > -blur) & (outside < np.count_nonzero(expected))
    if not expected.any() or not ring.any():
        return rgb
    distance = np.maximum(outside[ring], 0).astype(int)
    natural = np.median([baseline for _, baseline in glows])
    colours = rgb[ring].astype(np.float32)
    excess = green_excess(colours) - natural
    limit = 1.4 * expected[distance] + 10

    plants: Array = np.zeros(ring.shape, np.uint8)
    plants[ring] = (excess > limit) & (distance >= blur)
    plants = cv2.morphologyEx(plants, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    spill = np.where(grown(plants, 2)[ring], 0, np.clip(excess, 0, 2 * expected[distance]))
    # Inside the opening's edge only the matte knows what is screen and what is leaf.
    spill[outside[ring] < blur] = 0
    cleaned = rgb.copy()
    cleaned[ring] = np.clip(without_green(colours, spill, key).round(), 0, 255)
    return cleaned


def _glow(rgb: Array, corners: Array, side: int, reach: int, blur: int) -> tuple[Array, float]:
    """One side's usual green excess at each distance, above that of the surroundings."""
    colours = np.median(profiles(rgb, corners, side, np.arange(reach) + 0.5), axis=0)
    excess = green_excess(colours).astype(np.float32)
    # A sage wall beyond the frame is no reason to leave a white mat green.
    baseline = float(np.clip(excess[blur:].min(), 0, 12))
    glow = excess - baseline
    glow[:blur] = glow[blur]
    glow = np.minimum.accumulate(glow)
    glow[glow < _FAINT] = 0
    extent = int(np.count_nonzero(glow))
    if extent > blur and glow[(blur + extent) // 2] > 0.8 * glow[blur]:
        # Even colour is paint or gilt, unless it is green and as thin as the frame's inner lip.
        is_lip = extent < blur + reach / 8 and colours[blur, 1] > colours[blur, ::2].max()
        glow *= is_lip
    return glow, baseline
