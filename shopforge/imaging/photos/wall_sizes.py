"""The size guide that hangs one artwork at several sizes over a sofa, all to one scale."""

import numpy as np

from shopforge.imaging.photos.layout import Box
from shopforge.imaging.photos.palette import mix
from shopforge.imaging.photos.sheet import GRID, LABEL, MARGIN, NOTE, TEXT_WIDTH, Sheet
from shopforge.imaging.photos.size_labels import inches, size_labels
from shopforge.imaging.pixels import Pixels, resized
from shopforge.imaging.sizes import orientation_of
from shopforge.messages.photos import WallSizesCard
from shopforge.messages.prints import Orientation

# In inches.
SOFA_WIDTH = 84
_SOFA_HEIGHT = 31
_MOULDING = 0.5

_CEILING = 390
_FLOOR = 1715
_GAP = 64
_LABEL_WIDTH = 260
_LABEL_PITCH = 58
# A print this near the art's shape is shown trimmed; any other gets a border.
_MOST_TRIMMED = 0.9


def draw_wall_sizes(sheet: Sheet, card: WallSizesCard, art: Pixels) -> None:
    sheet.head("Size guide", "See it on your wall")
    landscape = orientation_of(art.shape[1], art.shape[0]) is Orientation.LANDSCAPE
    sides = [inches(size, landscape) for size in card.sizes]
    labels = [size_labels(size, landscape) for size in card.sizes]
    caption = 85 + _LABEL_PITCH * len(labels[0])
    tallest = max(height for _, height in sides)

    def slots(per_inch: float) -> list[float]:
        return [max(_LABEL_WIDTH, width * per_inch) for width, _ in sides]

    wall_height = _FLOOR - _CEILING - caption
    per_inch = min(0.92 * TEXT_WIDTH / SOFA_WIDTH, wall_height / (tallest + _SOFA_HEIGHT))
    while (span := sum(slots(per_inch)) + _GAP * (len(sides) - 1)) > TEXT_WIDTH:
        per_inch *= 0.99
    spare = wall_height - (tallest + _SOFA_HEIGHT) * per_inch
    shelf = _CEILING + 0.6 * spare + tallest * per_inch

    left = (GRID - span) / 2
    for (width, height), slot, lines in zip(sides, slots(per_inch), labels, strict=True):
        width, height = width * per_inch, height * per_inch
        box = Box(left + (slot - width) / 2, shelf - height, width, height)
        frame = box.grown(_MOULDING * per_inch)
        sheet.shadow(frame)
        sheet.fill(frame, sheet.palette.ink)
        sheet.place(_printed(art, width / height), box)
        for index, line in enumerate(lines):
            room = Box(left - 20, shelf + 48 + index * _LABEL_PITCH, slot + 40, 38)
            style, colour = (NOTE, sheet.palette.quiet_ink) if index else (LABEL, None)
            sheet.write(line, room, style, colour)
        left += slot + _GAP

    sheet.fill(Box(0, _FLOOR, GRID, GRID - _FLOOR), sheet.palette.panel)
    _draw_sofa(sheet, per_inch)
    sheet.write(
        "To scale, over a 7 ft (213 cm) sofa. Frames are not included.",
        Box(MARGIN, _FLOOR + 72, TEXT_WIDTH, 40),
        NOTE,
        sheet.palette.quiet_ink,
    )
    sheet.sign()


def _printed(art: Pixels, aspect: float) -> Pixels:
    height, width = art.shape[:2]
    inside = min(width, height * aspect), min(height, width / aspect)
    if inside[0] * inside[1] >= _MOST_TRIMMED * width * height:
        return art[Box.centred(width / 2, height / 2, *inside).slices]
    rim = np.concatenate([art[0], art[-1], art[:, 0], art[:, -1]])
    page = np.empty((1000, round(1000 * aspect), 3), np.uint8)
    page[:] = np.median(rim, axis=0)
    shrink = min(page.shape[1] / width, page.shape[0] / height)
    across, down = max(1, int(width * shrink)), max(1, int(height * shrink))
    box = Box((page.shape[1] - across) // 2, (page.shape[0] - down) // 2, across, down)
    page[box.slices] = resized(art, across, down)
    return page


def _draw_sofa(sheet: Sheet, per_inch: float) -> None:
    palette = sheet.palette
    cloth = mix(palette.ink, palette.accent, 0.3)

    def at(x: float, y: float) -> tuple[float, float]:
        """From inches right of the sofa's middle and above the floor."""
        return GRID / 2 + x * per_inch, _FLOOR - y * per_inch

    def pad(left: float, right: float, low: float, high: float, shade: float, bend: float) -> None:
        box = Box.around([at(left, low), at(right, high)])
        sheet.fill(box, mix(palette.paper, cloth, shade), bend * per_inch)

    half = SOFA_WIDTH / 2
    for side in (-1, 1):
        leg = [(37, 6), (35, 6), (36.6, -0.6), (37.5, -0.6)]
        sheet.polygon([at(side * x, y) for x, y in leg], mix(palette.paper, cloth, 0.8))
    pad(-36, 36, 8, 28, 0.3, 1)
    for side in (-1, 1):
        pad(side * 0.2, side * 37, 14, _SOFA_HEIGHT, 0.2, 3)
    pillow = [
        at(-26 + x * 0.98 - y * 0.2, 21.6 + y * 0.98 + x * 0.2) for x, y in _pillow_outline(6.6)
    ]
    sheet.polygon(pillow, mix(palette.paper, palette.accent, 0.72))
    pad(-40, 40, 5, 12, 0.3, 1.2)
    for side in (-1, 1):
        pad(side * 0.2, side * 36.5, 10.4, 16.6, 0.15, 2.2)
        pad(side * 36.2, side * half, 5, 23, 0.25, 2.4)


def _pillow_outline(half: float) -> list[tuple[float, float]]:
    """A square whose sides sag inwards."""
    edge = [(t * half, half * (0.92 + 0.08 * t * t)) for t in np.linspace(-1, 1, 12)]
    quarter_turns = (complex(x, y) * (-1j) ** turn for turn in range(4) for x, y in edge)
    return [(point.real, point.imag) for point in quarter_turns]
