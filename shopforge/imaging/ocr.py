"""Finds and reads lettering with the two PP-OCR models that come inside the rapidocr package."""

import threading
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from shopforge.imaging.pixels import Pixels, resized

Floats = NDArray[np.float32]

LINE_HEIGHT = 48
_loading = threading.Lock()


@dataclass(frozen=True)
class Lettering:
    text: str
    confidence: float
    # Four corners as (x, y), clockwise from the top left.
    outline: Floats


@dataclass(frozen=True)
class _Models:
    detector: onnxruntime.InferenceSession
    reader: onnxruntime.InferenceSession
    alphabet: tuple[str, ...]


def read_lettering(pixels: Pixels, min_confidence: float) -> Lettering | None:
    height, width = pixels.shape[:2]
    chances = _run(_models().detector, resized(pixels, 384, 384))[0]
    contours, _ = cv2.findContours(
        (chances > 0.3).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    for contour in contours:
        x, y, w, h = cv2.boundingRect(contour)
        box = np.array(
            [(x - h, y - h), (x + w + h, y - h), (x + w + h, y + 2 * h), (x - h, y + 2 * h)]
        )
        outline = (box * (width / 384, height / 384)).astype(np.float32)
        text, confidence = _read(_straightened(pixels, outline))
        if sum(map(str.isalnum, text)) >= 3 and confidence >= min_confidence:
            return Lettering(text, confidence, outline)
    return None


def _straightened(pixels: Pixels, outline: Floats) -> Pixels:
    width, height = (max(1, round(float(np.hypot(*(outline[i] - outline[0]))))) for i in (1, 3))
    upright = np.array([(0, 0), (width, 0), (0, height)], np.float32)
    turn = cv2.getAffineTransform(outline[[0, 1, 3]], upright)
    line = cv2.warpAffine(pixels, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return resized(np.asarray(line), max(16, round(LINE_HEIGHT * width / height)), LINE_HEIGHT)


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


def _models() -> _Models:
    with _loading:
        return _load_models()


@cache
def _load_models() -> _Models:
    options = onnxruntime.SessionOptions()
    # The worker checks several artworks at once, each in a thread of its own.
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    detector, reader = (
        onnxruntime.InferenceSession(
            str(files("rapidocr") / "models" / name), options, providers=["CPUExecutionProvider"]
        )
        for name in ("PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx")
    )
    characters = reader.get_modelmeta().custom_metadata_map["character"].splitlines()
    return _Models(detector, reader, ("", *characters, " "))
