"""Finds lines of lettering by their shape: a run of crisp strokes with calm all round it.

This only steers a crop, so it reads nothing and costs a few hundredths of a second.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from shopforge.messages.prints import Window

Grey = NDArray[np.uint8]

# Each level halves the picture, and so finds letters twice as large.
_LEVELS = 4
_WIDEST_STROKE = np.ones((9, 9), np.uint8)
_LETTER_GAP = np.ones((1, 11), np.uint8)
_INK_CONTRAST = 50
_LINE_HEIGHTS = range(7, 45)
_LEAST_STROKES = 5


def find_lettering(grey: Grey) -> list[Window]:
    """Rows and columns of lettering, dark or light, in a picture of about 1000 px."""
    found = []
    for _ in range(_LEVELS):
        height, width = grey.shape
        if min(height, width) < 2 * _LINE_HEIGHTS.start:
            break
        for polarity in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT):
            strokes = np.asarray(cv2.morphologyEx(grey, polarity, _WIDEST_STROKE), dtype=np.uint8)
            for x, y, across, down in _lines(strokes, grey):
                found.append(_window(x / width, y / height, across / width, down / height))
            for y, x, down, across in _lines(_turned(strokes), grey.T):
                found.append(_window(x / width, y / height, across / width, down / height))
        grey = np.asarray(cv2.resize(grey, (width // 2, height // 2)), dtype=np.uint8)
    return found


def _turned(grey: Grey) -> Grey:
    return np.asarray(cv2.transpose(grey), dtype=np.uint8)


def _window(x: float, y: float, across: float, down: float) -> Window:
    return Window(left=x, top=y, right=min(1, x + across), bottom=min(1, y + down))


def _lines(strokes: Grey, grey: Grey) -> Iterator[tuple[int, int, int, int]]:
    ink = (strokes > _INK_CONTRAST).view(np.uint8)
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, _LETTER_GAP, borderValue=0)
    boxes = cv2.connectedComponentsWithStats(joined)[2][1:]
    widths, heights, areas = boxes[:, 2:].T
    line_shaped = (
        (heights >= _LINE_HEIGHTS.start)
        & (heights < _LINE_HEIGHTS.stop)
        & (widths >= 2.2 * heights)
        & (areas >= 0.4 * widths * heights)
    )
    for x, y, width, height in boxes[line_shaped, :4].tolist():
        if _is_written(ink[y : y + height, x : x + width]) and _stands_out(
            grey, ink, (x, y, width, height)
        ):
            yield x, y, width, height


def _is_written(ink: Grey) -> bool:
    """Writing crosses its own middle often, and has more than one stroke from top to bottom."""
    height, width = ink.shape
    middle = ink[height // 3 : height - height // 3]
    crossings = (middle[:, 1:] > middle[:, :-1]).sum(axis=1).mean() + 1
    stacked = (ink[1:] > ink[:-1]).sum(axis=0) + ink[0]
    return bool(
        crossings >= max(_LEAST_STROKES, 0.9 * width / height)
        and (stacked >= 2).mean() >= 0.12
        and 0.12 <= ink.mean() <= 0.75
    )


def _stands_out(grey: Grey, ink: Grey, box: tuple[int, int, int, int]) -> bool:
    """Brushwork and foliage make strokes too, but among others like them."""
    x, y, width, height = box
    reach = max(3, height // 3)
    around = (
        slice(max(0, y - reach), y + height + reach),
        slice(max(0, x - reach), x + width + reach),
    )
    tones, marks = grey[around], ink[around]
    clear = cv2.dilate(marks, np.ones((3, 3), np.uint8)) == 0
    if clear.mean() < 0.25:
        return False
    ground = tones[clear].astype(np.float32)
    contrast = abs(float(np.median(ground)) - float(np.median(tones[marks > 0])))
    outside = marks.sum() - ink[y : y + height, x : x + width].sum()
    ring = marks.size - width * height
    return bool(ground.std() <= 0.16 * contrast and outside <= 0.08 * ring)
