"""Chooses how artworks fit each ratio: with a crop round the subject, or with a border."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from shopforge.imaging import sizes
from shopforge.imaging.crop_cues import CropCues
from shopforge.imaging.pixels import Pixels, aspect_of
from shopforge.imaging.rgb import from_hex
from shopforge.messages.pack.prints import (
    BorderReason,
    Fit,
    Framing,
    PrintLayout,
    PrintSize,
    Ratio,
    Spot,
    Window,
)
from shopforge.messages.settings import PrintSettings

MAT = 0.07
MAT_COLOUR = "#F8F6F1"
# A crop this small is rounding, and one this small takes less of a subject than a frame's lip.
_NO_LOSS, _NEGLIGIBLE_LOSS = 0.002, 0.01
# A crop keeps this share of the margin round a subject, up to `_AMPLE_ROOM` of the picture.
_ROOM_KEPT = 0.6
_AMPLE_ROOM = 0.04
# A subject makes do with this share of that margin, where the alternative is a border.
_SNUG = 0.6
# How much interest a crop must gain before it moves far from a balanced place.
_PULL_TO_BALANCE = 0.05
# The most interest that a crop may give up at one end, to keep a signature at the other.
_MOST_GIVEN_UP = 0.06

Piece = tuple[CropCues, Framing]


def lay_out_set(
    pieces: Sequence[Piece], size: PrintSize, settings: PrintSettings
) -> list[PrintLayout]:
    """Lays out a set in one shape. If one print needs a border, all get the same one.

    A print that the owner has chosen for neither follows the others nor leads them.
    """
    fittings = [_Fitting.of(cues, framing, size, settings) for cues, framing in pieces]
    set_has_mat = any(each.needs_mat for each in fittings if not each.is_chosen)
    asked = [each for each in fittings if each.reason is BorderReason.OWNER]
    mat = _mat_colour(cues for cues, _ in pieces)

    def layout(each: _Fitting) -> PrintLayout:
        if not each.is_chosen and set_has_mat:
            return each.matted(each.reason or BorderReason.SET, mat)
        if each.reason is None:
            return each.cropped()
        # Borders that the owner asks for on several prints have to match.
        is_matted = each.needs_mat or (each.is_chosen and len(asked) > 1)
        return each.matted(each.reason, mat) if is_matted else each.continued()

    return [layout(each) for each in fittings]


def lay_out_ratios(
    pieces: Sequence[Piece], ratios: Iterable[Ratio], settings: PrintSettings
) -> list[tuple[PrintLayout, ...]]:
    """Returns each artwork's layouts, at the top size of each ratio."""
    by_ratio = (lay_out_set(pieces, sizes.LADDERS[ratio][-1], settings) for ratio in ratios)
    return list(zip(*by_ratio, strict=True))


def at_largest_sizes(
    layouts: Iterable[PrintLayout], width: int, height: int, settings: PrintSettings
) -> Iterator[PrintLayout]:
    """Yields each layout at the largest size that a file of this size supports, if there is one."""
    for layout in layouts:
        art = layout.trim.size_in(width, height)
        if size := sizes.largest_size(*art, layout.ratio, settings, layout.fit, layout.mat):
            yield layout.but(size=size)


def crop_to(pixels: Pixels, aspect: float) -> Window | None:
    """The window that a print of this shape would keep, or None if it would get a border."""
    wider = aspect_of(pixels) / aspect
    cut = _Crop(axis=int(wider < 1), kept=min(wider, 1 / wider))
    if cut.spare <= _NEGLIGIBLE_LOSS:
        return cut.window(cut.spare / 2)
    cues = CropCues.of(pixels, "off")
    return None if _what_a_crop_spoils(cues, cut) else cut.window(_best_start(cues, cut))


@dataclass(frozen=True)
class _Crop:
    """A crop seen along the one axis that it shortens: 0 is across and 1 is down."""

    axis: int
    kept: float

    @property
    def spare(self) -> float:
        return 1 - self.kept

    def window(self, start: float) -> Window:
        start = min(max(start, 0), self.spare)
        end = min(1, start + self.kept)
        return Window(top=start, bottom=end) if self.axis else Window(left=start, right=end)

    def extent(self, parts: Sequence[Window]) -> tuple[float, float]:
        spans = [
            (part.top, part.bottom) if self.axis else (part.left, part.right) for part in parts
        ]
        return min(first for first, _ in spans), max(last for _, last in spans)

    def starts_that_keep(
        self, parts: Sequence[Window], snugly: Sequence[Window] = ()
    ) -> tuple[float, float] | None:
        """The earliest and latest start that keep parts whole, with a margin or a thinner one."""
        earliest, latest = 0.0, self.spare
        for group, room in ((parts, 1), (snugly, _SNUG)):
            if group:
                first, last = self.extent(group)
                before, after = (room * min(_AMPLE_ROOM, _ROOM_KEPT * m) for m in (first, 1 - last))
                earliest, latest = (
                    max(earliest, last + after - self.kept),
                    min(latest, first - before),
                )
        return (earliest, latest) if earliest <= latest else None


@dataclass(frozen=True)
class _Fitting:
    """How one artwork would meet one shape if it were alone."""

    cues: CropCues
    size: PrintSize
    cut: _Crop
    # The point that the owner wants in the middle of the crop.
    centre: Spot | None
    # Why it cannot be cropped.
    reason: BorderReason | None
    # Whether the owner has decided between a crop and a border.
    is_chosen: bool

    @classmethod
    def of(
        cls, cues: CropCues, framing: Framing, size: PrintSize, settings: PrintSettings
    ) -> "_Fitting":
        across, down = sizes.kept_by_crop(cues.width, cues.height, size)
        cut = _Crop(axis=int(down < across), kept=min(across, down))
        dragged = framing.crops.get(size.ratio)
        too_much = sizes.crop_loss(cues.width, cues.height, size) > settings.max_crop_loss
        is_chosen = bool(framing.fit or dragged or (framing.focus and not too_much))
        if is_chosen:
            reason = BorderReason.OWNER if framing.fit is Fit.BORDER else None
        elif _is_trimmed_too_small(cues, settings):
            reason = BorderReason.SIZE
        else:
            reason = BorderReason.LOSS if too_much else _what_a_crop_spoils(cues, cut)
        return cls(cues, size, cut, dragged or framing.focus, reason, is_chosen)

    @property
    def needs_mat(self) -> bool:
        if self.reason is BorderReason.SIZE:
            return True
        # A border lengthens the axis that a crop would have left alone.
        has_plain_ends = self.cues.plain_edges[1 - self.cut.axis]
        # A margin that is continued far on only two sides would look like bars.
        is_barred = self.cues.inside_edge is not None and self.cut.spare > MAT
        return self.reason is not None and (is_barred or not has_plain_ends)

    def cropped(self) -> PrintLayout:
        cues, cut = self.cues, self.cut
        if self.centre:
            start = cues.trim.locate(self.centre)[cut.axis] - cut.kept / 2
        else:
            start = _best_start(cues, cut)
        return self._whole().but(fit=Fit.CROP, window=cues.trim.part(cut.window(start)))

    def continued(self) -> PrintLayout:
        colour = self.cues.edge_colours[1 - self.cut.axis]
        return self._whole().but(border_reason=self.reason, border_colour=colour)

    def matted(self, reason: BorderReason, colour: str) -> PrintLayout:
        return self._whole().but(border_reason=reason, border_colour=colour, mat=MAT)

    def _whole(self) -> PrintLayout:
        cues = self.cues
        landscape = sizes.is_landscape_print(cues.width, cues.height, self.size.ratio)
        return PrintLayout(
            size=self.size, fit=Fit.BORDER, landscape=landscape, trim=cues.trim, window=cues.trim
        )


def _mat_colour(arts: Iterable[CropCues]) -> str:
    """Off-white, or the art's own paper if that is paler and would show as a box on the mat."""
    papers = (min(cues.edge_colours, key=_paleness) for cues in arts)
    return max((MAT_COLOUR, *papers), key=_paleness)


def _paleness(colour: str) -> int:
    return min(from_hex(colour))


def _is_trimmed_too_small(cues: CropCues, settings: PrintSettings) -> bool:
    """Whether the trim took pixels that its one wall size needed. A border makes up for them."""
    whole = round(cues.width / cues.trim.width), round(cues.height / cues.trim.height)
    reaches = partial(sizes.supports_wall_size, settings=settings)
    return reaches(*whole) and not reaches(cues.width, cues.height)


def _what_a_crop_spoils(cues: CropCues, cut: _Crop) -> BorderReason | None:
    if cut.spare <= _NO_LOSS:
        return None
    if not cut.starts_that_keep(cues.lettering):
        return BorderReason.LETTERING
    if not cut.starts_that_keep(cues.never_cut):
        return BorderReason.EDGE
    if cut.spare > _NEGLIGIBLE_LOSS and not cut.starts_that_keep(cues.never_cut, cues.subjects):
        return BorderReason.SUBJECT
    starts = np.array([_best_start(each, cut) for each in (cues, cues.but(lettering=()))])
    held, unhindered = _interest_held(cues, cut, starts)
    return BorderReason.LETTERING if unhindered - held > _MOST_GIVEN_UP else None


def _best_start(cues: CropCues, cut: _Crop) -> float:
    """Of the starts that keep the most that must be kept, the one that holds the most interest."""
    earliest, latest = (
        cut.starts_that_keep(cues.never_cut + cues.subjects)
        or cut.starts_that_keep(cues.never_cut, cues.subjects)
        # The rest is for a crop that the owner insists on.
        or cut.starts_that_keep((), cues.lettering + cues.subjects)
        or cut.starts_that_keep((), cues.lettering)
        or (0, cut.spare)
    )
    starts = np.linspace(earliest, latest, 41)
    # The margins shrink in proportion, so what was centred stays centred.
    first, last = cut.extent(cues.subjects) if cues.subjects else (0, 1)
    balanced = cut.spare * (first + 1e-6) / (first + 1 - last + 2e-6)
    moves = 2 * (starts - balanced) / max(cut.spare, 1e-6)
    return float(starts[np.argmax(_interest_held(cues, cut, starts) - _PULL_TO_BALANCE * moves**2)])


def _interest_held(cues: CropCues, cut: _Crop, starts: NDArray[np.float64]) -> NDArray[np.float64]:
    profile = np.array(cues.interest[cut.axis]) + 1e-6
    if cut.axis:
        # Heads are high in a picture, and feet are missed less.
        profile *= np.linspace(1.3, 0.7, len(profile))
    gathered = np.concatenate([[0], np.cumsum(profile) / profile.sum()])
    positions = np.linspace(0, 1, len(gathered))
    # Windows narrower than the crop count too, which keeps the subject off its edges.
    held = sum(
        np.interp(starts + cut.kept * (1 - inset), positions, gathered)
        - np.interp(starts + cut.kept * inset, positions, gathered)
        for inset in (0, 0.05, 0.15)
    )
    return np.asarray(held / 3, np.float64)
