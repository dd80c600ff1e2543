"""The listing's video: one unbroken camera move over the framed art.

The scene is drawn once. Each frame is cut from it between pixels, already in the encoder's
own colours, which keeps the move smooth and the cost low.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc
from cv2.typing import MatLike

from shopforge.imaging.loading import load
from shopforge.imaging.photos.layout import Box
from shopforge.imaging.pixels import Pixels
from shopforge.imaging.rooms.catalogue import ROOMS
from shopforge.imaging.rooms.render import stage_room
from shopforge.messages.base import FileRef
from shopforge.messages.photos import ShownArt, VideoPlan

Plane = MatLike
# Brightness, then blue and red difference at half the size.
Frame = Sequence[Plane]

SIDE = 1080
FPS = 30
_PUSH_FRAMES = 6 * FPS
_PUSH_ZOOM = 1.25
# Drawn larger than the closest frame, so that no frame is enlarged.
_PUSH_SCENE = 1600
# H.264 follows motion in quarter pixels.
_PHASES = 4
_GLIDE_STEP = 22
_ON_THE_WALL = 3

_RGB_TO_BT709 = np.array(
    [
        [0.182586, 0.614231, 0.062007, 16],
        [-0.100644, -0.338572, 0.439216, 128],
        [0.439216, -0.398942, -0.040274, 128],
    ]
)


def plan_video(artworks: Sequence[ShownArt], hero_scene: str) -> VideoPlan:
    """In the hero's room, or the first built-in one when the hero is the owner's scene."""
    room = hero_scene if hero_scene in ROOMS else next(iter(ROOMS))
    return VideoPlan(artworks=tuple(artworks[:_ON_THE_WALL]), room=room)


def render_video(plan: VideoPlan, read: Callable[[FileRef], bytes]) -> bytes:
    arts = [load(read(art.preview)) for art in plan.artworks]
    if len(arts) == 1:
        staged = stage_room(plan.room, arts, (_PUSH_SCENE, _PUSH_SCENE), hero=True)
        return _encoded(_push_in(staged.pixels, Box.around(staged.placements[0].corners)))
    return _encoded(_glide(stage_room(plan.room, arts, (2400, SIDE)).pixels))


def _push_in(scene: Pixels, art: Box) -> Iterator[Frame]:
    """From the whole scene towards the art, by the same proportion in every frame."""
    whole = len(scene)
    closest = whole / _PUSH_ZOOM
    end = np.clip(np.array(art.centre) - closest / 2, 0, whole - closest)
    # The one point that stays still, from which every other moves straight outwards.
    pivot = end / (1 - 1 / _PUSH_ZOOM)
    # Detail finer than a frame can hold would shimmer.
    luma, blue, red = _planes(cv2.GaussianBlur(scene, (0, 0), 0.5))
    planes = (luma, _halved(blue), _halved(red))
    for index in range(_PUSH_FRAMES):
        share = _PUSH_ZOOM ** -(index / (_PUSH_FRAMES - 1))
        step = share * whole / SIDE
        frame = []
        for plane, shrink in zip(planes, (1, 2, 2), strict=True):
            left, top = pivot * (1 - share) / shrink + (step - 1) / 2
            frame.append(
                cv2.warpAffine(
                    plane,
                    np.array([[step, 0, left], [0, step, top]]),
                    (SIDE // shrink, SIDE // shrink),
                    flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
                    borderMode=cv2.BORDER_REPLICATE,
                )
            )
        yield frame


def _glide(wall: Pixels) -> Iterator[Frame]:
    """From the wall's left end to its right, by the same distance in every frame."""
    width = wall.shape[1]
    luma, blue, red = _planes(wall)
    planes = (
        _stretched(luma, width),
        _stretched(_halved(blue), width),
        _stretched(_halved(red), width),
    )
    for start in range(0, (width - SIDE) * _PHASES, _GLIDE_STEP):
        end = start + SIDE * _PHASES
        yield [
            plane[:, start : end : _PHASES * shrink]
            for plane, shrink in zip(planes, (1, 2, 2), strict=True)
        ]


def _planes(pixels: MatLike) -> Frame:
    return cv2.split(cv2.transform(pixels, _RGB_TO_BT709))


def _halved(plane: Plane) -> Plane:
    return cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _stretched(plane: Plane, width: int) -> Plane:
    return cv2.resize(plane, (width * _PHASES, len(plane)), interpolation=cv2.INTER_LANCZOS4)


def _encoded(frames: Iterable[Frame]) -> bytes:
    # Moving the index to the front, so that playing starts at once, takes a real file.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "video.mp4"
        options = {"movflags": "+faststart", "fflags": "+bitexact"}
        with av.open(path, "w", options=options) as container:
            stream = container.add_stream("libx264", FPS, options=_X264)
            stream.width = stream.height = SIDE
            stream.pix_fmt = "yuv420p"
            codec = stream.codec_context
            # The bytes would otherwise depend on the number of cores.
            codec.thread_count = 1
            codec.colorspace = Colorspace.ITU709
            codec.color_primaries = ColorPrimaries.BT709
            codec.color_trc = ColorTrc.BT709
            codec.color_range = ColorRange.MPEG
            for frame in frames:
                packed = np.concatenate([plane.ravel() for plane in frame]).reshape(-1, SIDE)
                container.mux(stream.encode(av.VideoFrame.from_ndarray(packed, "yuv420p")))
            container.mux(stream.encode())
        return path.read_bytes()


_X264 = {"preset": "veryfast", "crf": "19", "x264-params": "cpu-independent=1"}
