"""CORNER_SIGNATURE: lettering where signatures and watermarks go."""

from dataclasses import dataclass

import cv2
import numpy as np

from shopforge.imaging.ocr import Lettering, read_lettering
from shopforge.imaging.pixels import Pixels
from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.settings import GateSettings

CROP_SIDE = 800
OUTLINE_COLOUR = (255, 0, 144)
LONGEST_QUOTE = 40


@dataclass(frozen=True)
class SignatureCheck:
    answer: GateAnswer
    # By place, such as "bottom-left": each crop that holds lettering, with the lettering outlined.
    crops: dict[str, Pixels]


def check_signature(subject: str, pixels: Pixels, settings: GateSettings) -> SignatureCheck:
    crops: dict[str, Pixels] = {}
    readings: list[str] = []
    for place, crop in places(pixels).items():
        if lettering := read_lettering(crop, settings.signature_confidence):
            crops[place] = _outlined(crop, lettering)
            readings.append(f'"{_shortened(lettering.text)}" at the {place.replace("-", " ")}')
    return SignatureCheck(_answer(subject, readings), crops)


def places(pixels: Pixels) -> dict[str, Pixels]:
    """The crops that are read, as views of the picture."""
    height, width = pixels.shape[:2]
    bottom, right = max(0, height - CROP_SIDE), max(0, width - CROP_SIDE)
    origins = {
        "top-left": (0, 0),
        "top-right": (0, right),
        "bottom-left": (bottom, 0),
        "bottom-centre": (bottom, right // 2),
        "bottom-right": (bottom, right),
    }
    return {
        place: pixels[y : y + CROP_SIDE, x : x + CROP_SIDE] for place, (y, x) in origins.items()
    }


def _outlined(crop: Pixels, lettering: Lettering) -> Pixels:
    marked = crop.copy()
    corners = np.rint(lettering.outline).astype(np.int32)
    cv2.polylines(marked, [corners], True, OUTLINE_COLOUR, 3, cv2.LINE_AA)
    return marked


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"


def _answer(subject: str, readings: list[str]) -> GateAnswer:
    if not readings:
        return GateAnswer(
            name=Gate.CORNER_SIGNATURE,
            subject=subject,
            verdict=Verdict.PASS,
            reason="No lettering was read in the four corners or at the bottom centre.",
        )
    return GateAnswer(
        name=Gate.CORNER_SIGNATURE,
        subject=subject,
        verdict=Verdict.FLAG,
        reason=f"There is lettering that reads like {' and '.join(readings)}.",
        remedy=(
            "Look at it: keep the artwork if the lettering belongs there, and drop it if that is "
            "a watermark or a signature that you have no right to sell."
        ),
    )
