"""Reads a theme's words for the inks and the motifs that they ask for."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from shopforge.imaging.patterns import arches, botanicals, geometry, landscapes, stones, waves
from shopforge.imaging.patterns.palettes import ALL_ROUNDERS, NAMED, SUGGESTED, Palette
from shopforge.imaging.patterns.press import Layer

T = TypeVar("T")


@dataclass(frozen=True)
class Motif:
    name: str
    compose: Callable[[Random, Palette], Iterator[Layer]]
    # Words that ask for this motif before the rest of its family.
    words: str = ""


Family = tuple[Motif, ...]

ARCHES = (
    Motif("Nested arches", arches.nested_arches, "rainbow"),
    Motif("Arched window", arches.arched_window, "window"),
    Motif("Overlapping arches", arches.overlapping_arches),
    Motif("Mirrored arches", arches.mirrored_arches),
    Motif("Arcade", arches.arcade),
    Motif("Sunlit doorway", arches.doorway, "door doorway stair"),
    Motif("Arch and sprig", arches.arch_and_sprig),
    Motif("Winding ribbon", arches.ribbon, "ribbon stripe"),
    Motif("Stacked rainbows", arches.rainbows, "rainbow"),
    Motif("Colonnade", arches.colonnade),
    Motif("Rising arches", arches.rising_arches),
)
SUN_ON_WATER = Motif("Sun on the water", landscapes.sun_on_water, "sunset lake sea ocean")
LANDSCAPES = (
    Motif("Rolling hills", landscapes.rolling_hills, "hill field valley"),
    Motif("Far mountains", landscapes.mountains, "mountain alpine peak"),
    SUN_ON_WATER,
    Motif("Quiet dunes", landscapes.dunes, "dune desert"),
    Motif("Sunburst", landscapes.sunburst, "sun sunrise sunshine"),
    Motif("Moon phases", landscapes.moon_phases, "moon lunar celestial night"),
)
BOTANICALS = (
    Motif("Sprig and sun", botanicals.sprig_and_sun, "branch eucalyptus"),
    Motif("Vase of stems", botanicals.vase_of_stems, "vase pottery"),
    Motif("Palm frond", botanicals.palm_frond, "palm fern tropical jungle"),
    Motif("Meadow flowers", botanicals.meadow, "flower floral wildflower meadow daisy bloom"),
    Motif("Leaf study", botanicals.leaf_study, "leaf leaves"),
    Motif("Ginkgo leaves", botanicals.fan_leaves, "ginkgo"),
)
RAKED_SAND = Motif("Raked sand", waves.raked_sand, "zen ripple")
STONES = (
    Motif("Balanced stones", stones.balanced_stones, "stone cairn"),
    Motif("Totem", stones.totem),
    Motif("River pebbles", stones.river_pebbles, "pebble"),
    Motif("Hanging mobile", stones.mobile, "mobile"),
    RAKED_SAND,
)
WAVES = (
    Motif("Line waves", waves.line_waves, "wave line"),
    Motif("Turning tide", waves.tides, "tide"),
    Motif("Scalloped sea", waves.scallops, "scallop seigaiha"),
    SUN_ON_WATER,
    RAKED_SAND,
)
GEOMETRY = (
    Motif("Tile grid", geometry.tile_grid, "tile grid"),
    Motif("Half moons", geometry.half_moons),
    Motif("Eclipse", geometry.eclipse, "circle eclipse"),
    Motif("Stripes and disc", geometry.stripes_and_disc, "stripe"),
    Motif("Colour blocks", geometry.colour_blocks, "block"),
)

# A family is also asked for by any word of one of its motifs.
SUBJECTS = {
    ARCHES: "arch archway arc architecture",
    LANDSCAPES: "landscape horizon canyon",
    BOTANICALS: "botanical botanic plant foliage garden herb forest woodland",
    STONES: "rock balance balanced organic",
    WAVES: "water coast coastal beach surf river nautical",
    GEOMETRY: "geometric geometry bauhaus shape square",
}
# For a theme that names a look and no subject.
LOOKS = {
    ARCHES + LANDSCAPES + BOTANICALS: "boho bohemian nursery mediterranean",
    STONES + BOTANICALS + WAVES: "japandi japanese wabi scandinavian scandi nordic",
    GEOMETRY + ARCHES + STONES: "midcentury century retro modernist abstract 70s 60s",
}
EVERYTHING = ARCHES + LANDSCAPES + BOTANICALS + STONES + WAVES + GEOMETRY
# In a long run of one subject, every fifth print is a companion piece from another.
COMPANION_EVERY = 5


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def palette_for(words: list[str], rng: Random) -> Palette:
    named = _asked_for(NAMED, words)
    if len(named) > 1:
        return replace(named[0], accent=named[1].main)
    return (named or _asked_for(SUGGESTED, words) or [rng.choice(ALL_ROUNDERS)])[0]


def motifs_for(words: list[str], rng: Random) -> Iterator[Motif]:
    """The motifs of a theme's prints in order, without end."""
    vocabulary = {
        family: " ".join([subjects, *(motif.words for motif in family)])
        for family, subjects in SUBJECTS.items()
    }
    families = _asked_for(vocabulary, words) or _asked_for(LOOKS, words) or [EVERYTHING]
    chosen = list(dict.fromkeys(motif for family in families for motif in family))
    favourites = _asked_for({motif: motif.words for motif in chosen}, words)
    others = [motif for motif in dict.fromkeys(EVERYTHING) if motif not in chosen]
    main = _rounds(favourites, [motif for motif in chosen if motif not in favourites], rng)
    companions = _rounds([], others, rng) if others else main
    for number in itertools.count(1):
        yield next(companions if number > len(chosen) and number % COMPANION_EVERY == 0 else main)


def _rounds(first: list[Motif], rest: list[Motif], rng: Random) -> Iterator[Motif]:
    """Each motif once before any comes again."""
    while True:
        yield from first
        yield from rng.sample(rest, len(rest))


def _asked_for(vocabulary: Mapping[T, str], words: list[str]) -> list[T]:
    """In the order of the words, which may be plurals."""
    matches = (
        choice
        for word in words
        for choice, known in vocabulary.items()
        if {word, word.removesuffix("s"), word.removesuffix("es")} & set(known.split())
    )
    return list(dict.fromkeys(matches))
