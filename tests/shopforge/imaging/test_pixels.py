import numpy as np
import pytest

from shopforge.imaging.pixels import averaged, halved, resized, size_of

WIDTH = 3000


def contrast_left(resize, scale, frequencies):
    """The mean share of a pattern of stripes that survives, by its cycles to a source pixel."""
    waves = (128 + 100 * np.sin(2 * np.pi * each * np.arange(WIDTH) + 0.3) for each in frequencies)
    stripes = (np.tile(wave.astype(np.uint8), (100, 1)) for wave in waves)
    size = round(WIDTH * scale), round(100 * scale)
    return np.mean([resize(each, *size)[0].std() / 70.7 for each in stripes])


@pytest.mark.parametrize("scale", [0.07, 0.13, 0.2, 0.27, 0.34, 0.39, 0.47, 0.6, 0.8])
def test_shrinking_keeps_the_detail_of_averaging_and_aliases_little_more(scale):
    visible, too_fine = np.linspace(0.1, 0.4, 4) * scale, np.linspace(0.6 * scale, 0.499, 30)
    kept, aliased = (
        contrast_left(resized, scale, frequencies) - contrast_left(averaged, scale, frequencies)
        for frequencies in (visible, too_fine)
    )
    assert kept > -0.06
    assert aliased < 0.08


@pytest.mark.parametrize("shape", [(1, 999), (999, 1), (3, 1001, 3), (1001, 777, 4)])
def test_any_shape_can_be_shrunk_and_keeps_its_tone(shape):
    small = resized(np.full(shape, 77, np.uint8), max(1, shape[1] // 9), max(1, shape[0] // 9))
    assert small.shape[2:] == shape[2:]
    assert (small == 77).all()


def test_halving_leaves_out_an_odd_last_row_and_column():
    pixels = np.pad(np.zeros((4, 6), np.uint8), (0, 1), constant_values=255)
    assert size_of(halved(pixels)) == (3, 2)
    assert not halved(pixels).any()
