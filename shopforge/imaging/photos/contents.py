"""The card that shows what is included: every artwork, whole and numbered."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from shopforge.imaging.photos.layout import Box
from shopforge.imaging.photos.sheet import BODY, FOOT, GRID, LABEL, MARGIN, TEXT_WIDTH, Sheet
from shopforge.imaging.pixels import Pixels
from shopforge.messages.photos import ContentsCard

Item = TypeVar("Item")

_GAP = 56
# Under each row: its numbers, and air before the next.
_CAPTION = 112
_NUMBER_WIDTH = 110
# Artworks get equal areas, but a panorama may not shrink the rest to make room for itself.
_LONGEST_SIDE = 1.45


def draw_contents(sheet: Sheet, card: ContentsCard, arts: Sequence[Pixels]) -> None:
    eyebrow = "What’s included"
    if len(arts) < card.total:
        eyebrow += f" · {card.first_number} to {card.first_number + len(arts) - 1}"
    noun = "artwork" if card.total == 1 else "artworks"
    top = sheet.head(eyebrow, f"{card.total} printable {noun}")
    theme_room = Box(MARGIN, top + 66, TEXT_WIDTH, 165)
    top = sheet.write(card.theme, theme_room, BODY, sheet.palette.quiet_ink, shorten=True) + 80

    area = Box(MARGIN, top, TEXT_WIDTH, FOOT + 20 - top)
    rows = _arranged([art.shape[1] / art.shape[0] for art in arts], area)
    boxes = [(box, max(other.bottom for other in row)) for row in rows for box in row]
    for box, _ in boxes:
        sheet.shadow(box)
    for number, (art, (box, shelf)) in enumerate(zip(arts, boxes, strict=True), card.first_number):
        sheet.place(art, box)
        room = Box(box.centre[0] - _NUMBER_WIDTH / 2, shelf + 32, _NUMBER_WIDTH, 34)
        sheet.write(str(number), room, LABEL, sheet.palette.quiet_ink)
    sheet.sign()


def even_shares(items: Sequence[Item], count: int) -> list[Sequence[Item]]:
    """`count` runs in order, whose lengths differ by one at most, the longer ones first."""
    share, extra = divmod(len(items), count)
    edges = [index * share + min(index, extra) for index in range(count + 1)]
    return [items[start:end] for start, end in pairwise(edges)]


def _arranged(aspects: Sequence[float], area: Box) -> list[list[Box]]:
    """Centred rows, as many as let the artworks be largest."""
    shapes = [_shape(aspect) for aspect in aspects]
    choices = (even_shares(shapes, count) for count in range(1, len(shapes) + 1))
    rows = max(choices, key=lambda rows: _scale(rows, area))
    scale = _scale(rows, area)
    heights = [scale * max(shape.height for shape in row) for row in rows]
    top = area.top + (area.height - sum(heights) - _CAPTION * len(rows)) / 2
    arranged = []
    for row, height in zip(rows, heights, strict=True):
        slots = [scale * _slot(shape) for shape in row]
        left = (GRID - sum(slots) - _GAP * (len(row) - 1)) / 2
        boxes = []
        for shape, slot in zip(row, slots, strict=True):
            width, tall = shape.width * scale, shape.height * scale
            boxes.append(Box(left + (slot - width) / 2, top + height - tall, width, tall))
            left += slot + _GAP
        arranged.append(boxes)
        top += height + _CAPTION
    return arranged


def _shape(aspect: float) -> Box:
    width, height = math.sqrt(aspect), 1 / math.sqrt(aspect)
    shrink = min(1, _LONGEST_SIDE / max(width, height))
    return Box(0, 0, width * shrink, height * shrink)


def _slot(shape: Box) -> float:
    """A sliver of an artwork still needs room for its number."""
    return max(shape.width, 0.4)


def _scale(rows: Sequence[Sequence[Box]], area: Box) -> float:
    across = min((area.width - _GAP * (len(row) - 1)) / sum(map(_slot, row)) for row in rows)
    tallest = sum(max(shape.height for shape in row) for row in rows)
    return min(across, (area.height - _CAPTION * len(rows)) / tallest)
