"""Decides what each of a pack's pins shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from shopforge.imaging.photos.layout import Box
from shopforge.imaging.plates.catalogue import GALLERY, SCENES, ShotType
from shopforge.imaging.staging import frame_mismatch
from shopforge.listing.word_lists import words_for
from shopforge.messages.pack.kinds import Kind
from shopforge.messages.pack.scenes import OwnScene
from shopforge.messages.pack.walls import Wall
from shopforge.messages.pins.pins import PinArt, PinKind, Shot
from shopforge.messages.pins.settings import PinMix
from shopforge.pins.drawing.designs import PHOTO
from shopforge.pins.drawing.rooms import window_on
from shopforge.pins.wording import templates_for

# More than this would each be too small to see in a feed.
MOST_ARTWORKS = 12
MOST_ON_A_WALL = 6
ARTWORK_DESIGNS = 3
_MOST_IN_A_ROOM = 3
_NOT_HUNG = (ShotType.FLAT, ShotType.LEANING)


def featured(count: int, take: int) -> list[int]:
    """Picks evenly spaced artworks for the pins, by index. Each redo shifts the choice by one."""
    shown = min(count, MOST_ARTWORKS)
    return [(take - 1 + index * count // shown) % count for index in range(shown)]


def plan_shots(
    artworks: Sequence[PinArt],
    mix: PinMix,
    take: int,
    own_scenes: Sequence[OwnScene],
    max_mismatch: float,
    listing: Kind = Kind.PRINT,
    wall: Wall | None = None,
    longest: float | None = None,
) -> tuple[Shot, ...]:
    """Plans each pin. The kinds alternate, and no scene is repeated while another is unused.

    A gallery's `wall` has its pieces in the order of `artworks`.
    """
    on_screen = not listing.traits.is_printed
    rooms = words_for("pins", listing)[PinKind.ROOM]
    built_in: list[str] = [room["scene"] for room in rooms if "scene" in room]
    counts = _counts(mix, len(artworks), listing)
    variants = {kind: range((take - 1) * count, take * count) for kind, count in counts.items()}
    if not on_screen and any(variant % 2 == 0 for variant in variants[PinKind.COLLECTION]):
        built_in.remove(GALLERY)
    staged = dict(_in_own_scenes(artworks, own_scenes, max_mismatch))
    places: list[str | OwnScene] = [*staged, *built_in]
    variants[PinKind.ROOM] = variants[PinKind.ROOM][: len(places)]
    uses = Counter(places[variant % len(places)] for variant in variants[PinKind.ROOM])

    def least_used_wall() -> str:
        walls = (name for name in built_in if SCENES[name].shot not in _NOT_HUNG)
        name = min(walls, key=lambda name: uses[name])
        uses[name] += 1
        return name

    turns = zip_longest(
        *([(kind, *each) for each in enumerate(variants[kind])] for kind in PinKind)
    )
    shots: list[Shot] = []
    for kind, index, variant in filter(None, chain.from_iterable(turns)):
        # Counted within each kind, so that no artwork appears twice in the same design.
        lead = (index + sum(counts[k] for k in PinKind if k > kind)) % len(artworks)
        shown: Sequence[PinArt] = [*artworks[lead:], *artworks[:lead]]
        scene: str | OwnScene | None = None
        hung = None
        if kind is PinKind.ROOM:
            scene = places[variant % len(places)]
            shown = shown[:1] if isinstance(scene, str) else staged[scene]
        elif kind is PinKind.TIP:
            scene, shown = least_used_wall(), _pair(shown)
        elif kind is PinKind.ARTWORK:
            shown = shown[:1]
        elif variant % 2 == 0 and not on_screen:
            scene, shown, hung = GALLERY, artworks if wall else shown[:MOST_ON_A_WALL], wall
        elif len(shown) <= _MOST_IN_A_ROOM and not on_screen:
            # A mosaic of so few would crop them to strips.
            scene = least_used_wall()
        shot = Shot(kind=kind, artworks=tuple(shown), variant=variant, scene=scene, wall=hung)
        shots.append(shot.but(on_screen=on_screen, longest=longest))
    return tuple(shots)


def _counts(mix: PinMix, artworks: int, listing: Kind) -> dict[PinKind, int]:
    """How many pins of each kind to make, so that each has a picture and a title of its own."""
    counts = {kind: getattr(mix, kind) for kind in PinKind}
    if artworks == 1:
        counts |= {PinKind.ROOM: mix.room + mix.collection, PinKind.COLLECTION: 0}
    counts[PinKind.ARTWORK] = min(mix.artwork, artworks * ARTWORK_DESIGNS)
    return {kind: min(count, len(templates_for(kind, listing))) for kind, count in counts.items()}


def _pair(artworks: Sequence[PinArt]) -> Sequence[PinArt]:
    """Picks two portrait artworks to fill a tip's wide photo, or else one artwork."""
    return artworks[:2] if all(art.aspect < 1 for art in artworks[:2]) else artworks[:1]


def _in_own_scenes(
    artworks: Sequence[PinArt], scenes: Sequence[OwnScene], max_mismatch: float
) -> Iterator[tuple[OwnScene, list[PinArt]]]:
    """Yields the owner's scenes whose frames fit a pin's crop, each with art that suits it."""
    used: list[PinArt] = []
    for scene in scenes:
        frames = Box.around(corner for opening in scene.openings for corner in opening.corners)
        choices = [
            [art for art in artworks if frame_mismatch(art.aspect, opening.aspect) <= max_mismatch]
            for opening in scene.openings
        ]
        if all(choices) and window_on(frames, (scene.width, scene.height), PHOTO):
            for fitting in choices:
                used.append(min(fitting, key=used.count))
            yield scene, used[-len(choices) :]
