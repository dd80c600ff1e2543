import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopforge.imaging.colours import SHADES, colour_names, shared_colours
from tests.support.artworks import painting, plain


@pytest.mark.parametrize(
    ("colour", "name"),
    [
        ((196, 103, 63), "terracotta"),
        ((143, 160, 128), "sage green"),
        ((24, 40, 80), "navy"),
        ((40, 48, 64), "navy"),
        ((236, 196, 190), "blush pink"),
        ((214, 166, 40), "mustard"),
    ],
)
def test_the_subject_comes_before_its_larger_ground(colour, name):
    assert colour_names(cv2.circle(plain(), (600, 750), 300, colour, -1)) == (name, "cream")


def test_fine_black_lines_on_white_are_not_grey():
    drawing = plain((255, 255, 255))
    drawing[::7] = 0
    assert colour_names(drawing) == ("black", "white")


def test_a_speck_is_not_named():
    assert colour_names(cv2.circle(plain(), (600, 750), 30, (255, 0, 0), -1)) == ("cream",)


@pytest.mark.parametrize(
    ("flower", "name"), [((242, 155, 187), "pink"), ((232, 170, 170), "blush pink")]
)
def test_a_small_flower_is_named_after_its_leaves(flower, name):
    pond = cv2.circle(plain((79, 122, 58)), (600, 750), 110, flower, -1)
    assert colour_names(pond) == ("green", name)


def test_a_picture_of_many_colours_gets_three_names():
    assert len(set(colour_names(painting()))) == 3


@given(st.tuples(*[st.integers(0, 255)] * 3), st.integers(1, 300), st.integers(1, 3))
def test_every_colour_has_one_name(colour, width, height):
    (name,) = colour_names(plain(colour, width, height))
    assert name in SHADES


def test_a_colour_is_not_named_beside_a_shade_of_itself():
    assert shared_colours([("dusty blue", "blue", "cream")], most=3) == ["dusty blue", "cream"]


def test_the_greens_of_the_leaves_do_not_crowd_out_the_flower():
    plate = plain((255, 255, 255))
    for row, leaf in enumerate([(63, 145, 66), (111, 112, 53), (156, 175, 136)]):
        plate[300 * row : 300 * row + 300] = leaf
    plate[900:1000] = (212, 42, 36)
    assert colour_names(plate) == ("green", "red", "white")


def test_a_set_shares_a_colour_that_each_picture_has_in_its_own_shade():
    pictures = [("green", "red"), ("green", "burgundy"), ("sage green", "yellow")]
    assert shared_colours(pictures, most=3) == ["green", "red"]


def test_one_touch_among_many_does_not_lead():
    abstract = plain((245, 237, 220))
    for row, touch in enumerate([(192, 99, 63), (212, 162, 47), (47, 95, 176), (111, 66, 160)]):
        abstract[100 * row : 100 * row + 30] = touch
    assert colour_names(abstract)[0] == "cream"


def test_a_dull_green_ground_does_not_lead_a_figure_nearly_as_large():
    stage = plain((111, 112, 53))
    stage[:750] = (171, 107, 112)
    assert colour_names(stage) == ("dusty rose", "olive green")
