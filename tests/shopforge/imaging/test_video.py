from collections import deque
from dataclasses import dataclass
from io import BytesIO
from itertools import islice, pairwise

import av
import cv2
import numpy as np
import pytest

from shopforge.imaging.photos.layout import Box
from shopforge.imaging.plates.catalogue import ROOMS
from shopforge.imaging.video import VideoShot, plan_video, render_video, shots_of
from tests.support.shown_art import described, hung, painting, read, shown

ROOM = next(iter(ROOMS))
RED, GREEN = (200, 40, 40), (40, 170, 70)
PAIR = painting(1), painting(2, 600, 400)
PAIR[0][150:450, 50:350] = RED
PAIR[1][50:350, 150:450] = GREEN


@dataclass
class Motion:
    """From each frame to the next: the middle's shift in pixels, and the change in scale."""

    across: np.ndarray
    down: np.ndarray
    zoom: np.ndarray
    brightness: np.ndarray


def frames(video):
    with av.open(BytesIO(video)) as container:
        yield from container.decode(video=0)


def motion_of(video, first=None):
    steps = []
    lumas = (frame.to_ndarray()[: frame.height] for frame in islice(frames(video), first))
    for index, (before, after) in enumerate(pairwise(lumas)):
        if index % 20 == 0:
            points = cv2.goodFeaturesToTrack(before[100:-100, 200:-100], 60, 0.02, 20)
            points += (200, 100)
        moved, _, _ = cv2.calcOpticalFlowPyrLK(before, after, points, None, maxLevel=2)
        matrix, _ = cv2.estimateAffinePartial2D(points, moved, ransacReprojThreshold=0.5)
        middle = np.array(before.shape) / 2
        shift = matrix @ (*middle, 1) - middle
        zoom = np.hypot(*matrix[:, 0]) - 1
        steps.append((*shift, zoom, cv2.mean(after)[0] - cv2.mean(before)[0]))
        points = moved
    return Motion(*np.array(steps).T)


def video_of(*pictures):
    arts = [shown(pixels, f"art-{at}") for at, pixels in enumerate(pictures)]
    return render_video(plan_video(arts, ROOM), read)


@pytest.fixture(scope="module")
def glide():
    return video_of(*PAIR)


@pytest.fixture(scope="module")
def push_in():
    return video_of(painting(1, 800, 1200))


@pytest.mark.parametrize("move", ["glide", pytest.param("push_in", marks=pytest.mark.slow)])
def test_the_file_is_what_etsy_asks_for(move, request):
    video = request.getfixturevalue(move)
    with av.open(BytesIO(video)) as container:
        (stream,) = container.streams
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
        assert min(codec.width, codec.height) >= 1080
        assert 5 <= container.duration / av.time_base <= 15
        # BT.709's matrix and primaries, sRGB's curve, and video range.
        tags = codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range
        assert tags == (1, 1, 13, 1)
    assert video.index(b"moov") < video.index(b"mdat")


def test_a_shot_glides_one_way_at_one_pace(glide):
    motion = motion_of(glide, first=60)
    pace = np.median(motion.across)
    assert pace == pytest.approx(-1, abs=0.05)
    # An uneven pace would be out by half a pixel or more.
    assert np.abs(motion.across - pace).max() < 0.15
    assert np.abs(motion.down).max() < 0.1
    assert np.abs(motion.zoom).max() < 0.0005
    assert np.abs(motion.brightness).max() < 1.5


@pytest.mark.slow
def test_the_push_in_is_slow_and_steady(push_in):
    motion = motion_of(push_in)
    pace = np.median(motion.zoom)
    assert 0.0005 < pace < 0.002
    assert np.abs(motion.zoom - pace).max() < pace / 3
    for shift in (motion.across, motion.down):
        assert np.abs(shift - np.median(shift)).max() < 0.15
    assert np.abs(motion.brightness).max() < 1.5


@pytest.mark.slow
def test_a_sets_video_runs_from_the_first_artwork_to_the_last_in_their_own_colours(glide):
    decoded = frames(glide)
    first, (last,) = next(decoded), deque(decoded, maxlen=1)
    for frame, colour in ((first, RED), (last, GREEN)):
        seen = frame.to_ndarray(format="rgb24")[500:560, 540:600].mean(axis=(0, 1))
        # The room's light may dim or lift the art, but not tint it.
        assert seen / seen.max() == pytest.approx(np.array(colour) / max(colour), abs=0.04)
        assert seen.max() == pytest.approx(max(colour), rel=0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("room", "shapes"),
    [
        ("clay-ledge", [(40, 800)] * 2),
        ("bedroom", [(900, 60)] * 9),
        ("carved-gilt", [(80, 120)] * 50),
    ],
)
def test_any_set_lasts_as_long_as_etsy_allows(room, shapes):
    arts = [shown(painting(at, *shape), f"art-{at}") for at, shape in enumerate(shapes)]
    with av.open(BytesIO(render_video(plan_video(arts, room), read))) as container:
        assert 5 <= container.duration / av.time_base <= 15


@pytest.mark.parametrize("count", [2, 12, 13, 50])
def test_every_print_of_a_set_is_in_one_shot_in_the_heros_home(count):
    arts = [described(number) for number in range(count)]
    for room, hero in ROOMS.items():
        shots = shots_of(plan_video(arts, room))
        assert [art for shot in shots for art in shot.artworks] == arts
        assert len(shots) == min(count, 12)
        assert all(hero.homes[0] in ROOMS[shot.scene].homes for shot in shots)
        assert all(len(shot.artworks) <= ROOMS[shot.scene].holds for shot in shots)


def test_a_gallery_opens_with_its_wall_and_then_shows_each_piece():
    arts = tuple(described(number) for number in range(12))
    wall = hung([Box(12 * at, 0, 8, 12) for at in range(12)])
    whole, *pieces = shots_of(plan_video(arts, "living-room", wall=wall))
    assert whole == VideoShot("living-room", arts, wall, beats=2)
    assert [shot.artworks for shot in pieces] == [(art,) for art in arts]


def test_a_tv_shows_one_artwork_at_a_time_and_its_plan_holds_only_those():
    arts = [described(number, 3840, 2160) for number in range(50)]
    plan = plan_video(arts, "tv-console")
    assert plan.artworks == tuple(arts[:12])
    assert shots_of(plan) == [VideoShot("tv-console", (art,)) for art in arts[:12]]


def test_an_owners_hero_scene_gives_a_built_in_room():
    assert plan_video([described(1)], "my hallway").room in ROOMS


@pytest.mark.slow
def test_the_same_plan_gives_the_same_bytes(glide):
    assert video_of(*PAIR) == glide
