from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.rooms.catalogue import ROOMS
from shopforge.imaging.rooms.layout import bounds, hang_gallery, hang_set

SIZES = [(2400, 2400), (2667, 2000), (2000, 3000)]
shapes = st.floats(1 / 3, 3)
rooms = st.sampled_from(list(ROOMS.values()))
sizes = st.sampled_from(SIZES)


def thumbnail_cuts(width, height):
    for ratio in (1, 4 / 3, 3 / 4):
        across, down = int(min(width, height * ratio)), int(min(height, width / ratio))
        yield PixelBox((width - across) // 2, (height - down) // 2, across, down)


def assert_well_hung(frames, aspects, size):
    for frame, aspect in zip(frames, aspects, strict=True):
        assert frame.art.width / frame.art.height == pytest.approx(aspect, rel=0.005)
        assert frame.outside.within(PixelBox(0, 0, *size)) == frame.outside
    for first, second in combinations(frames, 2):
        assert 0 in first.outside.grown(10).within(second.outside).shape


@pytest.mark.parametrize("room", ROOMS)
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    "aspects",
    [[2 / 3], [0.8], [1], [1.5], [3], [1 / 3], [0.8] * 2, [2 / 3] * 3, [1.5] * 3, [0.7, 1.5, 1]],
    ids=str,
)
def test_a_hero_is_large_and_its_frames_survive_every_thumbnail_cut(room, size, aspects):
    hanging = hang_set(ROOMS[room], aspects, size, hero=True)
    whole = bounds([frame.outside for frame in hanging.frames])
    cuts = list(thumbnail_cuts(*size))
    assert all(whole.within(cut) == whole for cut in cuts)
    width, height = min(cut.width for cut in cuts), min(cut.height for cut in cuts)
    assert whole.width > 0.97 * width or whole.height > 0.97 * min(height, 0.8 * size[1])


@given(rooms, st.lists(shapes, min_size=1, max_size=3), sizes, st.booleans())
def test_a_set_keeps_its_shapes_and_never_overlaps(room, aspects, size, hero):
    assert_well_hung(hang_set(room, aspects, size, hero=hero).frames, aspects, size)


@given(st.lists(shapes, min_size=2, max_size=9), sizes)
def test_a_gallery_keeps_its_shapes_and_never_overlaps(aspects, size):
    frames = hang_gallery(aspects, size).frames
    assert_well_hung(frames, aspects, size)
    whole = bounds([frame.outside for frame in frames])
    assert whole.left == pytest.approx(size[0] - whole.right, abs=4)


@pytest.mark.parametrize("count", range(2, 10))
def test_no_piece_of_a_gallery_is_dwarfed(count):
    aspects = [2 / 3, 1.5, 0.8, 1, 2 / 3, 1.33, 0.75, 1.5, 0.8][:count]
    areas = [f.art.width * f.art.height for f in hang_gallery(aspects, SIZES[0]).frames]
    assert min(areas) > max(areas) / 6


def test_frames_of_a_gallery_line_up_or_clearly_do_not():
    frames = hang_gallery([0.638, 1.449, 1.042, 0.844], SIZES[0]).frames
    for first, second in combinations([frame.outside for frame in frames], 2):
        assert not 3 < abs(first.top - second.top) < 35
        assert not 3 < abs(first.left - second.left) < 35


def test_three_portraits_line_up_side_by_side():
    frames = hang_set(ROOMS["sideboard"], [0.62, 2 / 3, 0.8], SIZES[0], hero=True).frames
    assert [frame.art.left for frame in frames] == sorted(frame.art.left for frame in frames)
    assert max(f.art.top for f in frames) - min(f.art.top for f in frames) <= 2


def test_frames_lean_only_when_they_all_reach_the_floor():
    room = ROOMS["sunlit-floor"]
    standing = hang_set(room, [0.7, 1.4], SIZES[0], hero=False)
    assert standing.leaning
    assert len({frame.outside.bottom for frame in standing.frames}) == 1
    assert not hang_set(room, [3, 3, 3], SIZES[0], hero=False).leaning
