"""Finds and reads lettering with the two PP-OCR models that come inside the rapidocr package.

The models run on ONNX Runtime directly. rapidocr's own pipeline searches at full size, which is
slower and misses faint strokes on a busy painting; here the search runs on small, cleaned views.
"""

import math
import threading
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from shopforge.imaging.pixels import Pixels, averaged, halved, resized

Floats = NDArray[np.float32]

# The detector's cost goes with area, so each view is as small as its lettering allows.
PLAIN_SCALE, STROKE_SCALE, BUSY_SCALE = 0.4, 0.52, 0.68
# In levels out of 255. Strong strokes are clipped to STROKE_LIMIT, so that faint ones still show.
FAINTEST_STROKE, STROKE_LIMIT, BUSY_STROKES = 8, 30, 10
FEWEST_STROKE_PIXELS = 60

# How sure the detector must be: of a pixel, of a line, and of a line among busy brushwork.
PIXEL_PROBABILITY, LINE_PROBABILITY, BUSY_LINE_PROBABILITY = 0.15, 0.25, 0.55
SHORTEST_LINE = 32
LINES_PER_VIEW = 3
READER_HEIGHT = 48
FEWEST_CHARACTERS, SHORT_LINE_CONFIDENCE = 3, 0.8
# The characters that rows of circles, bars, stems, arches and zigzags are misread as.
ORNAMENT = frozenset("0o17ilcdnumwvx一二三川口〇")
# A close look sees more in brushwork too, so it needs a longer line and a surer reading.
CLOSE_CHARACTERS, CLOSE_CONFIDENCE = 4, 0.7

_loading = threading.Lock()


@dataclass(frozen=True)
class ReadLine:
    text: str
    confidence: float
    # Four corners as (x, y), clockwise from the start of the line.
    outline: Floats

    def moved(self, left: int, top: int, scale: float = 1) -> "ReadLine":
        """The line within a picture, given where its crop begins and how far that was enlarged."""
        outline = self.outline / scale + np.array([left, top])
        return ReadLine(self.text, self.confidence, outline.astype(np.float32))


@dataclass(frozen=True)
class _Models:
    detector: onnxruntime.InferenceSession
    reader: onnxruntime.InferenceSession
    alphabet: tuple[str, ...]


def read_lettering(pixels: Pixels, min_confidence: float) -> ReadLine | None:
    """The first line found that reads as three or more letters or digits. Made for 800 px crops."""
    height, width = pixels.shape[:2]
    if min(width, height) < SHORTEST_LINE:
        return None
    strokes = _strokes(pixels)
    for view, min_probability in _views(pixels, strokes):
        for outline in _lines(view, min_probability, width, height):
            best = max(
                _readings(outline, pixels, strokes), key=lambda each: each.confidence, default=None
            )
            if best and best.confidence >= min_confidence:
                return best
    return None


def read_red_strokes(pixels: Pixels, min_confidence: float) -> ReadLine | None:
    """Looks closely for red lettering, which may be no lighter or darker than its ground."""
    if min(pixels.shape[:2]) < SHORTEST_LINE:
        return None
    redness = cv2.extractChannel(cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab), 1)
    red = cv2.GaussianBlur(_above_ground(np.asarray(redness), 9), (0, 0), 1).clip(0)
    if np.count_nonzero(red >= FAINTEST_STROKE) < FEWEST_STROKE_PIXELS:
        return None
    return _read_closely(min_confidence, _as_picture(np.asarray(255 - 14 * red, np.float32)))


def read_faint_strokes(pixels: Pixels, min_confidence: float) -> ReadLine | None:
    """Looks closely for tiny or faint lettering, with every stroke brought to one contrast."""
    if min(pixels.shape[:2]) < SHORTEST_LINE:
        return None
    light = _above_ground(np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)), 7)
    if np.count_nonzero(np.abs(light) >= FAINTEST_STROKE / 2) < FEWEST_STROKE_PIXELS:
        return None
    even = _as_picture(128 + 45 * light / (np.sqrt(cv2.blur(light * light, (121, 61))) + 2))
    return _read_closely(min_confidence, even, pixels)


def _read_closely(min_confidence: float, view: Pixels, *others: Pixels) -> ReadLine | None:
    """Finds lines in a view at its full size, and reads each there and in the other views."""
    height, width = view.shape[:2]
    for outline in _lines(_scaled(view, 1).astype(np.uint8), LINE_PROBABILITY, width, height):
        for picture in (view, *others):
            text, confidence = _read(_straightened(picture, outline))
            is_sure = confidence >= max(min_confidence, CLOSE_CONFIDENCE)
            if is_sure and _is_wording(text, CLOSE_CHARACTERS):
                return ReadLine(text, confidence, outline)
    return None


def _above_ground(channel: Pixels, reach: int) -> Floats:
    """How far each pixel stands above the median of those round it, at a quarter of the size."""
    height, width = channel.shape
    ground = cv2.medianBlur(averaged(channel, width // 4, height // 4), reach)
    return np.asarray(channel.astype(np.float32) - cv2.resize(ground, (width, height)), np.float32)


def _strokes(pixels: Pixels) -> Floats:
    """How much lighter or darker each pixel is than the paint round it, in most channels."""
    height, width = pixels.shape[:2]
    ground = cv2.resize(cv2.medianBlur(halved(pixels), 5), (width, height))
    red, green, blue = cv2.split(cv2.subtract(pixels, ground, dtype=cv2.CV_32F))
    return np.asarray(cv2.max(cv2.min(red, green), cv2.min(cv2.max(red, green), blue)), np.float32)


def _views(pixels: Pixels, strokes: Floats) -> Iterator[tuple[Pixels, float]]:
    """Yields the views to run the detector on, each with its threshold. Skips empty views."""
    limited = strokes.clip(-STROKE_LIMIT, STROKE_LIMIT)
    fine = _scaled(limited, STROKE_SCALE)
    if np.count_nonzero(np.abs(fine) >= FAINTEST_STROKE) >= FEWEST_STROKE_PIXELS:
        yield _as_picture(128 + 6 * fine), LINE_PROBABILITY
    # Brushed and bold lettering is too wide to count as strokes.
    plain = _scaled(pixels, PLAIN_SCALE).astype(np.uint8)
    if max(np.ptp(channel) for channel in cv2.split(plain)) >= 2 * FAINTEST_STROKE:
        yield plain, LINE_PROBABILITY
    if np.abs(limited).mean() >= BUSY_STROKES:
        # People sign dark on light and light on dark, so strokes of the other kind can be ignored.
        dark_ground = cv2.blur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (101, 61)) < 128
        contrasting = np.where(dark_ground, strokes, -strokes).clip(0, 40)
        yield _as_picture(255 - 7 * _scaled(contrasting, BUSY_SCALE)), BUSY_LINE_PROBABILITY


def _scaled(picture: Pixels | Floats, scale: float) -> Floats:
    # The detector takes sides in multiples of 32.
    height, width = (32 * max(1, round(side * scale / 32)) for side in picture.shape[:2])
    return np.asarray(averaged(picture, width, height), np.float32)


def _as_picture(levels: Floats) -> Pixels:
    return np.asarray(cv2.cvtColor(levels.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB))


def _lines(view: Pixels, min_probability: float, width: int, height: int) -> list[Floats]:
    """Outlines of the likeliest lines, in a picture of that width and height."""
    probabilities = _run(_models().detector, view)[0]
    guesses = (probabilities > PIXEL_PROBABILITY).astype(np.uint8)
    to_picture = np.array([width / view.shape[1], height / view.shape[0]], np.float32)
    lines: list[tuple[float, Floats]] = []
    for contour in cv2.findContours(guesses, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, sides, angle = cv2.minAreaRect((contour + 0.5).astype(np.float32) * to_picture)
        thickness, length = sorted(side + to_picture[0] for side in sides)
        if length < max(SHORTEST_LINE, 1.8 * thickness):
            continue
        inside = cv2.drawContours(np.zeros_like(guesses), [contour], 0, 1, cv2.FILLED)
        if (chance := float(probabilities[inside > 0].mean())) >= min_probability:
            along = angle if sides[0] >= sides[1] else angle + 90
            lines.append((chance, _outline(np.array(centre), length, thickness, along)))
    lines.sort(key=lambda line: -line[0])
    return [outline for _, outline in lines[:LINES_PER_VIEW]]


def _outline(centre: Floats, length: float, thickness: float, angle: float) -> Floats:
    # The detector marks only the core of a line; this is the margin that it was trained to omit.
    margin = 0.8 * length * thickness / (length + thickness)
    turn = math.radians((angle + 90) % 180 - 90)
    along = np.array([math.cos(turn), math.sin(turn)]) * (length / 2 + margin)
    down = np.array([-math.sin(turn), math.cos(turn)]) * (thickness / 2 + margin)
    corners = np.array([-along - down, along - down, along + down, down - along])
    return np.asarray(centre + corners, np.float32)


def _readings(outline: Floats, pixels: Pixels, strokes: Floats) -> Iterator[ReadLine]:
    across, down = np.abs(outline[1] - outline[0])
    if across >= down:
        attempts = [(pixels, outline), (_as_picture(128 + 2.8 * strokes), outline)]
    else:
        # An upright line may run up the edge or down it.
        attempts = [(pixels, outline), (pixels, np.roll(outline, 2, axis=0))]
    for picture, corners in attempts:
        text, confidence = _read(_straightened(picture, corners))
        # Three Latin letters are easily seen in a fold of cloth, so they must be read surely.
        is_doubtful = text.isascii() and confidence < SHORT_LINE_CONFIDENCE
        if _is_wording(text, FEWEST_CHARACTERS + is_doubtful):
            yield ReadLine(text, confidence, corners)


def _is_wording(text: str, fewest: int = FEWEST_CHARACTERS) -> bool:
    characters = [character for character in text.casefold() if character.isalnum()]
    # Ornament reads as one or two repeated characters. A name such as "Colin" has more.
    is_ornament = ORNAMENT.issuperset(characters) and len(set(characters)) <= 2
    # So do a few shapes, as letters of two scripts: "DA口".
    scripts = {unicodedata.east_asian_width(each) == "W" for each in characters if each.isalpha()}
    is_jumble = len(scripts) > 1 and len(characters) < 2 * FEWEST_CHARACTERS
    return len(characters) >= fewest and not (is_ornament or is_jumble)


def _straightened(pixels: Pixels, outline: Floats) -> Pixels:
    width, height = (round(math.dist(outline[0], outline[corner])) for corner in (1, 3))
    upright = np.array([(0, 0), (width, 0), (0, height)], np.float32)
    turn = cv2.getAffineTransform(outline[[0, 1, 3]], upright)
    line = cv2.warpAffine(pixels, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
    # A long, thin rule would otherwise cost as much as a page.
    shape = min(width / height, 20)
    resize = averaged if height > READER_HEIGHT else resized
    return resize(np.asarray(line), round(READER_HEIGHT * shape), READER_HEIGHT)


def _read(line: Pixels) -> tuple[str, float]:
    models = _models()
    steps = _run(models.reader, line)
    best = steps.argmax(axis=1)
    # The reader repeats a character for as long as it sees it; index 0 means "nothing".
    starts = (best != 0) & (np.diff(best, prepend=0) != 0)
    text = "".join(models.alphabet[index] for index in best[starts])
    return text.strip(), float(steps.max(axis=1)[starts].mean()) if text else 0.0


def _run(model: onnxruntime.InferenceSession, pixels: Pixels) -> Floats:
    planes = pixels[..., ::-1].transpose(2, 0, 1).astype(np.float32) / 127.5 - 1
    return np.asarray(model.run(None, {model.get_inputs()[0].name: planes[np.newaxis]})[0][0])


def unload_models() -> None:
    """Frees the models' memory. They are loaded again when next needed."""
    _load_models.cache_clear()


def _models() -> _Models:
    with _loading:
        return _load_models()


@cache
def _load_models() -> _Models:
    options = onnxruntime.SessionOptions()
    # The worker checks several artworks at once, each in a thread of its own.
    options.intra_op_num_threads = 1
    # Each of these would hold on to the largest buffers ever used, and gain no speed.
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    detector, reader = (
        onnxruntime.InferenceSession(
            str(files("rapidocr") / "models" / name), options, providers=["CPUExecutionProvider"]
        )
        for name in ("PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx")
    )
    characters = reader.get_modelmeta().custom_metadata_map["character"].splitlines()
    return _Models(detector, reader, ("", *characters, " "))
