"""Names a picture's colours in the words that buyers of wall art search for."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from shopforge.imaging.pixels import Pixels
from shopforge.imaging.rgb import to_lab

# Each word, in American spelling, with the shades that it covers.
SHADES = {
    "white": "ffffff f4f4f2",
    "cream": "f5eddc f3ece2 efe4cf f7efd0",
    "beige": "dcc9ab cdb795 e3d3bd d9cfc0",
    "taupe": "a39482 8a7d6d b5a898",
    "gray": "d4d4d4 b0b0b0 8c8c8c 6a6a6a 9aa0a3",
    "charcoal": "4a4a4a 383a3c 403c38",
    "black": "000000 161616 221f1c 10141a",
    "brown": "6b4a32 4a3222 8a6646 33231a 5c4a30 7d6440",
    "tan": "c49a6c b08d62",
    "terracotta": "c0633f cc7a56 b5654a d08c6a",
    "rust": "9c4221 84391f",
    "burnt orange": "cc5f1a d9772b",
    "orange": "f58220 ff9d3c ff6a00",
    "peach": "f2bf9b e6b595 f7d2b8",
    "coral": "f27d66 e8705f",
    "red": "d42a24 b3261e ff0000 cf4030",
    "burgundy": "6e1f2e 4f1822 8c2b3a",
    "blush pink": "eec9c3 f3d9d6 e2b1a9",
    "dusty rose": "c48a8a ab6b70",
    "pink": "f29bbb e8639a ffc0d4 d6308a ff00ff",
    "lavender": "c4b5dc a796c7 dcd2e8",
    "purple": "6f42a0 4b2a7a 8e5fb5 8000c0",
    "plum": "5e3452 7d5273",
    "navy": "1c2b4d 16203a 263c63 000080 262f40",
    "blue": "2f5fb0 3f7fd0 0000ff 27509a 4a6aa5",
    "dusty blue": "7d97b0 5f7c99 9db0c2 4c6278 6c778c",
    "sky blue": "a9cfe8 7fb8e0 cfe2ee",
    "teal": "1f7a7a 1d565e 4a8f8f",
    "turquoise": "40c4c0 7fc9c8 00ffff",
    "mint": "b5e0c8 bcd9d2",
    "sage green": "9caf88 8a9a7b b7c1a6 74876f 8fa596",
    "olive green": "6f7035 8a8a48 4f5028 62684a",
    "forest green": "27452f 1c3325 3b5a42",
    "green": "3f9142 6aab4f 00ff00 1f7a4d 4f7a3a 9cc45a",
    "mustard": "d4a22f c9a227 dcb04e",
    "ochre": "b8832f a67c35 c4964a",
    "yellow": "f7d831 ffff00 f5e27a f2c230",
}
# Etsy's plain word for each shade.
PLAIN_COLOURS = {
    shade: plain
    for plain, shades in {
        "white": ["white"],
        "beige": ["cream", "beige", "taupe"],
        "gray": ["gray", "charcoal"],
        "black": ["black"],
        "brown": ["brown", "tan"],
        "orange": ["terracotta", "rust", "burnt orange", "orange", "peach", "coral"],
        "red": ["red", "burgundy"],
        "pink": ["blush pink", "dusty rose", "pink"],
        "purple": ["lavender", "purple", "plum"],
        "blue": ["navy", "blue", "dusty blue", "sky blue", "teal", "turquoise"],
        "green": ["mint", "sage green", "olive green", "forest green", "green"],
        "gold": ["ochre"],
        "yellow": ["mustard", "yellow"],
    }.items()
    for shade in shades
}
# These colours count for less, as backgrounds and shadows cover much of a picture and say little.
BACKGROUND_WEIGHTS = {
    "white": 0.04,
    "cream": 0.08,
    "beige": 0.25,
    "taupe": 0.3,
    "gray": 0.3,
    "charcoal": 0.4,
    "black": 0.4,
    "brown": 0.5,
    "olive green": 0.7,
    "sage green": 0.7,
}
# The eye goes to vivid colour, so a pixel counts by its chroma in Lab, plus this.
_WEIGHT_OF_GRAY = 8
MIN_SHARE = 0.05
# Among many colours, one with less than this is only a touch, and cannot lead.
_LEADING_SHARE = 0.1
MOST_NAMES = 3
# A small subject, such as a flower, is named if it is this vivid, this far in Lab from the main
# colours, and this large.
_ACCENT_CHROMA = 20
_ACCENT_CONTRAST = 25
_MIN_ACCENT_SHARE = 0.008


def colour_names(pixels: Pixels) -> tuple[str, ...]:
    """Names up to three of a picture's colours, the most characteristic first."""
    # Sampled, not averaged: thin black lines on white must not be called grey.
    step = max(1, max(pixels.shape[:2]) // 120)
    sample = _lab(pixels[::step, ::step])
    names, shades = _shades()
    # Each squared distance, less the part that is the same for every shade.
    distances = np.square(shades).sum(axis=1) - 2 * sample @ shades.T
    nearest, chroma = names[distances.argmin(axis=1)], np.hypot(sample[:, 1], sample[:, 2])
    counts = np.bincount(nearest, chroma + _WEIGHT_OF_GRAY, len(SHADES))
    shares = dict(zip(SHADES, counts / counts.sum(), strict=True))
    weights = {name: share * BACKGROUND_WEIGHTS.get(name, 1) for name, share in shares.items()}
    present = [each for each in _families(weights) if sum(shares[n] for n in each) >= MIN_SHARE]
    if len(present) > MOST_NAMES:
        lead = max(present, key=lambda each: sum(shares[n] for n in each) >= _LEADING_SHARE)
        present.sort(key=lambda each: each is not lead)
    main = [family[0] for family in present[:MOST_NAMES]]
    if len(main) == MOST_NAMES and main[-1] not in BACKGROUND_WEIGHTS:
        return tuple(main)
    named = np.isin(names, [list(SHADES).index(name) for name in main])
    unlike = np.linalg.norm(sample[:, None, 1:] - shades[named, 1:], axis=2).min(axis=1)
    accent = _accent(nearest, (chroma > _ACCENT_CHROMA) & (unlike > _ACCENT_CONTRAST), main)
    return (*main[: MOST_NAMES - 1], accent) if accent else tuple(main)


def shared_colours(pictures: Sequence[Sequence[str]], most: int) -> list[str]:
    """Given each picture's colour names, returns the commonest that at least half of them have."""
    counts = Counter(name for names in pictures for name in names)
    return [
        family[0]
        for family in _families(counts)
        if 2 * sum(not set(family).isdisjoint(names) for names in pictures) >= len(pictures)
    ][:most]


def _accent(nearest: NDArray[np.intp], stands_out: NDArray[np.bool_], main: Sequence[str]) -> str:
    """Names the commonest colour of the pixels that stand out, or "" if they are only a speck."""
    shares = np.bincount(nearest, stands_out, len(SHADES)) / len(nearest)
    taken = {PLAIN_COLOURS[name] for name in main}
    areas = {name: shares[at] for at, name in enumerate(SHADES) if PLAIN_COLOURS[name] not in taken}
    family = _families(areas)[0]
    return family[0] if sum(areas[name] for name in family) >= _MIN_ACCENT_SHARE else ""


def _families(weights: Mapping[str, float]) -> list[list[str]]:
    """Groups shades by plain colour, so that three greens cannot crowd out a pink.

    The heaviest group comes first, and so does the heaviest shade in each.
    """
    families = defaultdict[str, list[str]](list)
    for name in sorted(weights, key=lambda name: -weights[name]):
        families[PLAIN_COLOURS[name]].append(name)
    return sorted(families.values(), key=lambda family: -sum(weights[name] for name in family))


@cache
def _shades() -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Returns the index of each shade's name, and each shade in Lab."""
    names = [index for index, shades in enumerate(SHADES.values()) for _ in shades.split()]
    colours = np.frombuffer(bytes.fromhex(" ".join(SHADES.values())), np.uint8)
    return np.array(names), _lab(colours.reshape(1, -1, 3))


def _lab(pixels: Pixels) -> NDArray[np.float32]:
    # A colour keeps its name in light and shade, so lightness counts for less than hue.
    return np.asarray(to_lab(pixels).reshape(-1, 3) * np.array([0.6, 1, 1], np.float32))
