"""Chooses which of the buyer's prints a listing shows: in rooms, close up and in the size guide."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from shopforge.imaging.photos import alt_text
from shopforge.imaging.sizes import DPI, sizes_up_to
from shopforge.imaging.staging import frame_mismatch
from shopforge.messages.pack.editable import read_detail
from shopforge.messages.pack.listing import PhotoKind, Promise
from shopforge.messages.pack.photos import (
    HangingPlanCard,
    PhotoPlan,
    ScreenCard,
    ShownArt,
    WallSizesCard,
)
from shopforge.messages.pack.prints import PrintSize, Ratio
from shopforge.messages.pack.walls import Wall

_MOST_WALL_SIZES = 4
# A print with this short side has all the detail that a close-up can show.
_AMPLE_PIXELS = 4800


def in_best_ratio(artworks: Sequence[ShownArt]) -> tuple[ShownArt, ...]:
    """Shows whole artworks as prints, all in one ratio.

    That is the ratio on paper with the fewest borders, and then the one nearest to the art's shape.
    """

    def penalty(ratio: Ratio) -> tuple[int, bool, int, float]:
        prints = [(art, art.in_ratio(ratio)) for art in artworks if ratio in art.ratios]
        borders = sum(_has_border(shown) for _, shown in prints)
        mismatch = sum(frame_mismatch(art.aspect, shown.aspect) for art, shown in prints)
        return -len(prints), ratio is Ratio.TV, borders, mismatch

    ranked = sorted(Ratio, key=penalty)
    return tuple(
        next((art.in_ratio(ratio) for ratio in ranked if ratio in art.ratios), art)
        for art in artworks
    )


def as_hung(artworks: Sequence[ShownArt], wall: Wall) -> tuple[ShownArt, ...]:
    """Each of a gallery's pieces as the print that fills its frame on this wall."""
    pairs = zip(artworks, wall.pieces, strict=True)
    return tuple(art.in_ratio(piece.size.ratio) for art, piece in pairs)


def close_up(heading: str, artworks: Sequence[ShownArt], chosen: str = "") -> PhotoPlan:
    """Plans the close-up. `chosen` is the owner's `detail`, which counts while its art is kept."""
    number, centre = read_detail(chosen) if chosen else (None, None)
    art = next((art for art in artworks if art.number == number), None)
    return PhotoPlan(
        kind=PhotoKind.DETAIL,
        alt_text=alt_text.of_detail(heading),
        artworks=(art or max(artworks, key=_detail_in),),
        centre=centre if art else None,
    )


def size_guides(artworks: Sequence[ShownArt], promise: Promise) -> Iterator[PhotoPlan]:
    """Plans the size guide, unless the buyer gets no size. It shows a border if a print has one."""
    guide = partial(PhotoPlan, kind=PhotoKind.SIZE_GUIDE)
    if promise.walls:
        plan = HangingPlanCard(wall=promise.walls[0], units=promise.units)
        yield guide(alt_text=alt_text.of_hanging_plan(plan), artworks=tuple(artworks), card=plan)
    elif any(size.ratio is not Ratio.TV for size in promise.sizes):
        yield _wall_sizes(artworks, promise)
    elif promise.sizes:
        screen = ScreenCard(size=promise.sizes[0])
        art = max(reversed(artworks), key=_has_border)
        yield guide(alt_text=alt_text.of_screen(screen), artworks=(art,), card=screen)


def _wall_sizes(artworks: Sequence[ShownArt], promise: Promise) -> PhotoPlan:
    art = max(artworks, key=lambda art: bool(_bordered_ratios(art) - {Ratio.TV}))
    largest = [size for size in promise.sizes if size.ratio in set(art.ratios) - {Ratio.TV}]
    sizes = _sizes_to_hang(art, largest)
    prints = tuple(art.in_ratio(size.ratio) for size in sizes)
    bordered = tuple(sorted(_bordered_ratios(art)))
    card = WallSizesCard(sizes=sizes, bordered=bordered, units=promise.units)
    return PhotoPlan(
        kind=PhotoKind.SIZE_GUIDE,
        alt_text=alt_text.of_wall_sizes(card, prints[-1]),
        artworks=prints,
        card=card,
    )


def _has_border(art: ShownArt) -> bool:
    return art.layout is not None and art.layout.has_border


def _bordered_ratios(art: ShownArt) -> set[Ratio]:
    return {each.layout.ratio for each in art.prints if each.layout.has_border}


def _detail_in(art: ShownArt) -> tuple[int, int]:
    # Among large prints, the one with the largest JPEG has the most detail.
    return min(art.width, art.height, _AMPLE_PIXELS), art.preview.size


def _sizes_to_hang(art: ShownArt, largest: Sequence[PrintSize]) -> tuple[PrintSize, ...]:
    """Picks the best ratio's largest sizes, then the most different others until there are four."""
    best = min(largest, key=lambda size: _ratio_penalty(art, size))
    sold = [size for top in largest for size in sizes_up_to(top)]
    bordered = [size for size in sold if size.ratio in _bordered_ratios(art)]
    adds_border = bool(bordered) and best not in bordered
    hung = list(sizes_up_to(best)[adds_border - _MOST_WALL_SIZES :])

    def novelty(size: PrintSize) -> float:
        sides = size.short_px, size.long_px
        apart = min(math.dist(sides, (one.short_px, one.long_px)) for one in hung)
        # Prefers not to mix A sizes with inches.
        return apart if (size.ratio is Ratio.ISO) == (best.ratio is Ratio.ISO) else 0.8 * apart

    if adds_border:
        # A larger print shows its border better.
        hung.append(max(bordered, key=lambda size: novelty(size) * size.short_px))
    # Sizes within an inch or so, such as A4 and 8x12, would look like one print hung twice.
    while len(hung) < _MOST_WALL_SIZES and novelty(size := max(sold, key=novelty)) > 1.2 * DPI:
        hung.append(size)
    return tuple(sorted(hung, key=lambda size: size.area))


def _ratio_penalty(art: ShownArt, largest: PrintSize) -> float:
    """Scores a ratio for the size guide. Lowest for the shape in the photos, in many sizes."""
    other = art.in_ratio(largest.ratio)
    count = min(len(sizes_up_to(largest)), _MOST_WALL_SIZES)
    # A short row of A sizes would have to be filled with inch sizes, which reads badly.
    is_mixed = largest.ratio is Ratio.ISO and count < _MOST_WALL_SIZES
    differs = frame_mismatch(art.aspect, other.aspect) + 0.2 * _has_border(other)
    return round(differs, 2) - 0.04 * count + is_mixed
