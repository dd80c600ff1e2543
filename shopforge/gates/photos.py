"""The gates on listing photos: resolution, layout, green bleed, frame shape and hero diversity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray

from shopforge.imaging.compositor.compose import Mockup
from shopforge.imaging.compositor.likeness import compare
from shopforge.imaging.photos.layout import Box, Layout, Lettering, thumbnails_that_cut
from shopforge.imaging.photos.palette import contrast
from shopforge.imaging.pixels import Pixels, averaged
from shopforge.imaging.rgb import LUMA
from shopforge.imaging.staging import Placement, frame_mismatch
from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.settings import GateSettings
from shopforge.remedies import Remedy

_CELLS = 16
_SAMPLES_PER_CELL = 25
# Ranges of tone, out of 255. A cell below the first is blank wall or paper. A whole photo below the
# second shows nothing.
_BLANK_RANGE = 10
_PLAIN_RANGE = 16
# JPEG moves the brightness of a letter's stroke by less than this.
_INK_TOLERANCE = 40
_MOST_COVERED = 0.01
# Shares of the art in an opening.
_MOST_MARKED, _MOST_HIDDEN = 0.01, 0.25
_SCENE_REMEDY = "Use a scene whose frame is larger and nearer the middle."
_FONT_REMEDY = "Choose a plainer, narrower font under [brand] in shop.toml."


@dataclass(frozen=True)
class _Fault:
    reason: str
    remedy: str


def check_resolution(subject: str, photo: Pixels, settings: GateSettings) -> GateAnswer:
    height, width = photo.shape[:2]
    least = settings.min_photo_pixels
    reason = f"The photo is {width}x{height} px, and its short side needs {least}."
    faults = []
    if min(width, height) < least:
        faults.append(_Fault(reason, "Use a larger copy: enlarging it so far would blur it."))
    return _gate_answer(Gate.LISTING_PHOTO_RESOLUTION, subject, faults, reason)


def check_layout(
    subject: str, photo: Pixels, layout: Layout, settings: GateSettings, *, hero: bool = False
) -> GateAnswer:
    height, width = photo.shape[:2]
    canvas = Box(0, 0, width, height)
    spread, blank = _emptiness(photo, layout)
    faults = [*_emptiness_faults(spread, blank, settings), *_off_canvas_faults(layout, canvas)]
    for lettering in layout.letterings:
        if canvas.holds(lettering.box):
            faults += _readability_faults(lettering, photo, layout, settings)
    findings = [f"{1 - blank:.0%} of the photo is filled"]
    if layout.letterings:
        findings.append("all its text is whole and readable")
    if hero:
        findings.append("every thumbnail keeps the art whole")
        if cutting := thumbnails_that_cut(layout.art, width, height):
            reason = f"Etsy's thumbnails cut the art ({', '.join(cutting)})."
            faults.append(_Fault(reason, _SCENE_REMEDY))
    return _gate_answer(Gate.PHOTO_LAYOUT, subject, faults, "; ".join(findings) + ".")


def _emptiness(photo: Pixels, layout: Layout) -> tuple[float, float]:
    """The photo's range of tone or colour, and the share of it where there is nothing to see."""
    side = _CELLS * _SAMPLES_PER_CELL
    small = averaged(photo, side, side)
    darkest, lightest = np.percentile(small.reshape(-1, 3), (0.1, 99.9), axis=0)
    cells = small.reshape(_CELLS, _SAMPLES_PER_CELL, _CELLS, _SAMPLES_PER_CELL, 3)
    flat = np.ptp(cells, axis=(1, 3)).max(axis=2) < _BLANK_RANGE
    # Empty space within an artwork is the artist's choice.
    art = np.zeros(photo.shape[:2], np.uint8)
    for box in layout.art:
        art[box.slices] = 255
    outside_art = 1 - averaged(art, _CELLS, _CELLS) / 255
    return float((lightest - darkest).max()), float((flat * outside_art).mean())


def _emptiness_faults(spread: float, blank: float, settings: GateSettings) -> Iterator[_Fault]:
    if spread < _PLAIN_RANGE:
        yield _Fault(
            f"The photo is too plain: its tones span {spread:.0f} levels of 255.",
            "Check that the artwork is not blank, or use a scene that sets it off.",
        )
    elif blank > settings.max_blank_share:
        yield _Fault(
            f"The photo is mostly blank: {blank:.0%} of it is bare, "
            f"and the limit is {settings.max_blank_share:.0%}.",
            _SCENE_REMEDY,
        )


def _off_canvas_faults(layout: Layout, canvas: Box) -> Iterator[_Fault]:
    # Allows one pixel for rounding.
    if not all(canvas.grown(1).holds(box) for box in layout.art):
        yield _Fault("An artwork runs off the photo.", _SCENE_REMEDY)
    if not all(canvas.grown(1).holds(box) for box in layout.shapes):
        yield _Fault("A drawing runs off the photo.", _FONT_REMEDY)
    for lettering in layout.letterings:
        if not canvas.holds(lettering.box):
            yield _Fault(f"{_named(lettering)} runs off the photo.", _FONT_REMEDY)


def _readability_faults(
    lettering: Lettering, photo: Pixels, layout: Layout, settings: GateSettings
) -> Iterator[_Fault]:
    name = _named(lettering)
    # Accents, descenders and swashes reach a little outside the space, which ends at the baseline.
    if not lettering.room.grown(0.8 * lettering.cap_height).holds(lettering.box):
        yield _Fault(f"{name} is clipped: it does not fit its space.", _FONT_REMEDY)
    if (share := lettering.cap_height / photo.shape[1]) < settings.min_text_height:
        yield _Fault(
            f"{name} is too small for a phone: its capitals are {share:.2%} of the photo's "
            f"width, and need {settings.min_text_height:.2%}.",
            _FONT_REMEDY,
        )

    under = photo[lettering.box.slices]
    strokes = _strokes(lettering)
    if not strokes.any():
        yield _Fault(f"{name} is too faint: the font draws nothing for it.", _FONT_REMEDY)
        return
    inked = under[strokes].astype(np.float32)
    changed = np.abs(((inked - lettering.colour) * LUMA).sum(axis=1)) > _INK_TOLERANCE
    others = (other for other in layout.letterings if other is not lettering)
    if changed.mean() > _MOST_COVERED or any(_overlaps(lettering, other) for other in others):
        yield _Fault(f"{name} is covered by something else.", _FONT_REMEDY)
        return
    ratio = float(
        np.percentile(contrast(_background(lettering, photo), np.median(inked, axis=0)), 10)
    )
    if ratio < settings.min_text_contrast:
        yield _Fault(
            f"{name} is too faint: its contrast is {ratio:.1f}, "
            f"and needs {settings.min_text_contrast:g}.",
            "Choose ink and paper colours that differ more, under [brand] in shop.toml.",
        )


def _strokes(lettering: Lettering) -> NDArray[np.bool_]:
    """The pixels that the letters cover wholly."""
    return lettering.coverage >= 240


def _background(lettering: Lettering, photo: Pixels) -> Pixels:
    """The colours that border the letters, beyond their soft edges."""
    rim = 5
    near = lettering.box.grown(rim)
    coverage = np.pad(lettering.coverage, rim)
    inner, outer = (cv2.dilate(coverage, np.ones((size, size), np.uint8)) for size in (5, 9))
    rows, columns = np.nonzero((outer > 0) & (inner == 0))
    rows = np.clip(rows[::3] + round(near.top), 0, photo.shape[0] - 1)
    columns = np.clip(columns[::3] + round(near.left), 0, photo.shape[1] - 1)
    return np.asarray(photo[rows, columns])


def _overlaps(one: Lettering, other: Lettering) -> bool:
    """Whether two texts overlap. Uses the layout, as pixels cannot show it for a shared colour."""
    if (shared := one.box.overlap(other.box)) is None:
        return False
    first, second = (
        _strokes(each)[shared.moved(-each.box.left, -each.box.top).slices] for each in (one, other)
    )
    return bool((first & second).sum() > _MOST_COVERED * _strokes(one).sum())


def _named(lettering: Lettering) -> str:
    text = lettering.text
    return f"The text “{text if len(text) <= 40 else text[:39] + '…'}”"


def _gate_answer(gate: Gate, subject: str, faults: Sequence[_Fault], passed: str) -> GateAnswer:
    if not faults:
        return gate.answer(subject, Verdict.PASS, passed)
    reasons = [fault.reason for fault in faults[:3]]
    if len(faults) > len(reasons):
        reasons.append(f"And {len(faults) - len(reasons)} more like these.")
    return gate.answer(
        subject,
        Verdict.BLOCK,
        " ".join(reasons),
        " ".join(dict.fromkeys(fault.remedy for fault in faults)),
    )


def as_advice(answer: GateAnswer) -> GateAnswer:
    """Turns a block into a flag, for what the owner has chosen."""
    return answer.but(verdict=Verdict.FLAG) if answer.verdict is Verdict.BLOCK else answer


def check_mockup(subject: str, mockup: Mockup, settings: GateSettings) -> list[GateAnswer]:
    return [
        check_green_bleed(subject, mockup, settings),
        check_frame_aspect(subject, mockup.staged.placements, settings),
        *([check_art_shows(subject, mockup)] if mockup.arts else []),
    ]


def check_art_shows(subject: str, mockup: Mockup) -> GateAnswer:
    """Compares each finished opening with its art."""
    photo, faults = mockup.staged, []
    for number, (placed, art) in enumerate(zip(photo.placements, mockup.arts, strict=True), 1):
        unlike = compare(photo.pixels, placed.corners, art)
        frame = f"frame {number}" if len(mockup.arts) > 1 else "the frame"
        if unlike.marks > _MOST_MARKED:
            reason = f"Something in {frame} shows through {unlike.marks:.0%} of the art."
            faults.append(_Fault(reason, "Use a scene whose frame is empty."))
        elif unlike.total > _MOST_HIDDEN:
            reason = f"{unlike.total:.0%} of the art in {frame} is hidden or changed."
            faults.append(_Fault(reason, "Use a scene with less in front of its frame."))
    passed = "Each opening shows its art, changed only by the room's light."
    return _gate_answer(Gate.OPENING_MATCHES_ART, subject, faults, passed)


def check_green_bleed(subject: str, mockup: Mockup, settings: GateSettings) -> GateAnswer:
    """Judges the finished photo by its worst opening."""
    worst = max((edge.leftover(mockup.staged.pixels) for edge in mockup.edges), default=0)
    blocks = worst > settings.max_green_bleed
    reason = (
        f"Leftover green covers {worst:.2%} of the opening's edge; "
        f"the limit is {settings.max_green_bleed:.2%}."
    )
    remedy = "Use a sharper, less compressed copy of this scene, or another scene."
    return Gate.GREEN_BLEED_BLOCKER.answer(
        subject,
        Verdict.BLOCK if blocks else Verdict.PASS,
        reason if mockup.edges else "The scene has no green screen to leave a trace.",
        remedy if blocks else "",
    )


def check_frame_aspect(
    subject: str, placements: Sequence[Placement], settings: GateSettings
) -> GateAnswer:
    """Judges the photo by the artwork that suits its frame least."""
    mismatches = [frame_mismatch(one.art_aspect, one.opening_aspect) for one in placements]
    mismatch = max(mismatches, default=0)
    reason = (
        f"Art and frame differ in shape by {mismatch:.1%}; "
        f"the limit is {settings.max_frame_mismatch:.0%}."
    )
    if mismatch <= settings.max_frame_mismatch:
        return Gate.FRAME_ASPECT_MISMATCH.answer(subject, Verdict.PASS, reason)
    index = mismatches.index(mismatch)
    art, opening = _shape(placements[index].art_aspect), _shape(placements[index].opening_aspect)
    frame = f"frame {index + 1}" if len(placements) > 1 else "the frame"
    return Gate.FRAME_ASPECT_MISMATCH.answer(
        subject,
        Verdict.BLOCK,
        f"{reason} The art is {art} and {frame} is {opening}.",
        f"Use a scene whose frame is nearer {art}.",
    )


def _shape(aspect: float) -> str:
    if abs(aspect - 1) < 0.01:
        return "square"
    return f"{aspect:.2f}:1 landscape" if aspect > 1 else f"1:{1 / aspect:.2f} portrait"


_hero_answer = partial(Gate.HERO_DIVERSITY_BLOCKER.answer, "hero photo")


def choose_hero_scene(candidates: Sequence[str], recent: Sequence[str], separation: int) -> str:
    """Picks the first candidate that was not used recently, or else the least recently used.

    `recent` holds the shop's earlier hero scenes, newest first.
    """
    too_recent = recent[:separation]
    for scene in candidates:
        if scene not in too_recent:
            return scene
    return max(candidates, key=recent.index)


def check_hero_diversity(
    scene: str, recent: Sequence[str], rotation: Sequence[str], settings: GateSettings
) -> GateAnswer:
    """Flags a repeat that `rotation` could avoid. Only the owner or an experiment makes one."""
    separation = settings.hero_separation
    if scene not in recent:
        return _hero_answer(Verdict.PASS, f"No recent listing has {scene!r} as its first photo.")
    between = recent.index(scene)
    reason = (
        f"The scene {scene!r} was last a first photo {between + 1} "
        f"{'listings' if between else 'listing'} ago; the shop keeps {separation} between repeats."
    )
    if between >= separation:
        return _hero_answer(Verdict.PASS, reason)
    if set(rotation) <= set(recent[:separation]):
        return _hero_answer(Verdict.PASS, f"{reason} Every scene that suits was used as lately.")
    return _hero_answer(Verdict.FLAG, reason, "Keep it, or use " + Remedy.PICK_HERO() + ".")
