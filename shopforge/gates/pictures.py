"""SIZE_CLAIMS for pictures: checks that each one shows a print that the buyer gets."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial

import cv2
import numpy as np

from shopforge.imaging.loading import load
from shopforge.imaging.pixels import aspect_of, averaged
from shopforge.imaging.staging import frame_mismatch
from shopforge.listing.size_names import border_note
from shopforge.listing.wording import counted, series
from shopforge.messages.base import FileRef, Message
from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.pack.delivery import ReceivedPrint
from shopforge.messages.pack.listing import Promise
from shopforge.messages.pack.photos import ShownArt

_GRID = 32
# Two sizes of one print differ by less than this in shape, and in levels of 255 in any cell.
_SHAPE_TOLERANCE = 0.012
_LEVELS_TOLERANCE = 32
_NAMED_FAULTS = 6

_answer = partial(Gate.SIZE_CLAIMS.answer, "pictures")


class Shown(Message):
    """An artwork's appearance in a photo, the video or the guide."""

    place: str
    art: ShownArt


class Pair(Message):
    """What a picture was drawn from, and the buyer's file that it stands for."""

    drawn_from: FileRef
    received: FileRef


def pairs_to_compare(
    shown: Sequence[Shown], received: Sequence[ReceivedPrint]
) -> dict[Shown, Pair]:
    """Leaves out art that is shown in a ratio which the buyer does not get."""
    files = {(each.number, each.ratio): each.file for each in received}
    return {
        each: Pair(drawn_from=each.art.preview, received=file)
        for each in shown
        if each.art.layout and (file := files.get((each.art.number, each.art.layout.ratio)))
    }


def are_alike(pair: Pair, read: Callable[[FileRef], bytes]) -> bool:
    """Compares the two by shape and by pixels."""
    one, other = (load(read(file), 12 * _GRID) for file in (pair.drawn_from, pair.received))
    if frame_mismatch(aspect_of(one), aspect_of(other)) > _SHAPE_TOLERANCE:
        return False
    first, second = (averaged(each, _GRID, _GRID) for each in (one, other))
    return bool(np.quantile(cv2.absdiff(first, second), 0.99) <= _LEVELS_TOLERANCE)


def check_pictures(shown: Sequence[Shown], alike: Container[Shown]) -> GateAnswer:
    """`alike` holds those that look like the buyer's file."""
    if faults := [f"artwork {s.art.number} in {s.place}" for s in shown if s not in alike]:
        return _answer(
            Verdict.BLOCK,
            f"The buyer gets no print like {series(dict.fromkeys(faults), _NAMED_FAULTS)}.",
            "Compare them with the buyer's files, and waive this only if they match.",
        )
    places = counted(len({each.place for each in shown}), "picture")
    return _answer(Verdict.PASS, f"The art in {places} is cropped and bordered as in the files.")


def check_borders_told(description: str, promise: Promise) -> Iterator[GateAnswer]:
    """Flags an owner's description that says nothing of the prints' borders."""
    if promise.borders and not re.search(r"(?i)border|margin|\bmat(?:ted)?\b", description):
        yield Gate.SIZE_CLAIMS.answer(
            "description",
            Verdict.FLAG,
            "It does not say that prints have a border.",
            f"Add this: {border_note(promise)}",
        )
