"""Where leftover green would show in a finished photo, and how much green belongs there."""

from dataclasses import dataclass

import cv2
import numpy as np

from shopforge.imaging.compositor.greens import green_lead, is_green
from shopforge.imaging.compositor.plate import Plate, grown, scaled, spread
from shopforge.imaging.compositor.quads import Array, distance_outside

_BAND = 8
# Green that leads by less than this, beyond what belongs there, cannot be seen.
_VISIBLE = 20


@dataclass(frozen=True)
class EdgeWatch:
    """The pixels along one opening's edge."""

    rows: Array
    columns: Array
    # For each, the green of the art or of a plant beside it.
    allowed: Array

    def leftover(self, photo: Array) -> float:
        """The share of these pixels that are greener than anything there explains."""
        colours = photo[self.rows, self.columns][None]
        if not colours.size:
            return 0
        unexplained = cv2.subtract(green_lead(colours), self.allowed[None]) > _VISIBLE
        return float(np.mean(unexplained & is_green(colours)))


def watch_edge(scene: Array, plate: Plate, corners: Array, art: Array) -> EdgeWatch:
    """`scene` and `art` fill the plate's box, and the scene is as the owner gave it."""
    outside = distance_outside(corners, plate.box)
    shows = cv2.extractChannel(plate.light, 1) > 0
    rows, columns = np.nonzero((np.abs(outside) < _BAND) | (grown(shows, 3) & grown(~shows, 3)))

    # Fringe hugs the screen. Green that goes on beyond it is a thing in the room.
    beyond = ~grown(shows, 3)
    own, front = green_lead(scene) * beyond, green_lead(plate.front)
    rim = beyond & (outside > 0) & (outside < _BAND)
    if rim.any():
        # Green all the way round is spill, unless the key took it for paint and left it alone.
        is_local = own > 1.5 * np.median(own[rim])
        own = np.where(is_local, own, np.minimum(own, front))
    # A stem before the art is all edge, so it may be as green as its plant is anywhere.
    stems = np.minimum(spread(np.where(outside < -3, front, np.uint8(0)), _BAND), own.max())
    # Where it crosses the frame, it may be as green as the leaves close by.
    crossings = np.minimum(front, spread(own, 5 * _BAND))
    room = np.maximum.reduce([spread(own, _BAND), stems, crossings])
    allowed = np.maximum(room, spread(green_lead(scaled(art, plate.light)), 2))
    return EdgeWatch(rows + plate.box.top, columns + plate.box.left, allowed[rows, columns])
