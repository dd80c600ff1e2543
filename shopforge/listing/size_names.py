"""Names print sizes as frame shops do, in inches and centimetres, and says which have a border."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from shopforge.imaging.sizes import DPI, ISO_MM, MM_PER_INCH, sizes_up_to
from shopforge.listing.wording import ratio_name, series
from shopforge.messages.pack.listing import Promise
from shopforge.messages.pack.prints import PrintSize, Ratio
from shopforge.messages.text import Units

Sides = tuple[float, float]

# The frames that are sold in centimetres for each ratio. They are not conversions of inches.
METRIC_FRAMES: dict[Ratio, tuple[Sides, ...]] = {
    Ratio.TWO_THREE: ((10, 15), (20, 30), (30, 45), (40, 60), (50, 75), (60, 90)),
    Ratio.THREE_FOUR: ((15, 20), (18, 24), (30, 40), (45, 60)),
    Ratio.FOUR_FIVE: ((20, 25), (24, 30), (40, 50)),
    Ratio.ELEVEN_FOURTEEN: ((28, 35),),
    Ratio.ISO: tuple((short / 10, long / 10) for short, long in ISO_MM[5:0:-1]),
    Ratio.FIVE_SEVEN: ((13, 18), (25, 35), (50, 70)),
    Ratio.SQUARE: tuple((side, side) for side in (13, 20, 25, 30, 40, 50, 60)),
    Ratio.TV: (),
}
# Frames this close in size are sold as the same one, as 8x10 in and 20x25 cm are.
_SAME_FRAME = 0.03


def inches_of(size: PrintSize, landscape: bool = False) -> Sides:
    """A print's width and height."""
    short, long = size.short_px / DPI, size.long_px / DPI
    return (long, short) if landscape else (short, long)


def longest_side(sizes: Iterable[PrintSize]) -> float | None:
    """The long side of the largest print on paper, in centimetres."""
    sides = (inches_of(size)[1] for size in sizes if size.ratio is not Ratio.TV)
    return max((side * MM_PER_INCH / 10 for side in sides), default=None)


def metric_frame(size: PrintSize) -> Sides | None:
    """The short and long side of the frame that is sold for this size, in centimetres."""
    width = inches_of(size)[0] * MM_PER_INCH / 10
    frames = METRIC_FRAMES[size.ratio]
    return next((f for f in frames if math.isclose(f[0], width, rel_tol=_SAME_FRAME)), None)


def size_names(size: PrintSize, units: Units = "both", landscape: bool = False) -> tuple[str, ...]:
    """Names one size, as in ("16x20 in", "40x50 cm"). With no metric frame, it is in inches."""
    if size.ratio is Ratio.TV:
        return (size.label,)
    frame = metric_frame(size)
    imperial = f"{_sides(inches_of(size), landscape)} in"
    metric = f"{_sides(frame, landscape)} cm" if frame else imperial
    if size.ratio is Ratio.ISO:
        return size.label, imperial if units == "inches" else metric
    names = {"inches": [imperial], "centimetres": [metric], "both": [imperial, metric]}[units]
    return tuple(dict.fromkeys(names))


def printable_sizes(largest: PrintSize, units: Units = "both") -> str:
    """Lists every size that a file prints at, as in "4x6, 8x12 in (10x15, 20x30 cm)"."""
    listed = ", ".join(size.label for size in sizes_up_to(largest)).replace(" in,", ",")
    widest = (1 + _SAME_FRAME) * inches_of(largest)[0] * MM_PER_INCH / 10
    frames = [_sides(frame) for frame in METRIC_FRAMES[largest.ratio] if frame[0] <= widest]
    # A paper size has the same name everywhere.
    if units == "inches" or largest.ratio is Ratio.ISO or not frames:
        return listed
    metric = f"{', '.join(frames)} cm"
    return metric if units == "centimetres" else f"{listed} ({metric})"


def size_name(size: PrintSize, units: Units = "both") -> str:
    """Names one size in running text, as in "16x20 in (40x50 cm)"."""
    first, *others = size_names(size, units)
    return " ".join((first, *(f"({other})" for other in others)))


def size_lines(promise: Promise, titles: Sequence[str] = ()) -> dict[str, str]:
    """Each ratio with all its sizes or, in a gallery, each piece with its largest ones."""
    units = promise.units
    if not promise.pieces:
        return {ratio_name(size.ratio): printable_sizes(size, units) for size in promise.sizes}
    lines = {}
    for number, (sizes, title) in enumerate(zip_longest(promise.pieces, titles), start=1):
        name = f"No. {number}, {title}" if title else f"No. {number}"
        largest = sorted(sizes, key=lambda size: -size.area)
        lines[name] = ", ".join(size_name(size, units) for size in largest)
    return lines


def border_note(promise: Promise) -> str:
    """Tells a buyer which files have a border. Empty if none has."""
    sentences = []
    numbers = range(1, promise.artworks + 1)
    sold = Counter(size.ratio for number in numbers for size in promise.sizes_of(number))
    for is_whole_set in (True, False):
        ratios = [r for r, count in promise.borders if (count == sold[r]) is is_whole_set]
        if ratios:
            is_every_ratio = len(ratios) == len(promise.sizes)
            files = "files" if is_every_ratio else f"{series(ratios)} files"
            are_several = sum(sold[ratio] for ratio in ratios) > 1
            subject = f"The {files}" if is_whole_set else f"Some of the {files}"
            subject = f"{subject} have" if are_several else f"{subject[:-1]} has"
            sentences.append(f"{subject} a pale border, so that the whole picture shows.")
    return " ".join(sentences)


def _sides(sides: Sides, turned: bool = False) -> str:
    return "x".join(f"{round(side, 1):g}" for side in (sides[::-1] if turned else sides))
