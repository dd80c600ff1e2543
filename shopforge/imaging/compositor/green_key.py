"""Removes a green screen from the empty scene.

The passes: find the screen, read its light, clean the spill round it, then unmix each pixel on
its edge into screen and foreground and take the last green out of that foreground.
"""

import cv2
import numpy as np

from shopforge.imaging.compositor.green_search import commonest_colour, screen_mask
from shopforge.imaging.compositor.greens import green_excess, is_green
from shopforge.imaging.compositor.outlines import profiles
from shopforge.imaging.compositor.plate import (
    Plate,
    as_rgb,
    filled_smoothly,
    grown,
    nearest,
    patches_of,
    shrunk,
)
from shopforge.imaging.compositor.quads import Array, Box, distance_outside, size_of
from shopforge.imaging.compositor.spill import despilled, luma, spill_reach, without_green

# Light this close to the brightest counts as even, so that noise does not print on the art.
_EVEN_LIGHT = 0.985


def screen_plate(photo: Array, corners: Array) -> Plate:
    box = Box.around(corners, spill_reach(corners), size_of(photo))
    rgb = np.ascontiguousarray(box.of(photo))
    outside = distance_outside(corners, box)
    corners = corners - box.origin
    green = is_green(rgb)
    key = commonest_colour(rgb[::3, ::3][(green & (outside < 0))[::3, ::3]])
    blur = _edge_blur(rgb, corners)

    found = _own_patches(screen_mask(rgb, green, key), outside, blur)
    screen = shrunk(found, 2)
    light, glare = _lighting(rgb, screen, key)
    edge = grown(found, blur + 1) & ~screen
    front = despilled(rgb, corners, outside, key, blur)
    foreground = ~(screen | edge) | _thin_things(rgb, found, edge, outside, blur)

    behind = nearest(screen, edge)
    share, colour = _unmixed(rgb[edge], rgb[behind], front[nearest(foreground, edge)], key)
    edge_light, edge_glare = light[behind] * share, glare[behind] * share
    front = cv2.copyTo(as_rgb(glare), screen.view(np.uint8), front)
    front[edge] = np.clip(colour * (1 - share[:, None]) + edge_glare[:, None] + 0.5, 0, 255)
    light *= screen
    light[edge] = edge_light + 0.5
    return Plate(box, front, as_rgb(light))


def _edge_blur(rgb: Array, corners: Array) -> int:
    """How many pixels the screen's colour runs past its edge, through focus or compression."""
    widths = []
    for side in range(4):
        colours = np.median(profiles(rgb, corners, side, np.arange(-12, 13)), axis=0)
        excess = green_excess(colours)
        widths.append((excess[0] - excess[-1]) / max(1, -np.diff(excess).min()))
    return int(np.clip(np.median(widths) + 1.5, 3, 12))


def _own_patches(screen: Array, outside: Array, blur: int) -> Array:
    """Drops a neighbour's screen, and specks of a leaf that happen to match this one."""
    count, patches = patches_of(screen)
    ours = np.zeros(count, bool)
    ours[patches[::2, ::2][(shrunk(screen, 1) & (outside < 0))[::2, ::2]]] = True
    ours[0] = False
    # A lens bends the sides a little, so the screen may pass the straight outline.
    return np.asarray(ours[patches] & (outside < 3 * blur))


def _lighting(rgb: Array, screen: Array, key: Array) -> tuple[Array, Array]:
    """Splits the screen into `key x light + glare`, both from 0 to 255."""
    colour = filled_smoothly(rgb, screen, 400)
    strength = (colour[..., 1] - colour[..., ::2].mean(axis=2)) / (key[1] - key[::2].mean())
    white = np.maximum(colour[..., 1] - strength * key[1], 0)
    # Faint white is the noise in the colour.
    white = np.clip(2 * (white - 6), 0, white)
    glare = cv2.resize(cv2.convertScaleAbs(white), size_of(rgb))
    # JPEG keeps brightness sharper than colour, so shadows are read from it.
    grey = cv2.subtract(cv2.medianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 5), glare)
    lit = grey[::3, ::3][screen[::3, ::3]]
    brightest = float(np.percentile(lit, 85)) if lit.size else 255
    return cv2.convertScaleAbs(grey, alpha=255 / (_EVEN_LIGHT * max(brightest, 1))), glare


def _thin_things(rgb: Array, found: Array, edge: Array, outside: Array, blur: int) -> Array:
    """The middle of a stem that is too thin to have any pixel far from the screen."""
    distance = cv2.distanceTransform((~found).view(np.uint8), cv2.DIST_L2, 3)
    ridge = distance >= cv2.dilate(distance, np.ones((3, 3), np.uint8))
    return np.asarray(ridge & edge & (distance > 1.5) & (outside < -blur))


def _unmixed(seen: Array, screen: Array, front: Array, key: Array) -> tuple[Array, Array]:
    """For edge pixels: the screen's share of each, and the colour of the rest."""
    seen, screen, front = (colours.astype(np.float32) for colours in (seen, screen, front))
    span, offset = screen - front, seen - front
    # Brightness counts for more than colour, which compression has smeared.
    along = np.sum(offset * span, axis=1) + 12 * luma(offset) * luma(span)
    share = along / (np.sum(span * span, axis=1) + 12 * luma(span) ** 2 + 1)
    # A dark line on a white mat is near the screen in brightness, but has none of its green.
    by_green = green_excess(offset) / np.maximum(green_excess(span), 1)
    share = np.clip((np.minimum(share, 1.5 * by_green) - 0.04) / 0.9, 0, 1)

    rest = (seen - share[:, None] * screen) / np.maximum(1 - share, 0.05)[:, None]
    # Unmixing magnifies noise, so the more screen a pixel held, the more its neighbour counts.
    trust = np.clip(1 - 2.5 * share, 0, 1)[:, None]
    colour = np.clip(rest, 0, 255) * trust + front * (1 - trust)
    leftover = np.maximum(green_excess(colour) - np.maximum(green_excess(front), 0), 0)
    return share, np.clip(without_green(colour, leftover, key), 0, 255)
