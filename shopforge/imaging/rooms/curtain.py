"""A sheer linen curtain, drawn back at the left of the photo."""

import numpy as np

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.rooms import materials
from shopforge.imaging.rooms.fields import blurred, field, noise, ramp, slopes, unit
from shopforge.imaging.rooms.light import Finish, Reach, shade
from shopforge.imaging.rooms.studio import Studio

_LINEN = Finish((240, 235, 226))
# Centimetres from the wall, and from one fold to the next.
_DISTANCE = 16.0
_FOLD = 6.5


def paint_curtain(studio: Studio, floor: float, keep_clear: PixelBox) -> None:
    camera, rng = studio.camera, studio.rng
    photo, scale = camera.photo, camera.scale_at(_DISTANCE)
    width = min(round(0.15 * photo.width), keep_clear.left - round(2 * scale))
    if width < _FOLD * scale:
        return
    hem = float(camera.project((0, floor, _DISTANCE))[1])
    box = PixelBox(0, 0, width, round(hem + 4 * scale))
    xs, ys = box.grid()
    inwards = xs / width
    # The cloth fans out as it falls, and its folds wander.
    across = inwards / (0.76 + 0.17 * ys / hem) + 0.016 * noise(
        rng, box.shape, 40 * scale, 60 * scale
    )
    phase = across * width / (_FOLD * scale) * 2 * np.pi
    phase += 0.85 * noise(rng, box.shape, 5 * scale, 130 * scale)
    folds = np.sin(phase) + 0.22 * np.sin(2 * phase + 1)
    creases = 0.02 * noise(rng, box.shape, 1.6 * scale, 4 * scale)
    rise_x, rise_y = slopes(field(0.95 * folds + creases) * scale)

    below_hem = (ys - hem) / scale - 0.9 * folds
    inside = (1 - across) * width
    cover = np.clip(inside, 0, 1) * np.clip(-below_hem * scale, 0, 1)
    shadow = blurred(field(cover), 1.3 * scale)
    shadow *= ramp(ys - hem, -9 * scale, 0) * ramp(inwards, 1, 0.9)
    studio.canvas.paint(box, field(0.01), 0.75 * shadow)

    doubled = ramp(inside / scale, 1.4, 1.2) + ramp(below_hem, -7.2, -7)
    tone = materials.cloth(rng, box.shape, scale, scale) * (1 - 0.05 * doubled)
    depth = 0.86 + 0.14 * folds
    # Sun shines through from behind, so it warms the cloth without drawing shadows on it.
    reach = Reach(1.5 * depth, 0.6 * depth, 0.3 * ramp(folds, -0.6, 1.2))
    light = shade(studio.daylight, _LINEN, tone, unit(-rise_x, -rise_y, 1), reach)
    studio.canvas.paint(box, light, cover * np.minimum(0.9 + 0.1 * np.abs(rise_x) + doubled, 1))
