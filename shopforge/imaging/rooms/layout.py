"""Where the frames go. Each is built round its art's own shape."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import prod, sqrt
from operator import mul

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.rooms.camera import Camera
from shopforge.imaging.rooms.catalogue import GALLERY, Room
from shopforge.imaging.rooms.frames import Frame
from shopforge.imaging.splits import splits

# Left, top, width and height of an artwork, in pixels from the corner of its arrangement.
_Cell = tuple[float, float, float, float]
_ALIKE = 1.35
# A set whose aspects add up to more than this would be a thin strip as a row, so it may stack.
_LONGEST_ROW = 2.6
_MOST_COLUMNS = 5


@dataclass(frozen=True)
class Hanging:
    camera: Camera
    # In the order of the artworks.
    frames: list[Frame]
    leaning: bool


def hang_set(room: Room, aspects: Sequence[float], size: tuple[int, int], *, hero: bool) -> Hanging:
    photo = PixelBox(0, 0, *size)
    view = room.view * (0.86 if hero else 1) * (1 + 0.14 * (len(aspects) - 1))
    camera = Camera(photo, min(size) / view)
    if hero:
        area = _thumbnail_safe(photo).within(_part(photo, 1, 0.07, 0.875))
        area = area.grown(-1 - min(size) // 200)
    else:
        width = 0.62 if len(aspects) == 1 else 0.78
        area = _part(photo, width, *((0.16, 0.82) if room.leaning else (0.1, 0.68)))

    slimming = (0.7 if hero else 1) / len(aspects) ** 0.4
    mat = round(room.moulding.mat * slimming * camera.scale)
    rail = max(2, round(room.moulding.width / len(aspects) ** 0.3 * camera.scale))
    gap = round((2.6 if hero else 4) * camera.scale)
    if sum(aspects) <= _LONGEST_ROW:
        frames = _in_a_row(aspects, area, mat, rail, gap, standing=room.leaning)
    else:
        frames = _in_a_block(aspects, area, mat, rail, gap)
    feet = [frame.outside.bottom for frame in frames]
    leaning = room.leaning and max(feet) - min(feet) <= rail
    if leaning:
        base = frames[0].art.bottom + (area.bottom - max(feet)) * 2 // 3
        frames = [replace(f, art=f.art._replace(top=base - f.art.height)) for f in frames]
    return Hanging(camera, frames, leaning)


def hang_gallery(aspects: Sequence[float], size: tuple[int, int]) -> Hanging:
    photo = PixelBox(0, 0, *size)
    camera = Camera(photo, min(size) / (GALLERY.view * (0.7 + len(aspects) / 30)))
    mat, rail, gap = (max(2, round(length * camera.scale)) for length in (3.2, 1.5, 4.2))
    frames = _in_a_block(aspects, _part(photo, 0.8, 0.06, 0.75), mat, rail, gap)
    return Hanging(camera, frames, leaning=False)


def _part(photo: PixelBox, width: float, top: float, bottom: float) -> PixelBox:
    """A centred part of the photo, given in shares of its sides."""
    margin, start = round(photo.width * (1 - width) / 2), round(photo.height * top)
    return PixelBox(margin, start, photo.width - 2 * margin, round(photo.height * bottom) - start)


def _thumbnail_safe(photo: PixelBox) -> PixelBox:
    """What is left of a photo by every one of the centred square, 4:3 and 3:4 cuts."""
    width, height = min(photo.width, photo.height * 3 // 4), min(photo.height, photo.width * 3 // 4)
    return PixelBox((photo.width - width) // 2, (photo.height - height) // 2, width, height)


def bounds(boxes: Sequence[PixelBox]) -> PixelBox:
    left, top = min(box.left for box in boxes), min(box.top for box in boxes)
    right, bottom = max(box.right for box in boxes), max(box.bottom for box in boxes)
    return PixelBox(left, top, right - left, bottom - top)


def _in_a_row(
    aspects: Sequence[float], area: PixelBox, mat: int, rail: int, gap: int, *, standing: bool
) -> list[Frame]:
    """Artworks side by side: on one base if standing, else on one centre line.

    Like shapes get one height, so that their edges line up; unlike shapes get one area.
    """
    border = mat + rail
    alike = max(aspects) <= _ALIKE * min(aspects)
    heights = [1 if alike else 1 / sqrt(aspect) for aspect in aspects]
    spare = area.width - len(aspects) * (2 * border + gap) + gap
    scale = min(spare / sum(map(mul, heights, aspects)), (area.height - 2 * border) / max(heights))
    cells, left = [], 0.0
    for aspect, share in zip(aspects, heights, strict=True):
        width, height = scale * share * aspect, scale * share
        cells.append((left, -height if standing else -height / 2, width, height))
        left += width + 2 * border + gap
    return _centred(cells, aspects, area, mat, rail)


def _in_a_block(
    aspects: Sequence[float], area: PixelBox, mat: int, rail: int, gap: int
) -> list[Frame]:
    """Rows or columns with even gutters and straight outer edges, whichever shows the art best."""
    border = mat + rail
    width, height, gutter = area.width - 2 * border, area.height - 2 * border, 2 * border + gap
    turned = [1 / aspect for aspect in aspects]
    choices = []
    for columns in _groupings(aspects):
        counts = [len(column) for column in columns]
        balance = 1.0 if counts == counts[::-1] else 0.85
        upright = _columns(columns, aspects, width, height, gutter)
        lying = [(y, x, h, w) for x, y, w, h in _columns(columns, turned, height, width, gutter)]
        choices += [(balance * _worth(cells, gutter), cells) for cells in (upright, lying)]
    _, best = max(choices, key=lambda choice: choice[0])
    return _centred(best, aspects, area, mat, rail)


def _groupings(aspects: Sequence[float]) -> Iterator[list[Sequence[int]]]:
    """Ways to deal the artworks into columns: as given, sorted by shape, and with shapes mixed."""
    given = list(range(len(aspects)))
    by_shape = sorted(given, key=lambda index: aspects[index])
    mixed = [by_shape[-1 - index // 2] if index % 2 else by_shape[index // 2] for index in given]
    for order in (given, mixed, by_shape, by_shape[::2] + by_shape[1::2][::-1]):
        for count in range(1, _MOST_COLUMNS + 1):
            yield from splits(order, count)


def _columns(
    columns: list[Sequence[int]],
    aspects: Sequence[float],
    width: float,
    height: float,
    gutter: float,
) -> list[_Cell]:
    # A column of height H is (H - its gutters) / tallness wide, so the total width is linear in H.
    tallness = [sum(1 / aspects[index] for index in column) for column in columns]
    gutters = [gutter * (len(column) - 1) for column in columns]
    spare = width - gutter * (len(columns) - 1)
    spare += sum(lost / tall for lost, tall in zip(gutters, tallness, strict=True))
    height = min(height, spare / sum(1 / tall for tall in tallness))
    cells, left = {}, 0.0
    for column, tall, lost in zip(columns, tallness, gutters, strict=True):
        breadth, top = (height - lost) / tall, 0.0
        for index in column:
            cells[index] = (left, top, breadth, breadth / aspects[index])
            top += breadth / aspects[index] + gutter
        left += breadth + gutter
    return [cells[index] for index in sorted(cells)]


def _worth(cells: list[_Cell], gutter: float) -> float:
    """Favours large art, but not at the cost of one tiny piece."""
    areas = [max(width, 0) * max(height, 0) for _, _, width, height in cells]
    worth = float(prod(areas) ** (0.8 / len(areas)) * min(areas) ** 0.2)
    # Frames that only just fail to line up look badly hung.
    xs, ys = sorted(x for x, _, _, _ in cells), sorted(y for _, y, _, _ in cells)
    steps = (after - before for starts in (xs, ys) for before, after in pairwise(starts))
    return 0.8 * worth if any(1 < step < gutter / 4 for step in steps) else worth


def _centred(
    cells: list[_Cell], aspects: Sequence[float], area: PixelBox, mat: int, rail: int
) -> list[Frame]:
    left, right = min(x for x, _, _, _ in cells), max(x + w for x, _, w, _ in cells)
    top, bottom = min(y for _, y, _, _ in cells), max(y + h for _, y, _, h in cells)
    shift_x = area.left + (area.width - left - right) / 2
    shift_y = area.top + (area.height - top - bottom) / 2
    frames = []
    for (x, y, width, height), aspect in zip(cells, aspects, strict=True):
        # The long side follows from the short one, so the shape is right to half a pixel.
        short = max(1, int(min(width, height) + 1e-6))
        long = round(short * max(aspect, 1 / aspect))
        across, down = (long, short) if aspect > 1 else (short, long)
        corner = round(shift_x + x + (width - across) / 2), round(shift_y + y + height) - down
        frames.append(Frame(PixelBox(*corner, across, down), mat, rail))
    return frames
