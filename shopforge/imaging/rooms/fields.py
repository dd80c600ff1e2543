"""Arrays of light and texture, and the noise that textures are made from."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from shopforge.imaging.rgb import Rgb, to_linear

# Rows x columns of float32. Colours and normals put their three planes first, which numpy
# broadcasts several times faster than interleaved channels.
Field = NDArray[np.floating[Any]]

_SPECKLE_TILE = 509


def field(values: ArrayLike) -> Field:
    # In row order, since OpenCV reads past the end of a broadcast column.
    return np.asarray(values, dtype=np.float32, order="C")


def tint(colour: Rgb) -> Field:
    """A colour in linear light, shaped to multiply a field."""
    return to_linear(colour).reshape(3, 1, 1)


def ramp(values: ArrayLike, start: float, end: float) -> Field:
    """Eases from 0 at `start` to 1 at `end`."""
    share = np.clip((field(values) - float(start)) / float(end - start), 0, 1)
    return field(share * share * (3 - 2 * share))


def stretched(values: Field, shape: tuple[int, ...]) -> Field:
    return field(cv2.resize(values, (shape[1], shape[0]), interpolation=cv2.INTER_LINEAR))


def blurred(values: Field, sigma: float) -> Field:
    """A Gaussian blur; a wide one is computed small."""
    step = int(sigma / 3)
    if step < 2:
        return field(cv2.GaussianBlur(values, (0, 0), max(sigma, 0.01)))
    size = (max(1, values.shape[1] // step), max(1, values.shape[0] // step))
    small = cv2.resize(values, size, interpolation=cv2.INTER_AREA)
    return stretched(field(cv2.GaussianBlur(small, (0, 0), sigma / step)), values.shape)


def noise(rng: Generator, shape: tuple[int, ...], across: float, down: float) -> Field:
    """Smooth noise of about unit spread, whose blobs are `across` by `down` pixels."""
    rows, columns = int(shape[0] / max(down, 1)) + 2, int(shape[1] / max(across, 1)) + 2
    seeds = rng.standard_normal((rows, columns), dtype=np.float32)
    # Blobs under a pixel average out.
    seeds *= (min(across, 1) * min(down, 1)) ** 0.5
    return field(cv2.resize(seeds, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC))


def clouds(
    rng: Generator, shape: tuple[int, ...], across: float, down: float, roughness: float = 0.6
) -> Field:
    """Five octaves of noise, each `roughness` times as strong as the last."""
    total = noise(rng, shape, across, down)
    for octave in range(1, 5):
        total += roughness**octave * noise(rng, shape, across / 2.1**octave, down / 2.1**octave)
    return field(total * (1 - roughness**2) ** 0.5)


def speckle(rng: Generator, shape: tuple[int, ...], size: float) -> Field:
    """Noise too fine for the eye to see that it repeats."""
    tile = noise(rng, (min(shape[0], _SPECKLE_TILE), min(shape[1], _SPECKLE_TILE)), size, size)
    spare = (0, shape[0] - tile.shape[0], 0, shape[1] - tile.shape[1])
    return field(cv2.copyMakeBorder(tile, *spare, cv2.BORDER_WRAP))


def curve(points: Sequence[tuple[float, float]], samples: int, smoothing: float) -> Field:
    """Samples a line through points whose x runs from 0 to 1, with its corners rounded."""
    xs, ys = zip(*points, strict=True)
    fine = max(400, samples)
    line = field(np.interp(np.linspace(0, 1, fine), xs, ys))[None]
    line = field(cv2.GaussianBlur(line, (0, 0), smoothing * fine, borderType=cv2.BORDER_REPLICATE))
    return field(cv2.resize(line, (samples, 1), interpolation=cv2.INTER_AREA)[0])


def unit(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Field:
    return direction(np.stack(np.broadcast_arrays(field(x), field(y), field(z))))


def direction(vectors: ArrayLike) -> Field:
    """Scales vectors, whose x, y and z come first, to a length of 1."""
    parts = field(vectors)
    return field(parts / np.sqrt((parts * parts).sum(axis=0) + 1e-12))


def square_to(first: ArrayLike, second: ArrayLike) -> Field:
    """The direction at right angles to two others; several times quicker than `np.cross`."""
    (ax, ay, az), (bx, by, bz) = field(first), field(second)
    return direction([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def slopes(heights: Field) -> tuple[Field, Field]:
    """Rise per pixel, rightwards and downwards."""
    across, down = (cv2.Sobel(heights, cv2.CV_32F, dx, 1 - dx, ksize=1, scale=0.5) for dx in (1, 0))
    return field(across), field(down)
