"""The listing's video: slow camera moves over the art in built-in scenes.

Each shot is staged once. Its frames are cut from it, already in the encoder's own colours.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, pairwise
from math import ceil
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace
from cv2.typing import MatLike

from shopforge.imaging.cores import in_parallel
from shopforge.imaging.loading import load
from shopforge.imaging.pixels import Pixels, halved
from shopforge.imaging.plates.catalogue import NEUTRAL_ROOMS, SCENES, Scene, ShotType
from shopforge.imaging.plates.stage import stage
from shopforge.imaging.staging import Staged
from shopforge.messages.base import FileRef
from shopforge.messages.pack.frames import Frame
from shopforge.messages.pack.photos import ShownArt, VideoPlan
from shopforge.messages.pack.walls import Wall

# Brightness, then the blue and the red difference at half its size.
Planes = Sequence[MatLike]

SIDE = 1080
FPS = 30

_PUSH_FRAMES = 6 * FPS
_PUSH_ZOOM = 1.2
# Larger than the closest frame needs, so that no frame is enlarged.
_PUSH_SCENE = 1500

# Just under Etsy's 15 seconds. Shots of a set share them, and none is under a second.
_MOST_FRAMES = 15 * FPS - 6
_MOST_SHOTS = 12
_LONGEST_BEAT = 3 * FPS
_DISSOLVE_FRAMES = 8

_RGB_TO_BT709 = np.array(
    [
        [0.182586, 0.614231, 0.062007, 16],
        [-0.100644, -0.338572, 0.439216, 128],
        [0.439216, -0.398942, -0.040274, 128],
    ]
)
# Without this tag players apply television's curve, and the art looks paler than in the photos.
_SRGB_TRANSFER = 13
# The quickest preset. One fixed quality and one key frame keep the picture from pulsing.
_X264 = {"preset": "ultrafast", "qp": "21"}
_X264_PARAMS = "deblock=0,0:ipratio=1.8:keyint=infinite:cpu-independent=1"


class VideoShot(NamedTuple):
    scene: str
    artworks: Sequence[ShownArt]
    wall: Wall | None = None
    # How long it lasts beside the others.
    beats: int = 1


def plan_video(
    artworks: Sequence[ShownArt],
    hero_scene: str,
    frame: Frame | None = None,
    wall: Wall | None = None,
) -> VideoPlan:
    """Picks as many artworks as time allows, and opens in the hero's scene if it is built in."""
    is_built_in = hero_scene in SCENES and SCENES[hero_scene].shot is not ShotType.CORNER
    room = hero_scene if is_built_in else NEUTRAL_ROOMS[0]
    most = _MOST_SHOTS * max(scene.holds for scene in _scenes_after(SCENES[room]))
    return VideoPlan(artworks=tuple(artworks[:most]), room=room, frame=frame, wall=wall)


def render_video(plan: VideoPlan, read: Callable[[FileRef], bytes]) -> bytes:
    """Renders a zoom towards a single artwork, or a glide past each of several in turn."""
    if len(plan.artworks) == 1:
        art = load(read(plan.artworks[0].preview))
        size = _PUSH_SCENE, _PUSH_SCENE
        scene = stage(plan.room, [art], size, frame=plan.frame, hero=True)
        return _encoded(_push_in(scene), moves_between_pixels=True)
    shots = shots_of(plan)
    beat = min(_LONGEST_BEAT, (_MOST_FRAMES - _DISSOLVE_FRAMES) // sum(s.beats for s in shots))
    finish = SCENES[plan.room].finish(plan.frame)

    def glide(shot: VideoShot) -> list[Planes]:
        length = shot.beats * beat + _DISSOLVE_FRAMES
        size = SIDE + 2 * ceil(length / 2) + 2, SIDE
        arts = [load(read(art.preview), 1000) for art in shot.artworks]
        staged = stage(shot.scene, arts, size, frame=finish, hero=True, wall=shot.wall)
        return _glide(staged.pixels, length)

    return _encoded(_dissolved(in_parallel(glide, shots)), moves_between_pixels=False)


def shots_of(plan: VideoPlan) -> list[VideoShot]:
    """A gallery's wall, and then each artwork. They share shots only if time is short."""
    count = min(len(plan.artworks), _MOST_SHOTS)
    cuts = [ceil(len(plan.artworks) * index / count) for index in range(count + 1)]
    scenes = [scene.name for scene in _scenes_after(SCENES[plan.room]) if scene.holds >= cuts[1]]
    groups = (plan.artworks[start:end] for start, end in pairwise(cuts))
    if plan.wall:
        whole = VideoShot(plan.room, plan.artworks, plan.wall, beats=2)
        return [whole, *map(VideoShot, cycle(scenes[1:]), groups)]
    return list(map(VideoShot, cycle(scenes), groups))


def _scenes_after(first: Scene) -> list[Scene]:
    """The first scene, and then the close, neutral ones of its home. A TV stays where it is."""
    if first.shot is ShotType.TV:
        return [first]
    others = (SCENES[name] for name in NEUTRAL_ROOMS if name != first.name)
    at_home = (scene for scene in others if first.homes[0] in scene.homes)
    return [first, *(scene for scene in at_home if scene.shot is not ShotType.ROOM)]


def _glide(photo: Pixels, length: int) -> list[Planes]:
    """Frames that pan rightwards from the photo's left end, by exactly one pixel each.

    Such a move is as smooth as any, needs no resampling, and costs the encoder almost nothing.
    """
    # Colour has one sample for two pixels, so odd frames take theirs from a second copy.
    copies = _planes(photo[:, :-2]), _planes(photo[:, 1:-1])
    frames: list[Planes] = []
    for at in range(length):
        pairs, is_odd = divmod(at, 2)
        luma, *colours = copies[is_odd]
        halves = (plane[:, pairs : pairs + SIDE // 2] for plane in colours)
        frames.append([luma[:, 2 * pairs : 2 * pairs + SIDE], *halves])
    return frames


def _dissolved(shots: Iterable[list[Planes]]) -> Iterator[Planes]:
    """Yields the shots' frames, with the end of each fading into the start of the next."""
    ending: list[Planes] = []
    for frames in shots:
        for index, (old, new) in enumerate(zip(ending, frames, strict=False), 1):
            share = index / (_DISSOLVE_FRAMES + 1)
            yield [
                cv2.addWeighted(a, 1 - share, b, share, 0) for a, b in zip(old, new, strict=True)
            ]
        yield from frames[len(ending) : -_DISSOLVE_FRAMES]
        ending = frames[-_DISSOLVE_FRAMES:]
    yield from ending


def _push_in(scene: Staged) -> Iterator[Planes]:
    """Yields frames that zoom from the whole room towards the art, at a constant rate."""
    closest = _PUSH_SCENE / _PUSH_ZOOM
    middle = np.mean(scene.placements[0].corners, axis=0)
    # The one point that stays still, from which every other moves straight outwards.
    pivot = np.clip(middle - closest / 2, 0, _PUSH_SCENE - closest) / (1 - 1 / _PUSH_ZOOM)
    planes = _planes(scene.pixels)
    for share in np.geomspace(1, 1 / _PUSH_ZOOM, _PUSH_FRAMES):
        yield [_cut(plane, pivot * (1 - share), share) for plane in planes]


def _cut(plane: MatLike, corner: MatLike, share: float) -> MatLike:
    """A frame that shows `share` of the scene's width, from `corner`."""
    shrink = _PUSH_SCENE // len(plane)
    step = share * _PUSH_SCENE / SIDE
    left, top = corner / shrink + (step - 1) / 2
    return cv2.warpAffine(
        plane,
        np.array([[step, 0, left], [0, step, top]]),
        (SIDE // shrink, SIDE // shrink),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def _planes(pixels: Pixels) -> Planes:
    # Grain and detail finer than a frame can hold would shimmer as they move.
    softened = cv2.GaussianBlur(pixels, (3, 3), 0.45)
    luma, *colours = cv2.split(cv2.transform(softened, _RGB_TO_BT709))
    return [luma, *(halved(np.asarray(plane)) for plane in colours)]


def _encoded(frames: Iterable[Planes], *, moves_between_pixels: bool) -> bytes:
    x264 = _X264 | {"x264-params": f"{_X264_PARAMS}:subme={moves_between_pixels:d}"}
    # Moving the index to the front, so that playing starts at once, takes a real file.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "video.mp4"
        options = {"movflags": "+faststart", "fflags": "+bitexact"}
        with av.open(path, "w", options=options) as container:
            stream = container.add_stream("libx264", FPS, options=x264)
            stream.width = stream.height = SIDE
            stream.pix_fmt = "yuv420p"
            codec = stream.codec_context
            # It encodes while the next frames are drawn. A fixed count keeps the bytes the same.
            codec.thread_type, codec.thread_count = "FRAME", 2
            codec.colorspace = Colorspace.ITU709
            codec.color_primaries = ColorPrimaries.BT709
            codec.color_trc = _SRGB_TRANSFER
            codec.color_range = ColorRange.MPEG
            for planes in frames:
                packed = np.concatenate(planes, axis=None, dtype=np.uint8).reshape(-1, SIDE)
                container.mux(stream.encode(av.VideoFrame.from_numpy_buffer(packed, "yuv420p")))
            container.mux(stream.encode())
        return path.read_bytes()
