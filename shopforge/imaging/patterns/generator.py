"""The built-in prints: a set that hangs together, drawn from a theme's words alone."""

from dataclasses import dataclass
from itertools import islice
from random import Random

from shopforge.imaging.patterns.press import add_grain, printed
from shopforge.imaging.patterns.themes import motifs_for, palette_for, words_of
from shopforge.imaging.pixels import Pixels


@dataclass(frozen=True)
class Pattern:
    name: str
    pixels: Pixels


def draw_pattern(theme: str, style: str, number: int, height: int = 5400) -> Pattern:
    """Print `number` of a theme, counting from 1, in 2:3 portrait."""
    words = words_of(f"{theme} {style}")
    seed = " ".join(words)
    palette = palette_for(words, Random(seed))
    motifs = list(islice(motifs_for(words, Random(seed)), number))
    motif, take = motifs[-1], motifs.count(motifs[-1])
    rng = Random(f"{seed} {number}")
    layers = list(motif.compose(rng, palette))
    pixels = printed(layers, palette.paper, height, mirrored=take % 2 == 0)
    add_grain(pixels, rng.getrandbits(64))
    return Pattern(motif.name if take == 1 else f"{motif.name} {take}", pixels)
