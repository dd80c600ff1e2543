"""Finds what a crop must respect: a picture's edge, lettering, subjects and plain background."""

from collections.abc import Iterator, Sequence
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.crop_lettering import find_lettering
from shopforge.imaging.pixels import Pixels, rim_of, shrunk_to, size_of
from shopforge.imaging.print_sheet import GROUND_DEPTH
from shopforge.imaging.rgb import to_hex
from shopforge.imaging.scan_edges import find_scan_edge
from shopforge.imaging.subjects import (
    find_subjects,
    interest,
    is_all_over,
    part_to_keep,
    prominence,
)
from shopforge.messages.base import Message
from shopforge.messages.pack.prints import Trim, Window

Mask = NDArray[np.uint8]

_LETTERING_SIDE = 1024
# Paper grain and gradients stay below this contrast between neighbouring pixels, at 512 px.
_EDGE_CONTRAST = 12
# A plain background covers at least these shares of the picture and of its rim.
_LEAST_GROUND = 0.06
_LEAST_GROUND_ON_RIM = 0.3
# A background may have many tones (flat inks) or texture (rough paper). With both, it is painted
# sky or mist, and is not plain.
_MOST_TEXTURE, _MOST_TONES = 3, 20
# With this many breaks in the ground along its rim, a picture is an all-over pattern.
_PATTERN_BREAKS = 20
_LEAST_OUTLINE = 28
_CRISP_OVER_GROUND = 7
# As a share of the picture's area, and in Lab.
_SMALL_SHAPE, _FAINT_SHAPE = 0.01, 10
_SQUARE = np.ones((3, 3), np.uint8)


class CropCues(Message):
    # What the trim leaves of the file. All else here describes that part.
    trim: Window
    width: int
    height: int
    lettering: tuple[Window, ...]
    # What lies inside a margin or a ruled line that was not trimmed off.
    inside_edge: Window | None
    subjects: tuple[Window, ...]
    # Each pair is for the left and right edges, then for the top and bottom ones.
    plain_edges: tuple[bool, bool]
    edge_colours: tuple[str, str]
    # How much there is to see in each column, and in each row.
    interest: tuple[tuple[float, ...], tuple[float, ...]]

    @property
    def never_cut(self) -> tuple[Window, ...]:
        return (*self.lettering, self.inside_edge) if self.inside_edge else self.lettering

    @classmethod
    def of(
        cls,
        pixels: Pixels,
        asked: Trim = None,
        read: Sequence[Window] = (),
        size: tuple[int, int] | None = None,
    ) -> Self:
        """Looks at a picture. `read` is the lettering that a gate has read in it.

        `size` is the file's width and height, if `pixels` is a smaller copy.
        """
        whole = shrunk_to(pixels, _LETTERING_SIDE)
        grey = np.asarray(cv2.cvtColor(whole, cv2.COLOR_RGB2GRAY), dtype=np.uint8)
        lettering = [*read, *find_lettering(grey)]
        trim = _trim(whole, asked, lettering)
        large = PixelBox.of_window(trim, *size_of(whole)).of(whole)
        small = np.ascontiguousarray(shrunk_to(large, _LETTERING_SIDE // 2))
        contrast = _local_contrast(small)
        ground = _ground(contrast)
        plain = _is_plain(ground, contrast, small)
        depth = round(GROUND_DEPTH * min(ground.shape)) + 1
        standing_out = prominence(small)
        drawing_the_eye = interest(small, standing_out)
        on_ground = _on_ground(ground, contrast) if plain else []
        shapes = [shape for shape in on_ground if not _is_blemish(shape, standing_out)]
        edge = find_scan_edge(large)
        width, height = trim.size_in(*size or size_of(pixels))
        return cls(
            trim=trim,
            width=width,
            height=height,
            lettering=tuple(_seen_in(trim, lettering)),
            inside_edge=edge.inside if edge else None,
            subjects=() if is_all_over(small) else (*shapes, *find_subjects(standing_out)),
            plain_edges=(
                plain and _ends_plain(ground.T, depth),
                plain and _ends_plain(ground, depth),
            ),
            edge_colours=(_end_colour(small.swapaxes(0, 1)), _end_colour(small)),
            interest=(_profile(drawing_the_eye, 0), _profile(drawing_the_eye, 1)),
        )


def _trim(pixels: Pixels, asked: Trim, lettering: Sequence[Window]) -> Window:
    """The owner's trim, or else one that takes off a scan's edge if nothing is written there."""
    if asked == "off":
        return Window()
    if asked:
        left, top, right, bottom = asked
        return Window(left=left, top=top, right=1 - right, bottom=1 - bottom)
    edge = find_scan_edge(pixels)
    if edge and edge.is_waste and all(_holds(edge.inside, line) for line in lettering):
        return edge.inside
    return Window()


def _holds(part: Window, line: Window) -> bool:
    # A line's box has a margin round its letters, which may overlap the edge.
    slack = min(line.width, line.height) / 4
    is_within_sides = part.left - slack <= line.left and line.right <= part.right + slack
    return is_within_sides and part.top - slack <= line.top and line.bottom <= part.bottom + slack


def _seen_in(trim: Window, parts: Sequence[Window]) -> Iterator[Window]:
    for part in parts:
        left, top = trim.locate((part.left, part.top))
        right, bottom = trim.locate((part.right, part.bottom))
        if left < right and top < bottom:
            yield Window(left=left, top=top, right=right, bottom=bottom)


def _end_colour(rows: Pixels) -> str:
    return to_hex(np.median(rows[[0, -1]], axis=(0, 1)))


def _profile(levels: NDArray[np.float32], axis: int) -> tuple[float, ...]:
    return tuple(np.round(levels.mean(axis=axis, dtype=np.float64), 3).tolist())


def _local_contrast(pixels: Pixels) -> Mask:
    spread = cv2.morphologyEx(cv2.GaussianBlur(pixels, (3, 3), 0), cv2.MORPH_GRADIENT, _SQUARE)
    red, green, blue = cv2.split(spread)
    return np.asarray(np.maximum(np.maximum(red, green), blue), dtype=np.uint8)


def _ground(contrast: Mask) -> Mask:
    """The wide, calm areas that reach the picture's rim."""
    calm = (contrast < _EDGE_CONTRAST).view(np.uint8)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(calm, connectivity=4)
    is_ground = np.zeros(count, np.uint8)
    is_ground[rim_of(labels).astype(int)] = 1
    is_ground[boxes[:, cv2.CC_STAT_AREA] < 0.01 * calm.size] = 0
    is_ground[0] = 0
    return is_ground.take(labels.astype(np.intp))


def _is_plain(ground: Mask, contrast: Mask, pixels: Pixels) -> bool:
    texture = cv2.mean(contrast, ground)[0]
    tones = cv2.meanStdDev(pixels, mask=ground)[1].max()
    rim = rim_of(ground).astype(bool)
    breaks = np.count_nonzero(rim[1:] < rim[:-1])
    return bool(
        ground.mean() >= _LEAST_GROUND
        and rim.mean() >= _LEAST_GROUND_ON_RIM
        and (texture <= _MOST_TEXTURE or tones <= _MOST_TONES)
        and breaks < _PATTERN_BREAKS
    )


def _ends_plain(ground: Mask, depth: int) -> bool:
    """Whether the first and the last rows are ground from end to end, but for a speck."""
    return all(
        strip.all(axis=0).mean() >= 0.97 and strip.any(axis=0).all()
        for strip in (ground[:depth], ground[-depth:])
    )


def _on_ground(ground: Mask, contrast: Mask) -> list[Window]:
    marked = 1 - ground
    # Without the outlines, a sun is apart from the horizon that it touches.
    solid = cv2.morphologyEx(marked, cv2.MORPH_OPEN, np.ones((9, 9), np.uint8))
    crisp = _CRISP_OVER_GROUND * cv2.mean(contrast, ground)[0]
    nearby = np.asarray(cv2.dilate(contrast, _SQUARE), dtype=np.uint8)
    masks = (marked, np.asarray(solid, dtype=np.uint8))
    return [shape for mask in masks for shape in _shapes(mask, nearby, crisp)]


def _is_blemish(shape: Window, standing_out: NDArray[np.float32]) -> bool:
    """Whether a shape is small and faint, as a crack, a stain or a stray brushstroke is."""
    peak = PixelBox.of_window(shape, *size_of(standing_out)).of(standing_out).max()
    return bool(shape.width * shape.height < _SMALL_SHAPE and peak < _FAINT_SHAPE)


def _shapes(marked: Mask, contrast: Mask, crisp: float) -> Iterator[Window]:
    height, width = marked.shape
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(marked)
    # Specks have a short outline, and stains and wisps of cloud a soft one.
    on_outline = marked > cv2.erode(marked, _SQUARE)
    length = np.bincount(labels[on_outline], minlength=count)
    strength = np.bincount(labels[on_outline], contrast[on_outline], minlength=count)
    is_shape = (length >= _LEAST_OUTLINE) & (strength >= crisp * length)
    for x, y, across, down in boxes[is_shape, :4].tolist():
        is_band = (across == width and down < height / 4) or (down == height and across < width / 4)
        if not is_band:
            yield part_to_keep(PixelBox(x, y, across, down), width, height)
