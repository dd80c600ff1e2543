"""The ladders of print sizes."""

from shopforge.messages.prints import Orientation, PrintSize, Ratio

DPI = 300
MM_PER_INCH = 25.4
# Sides within 5% of each other read as a square on a wall.
SQUARE_TOLERANCE = 1.05


def _inches(ratio: Ratio, *sizes: tuple[int, int]) -> tuple[PrintSize, ...]:
    return tuple(
        PrintSize(ratio=ratio, label=f"{short}x{long} in", short_px=short * DPI, long_px=long * DPI)
        for short, long in sizes
    )


def _iso(label: str, short_mm: int, long_mm: int) -> PrintSize:
    short_px, long_px = (round(side / MM_PER_INCH * DPI) for side in (short_mm, long_mm))
    return PrintSize(ratio=Ratio.ISO, label=label, short_px=short_px, long_px=long_px)


LADDERS: dict[Ratio, tuple[PrintSize, ...]] = {
    Ratio.TWO_THREE: _inches(
        Ratio.TWO_THREE, (4, 6), (8, 12), (12, 18), (16, 24), (20, 30), (24, 36)
    ),
    Ratio.THREE_FOUR: _inches(Ratio.THREE_FOUR, (6, 8), (9, 12), (12, 16), (18, 24)),
    Ratio.FOUR_FIVE: _inches(Ratio.FOUR_FIVE, (4, 5), (8, 10), (16, 20)),
    Ratio.ELEVEN_FOURTEEN: _inches(Ratio.ELEVEN_FOURTEEN, (11, 14)),
    Ratio.ISO: (
        _iso("A5", 148, 210),
        _iso("A4", 210, 297),
        _iso("A3", 297, 420),
        _iso("A2", 420, 594),
        _iso("A1", 594, 841),
    ),
    Ratio.FIVE_SEVEN: _inches(Ratio.FIVE_SEVEN, (5, 7), (10, 14), (15, 21), (20, 28)),
    Ratio.TV: (PrintSize(ratio=Ratio.TV, label="3840x2160 px", short_px=2160, long_px=3840),),
}

STANDARD_RATIOS = (
    Ratio.TWO_THREE,
    Ratio.THREE_FOUR,
    Ratio.FOUR_FIVE,
    Ratio.ELEVEN_FOURTEEN,
    Ratio.ISO,
)


def sizes_up_to(largest: PrintSize) -> tuple[PrintSize, ...]:
    """Every size that a file of this size prints at, smallest first."""
    return tuple(size for size in LADDERS[largest.ratio] if size.area <= largest.area)


def is_wall_size(size: PrintSize) -> bool:
    """Whether a size is 8x10 in or larger: the least that is worth selling as wall art."""
    return size.ratio is Ratio.TV or (size.short_px >= 8 * DPI and size.long_px >= 10 * DPI)


def orientation_of(width: int, height: int) -> Orientation:
    if max(width, height) <= SQUARE_TOLERANCE * min(width, height):
        return Orientation.SQUARE
    return Orientation.LANDSCAPE if width > height else Orientation.PORTRAIT
