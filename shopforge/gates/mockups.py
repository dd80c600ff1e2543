"""GREEN_BLEED_BLOCKER and FRAME_ASPECT_MISMATCH: the gates on art shown in a frame."""

from collections.abc import Sequence

from shopforge.imaging.compositor.compose import Mockup
from shopforge.imaging.staging import Placement, frame_mismatch
from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.settings import GateSettings


def check_mockup(subject: str, mockup: Mockup, settings: GateSettings) -> list[GateAnswer]:
    return [
        check_green_bleed(subject, mockup, settings),
        check_frame_aspect(subject, mockup.staged.placements, settings),
    ]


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
