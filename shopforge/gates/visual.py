"""The gates that are computed from what a model judge reported, of one artwork or of the set."""

from collections.abc import Iterator, Sequence
from functools import partial

from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.pack.advice import ArtScores
from shopforge.messages.settings import GateSettings
from shopforge.remedies import Remedy

WEIGHTS = {
    "artifact_free": 2.0,
    "technical_quality": 1.5,
    "style_match": 1.5,
    "composition": 1.0,
    "color_harmony": 1.0,
    "theme_fit": 1.0,
    "wall_appeal": 1.0,
}
FINDINGS_SHOWN = 3
UNJUDGED_REMEDY = "Look at it before you approve."


def weighted_score(scores: ArtScores) -> float:
    total: float = sum(WEIGHTS[name] * score for name, score in scores)
    return total / sum(WEIGHTS.values())


def passes(scores: ArtScores, settings: GateSettings) -> bool:
    return not (_is_low(scores, settings) or any(_misses(scores, settings)))


def check_visual(
    subject: str,
    scores: ArtScores,
    findings: Sequence[str],
    settings: GateSettings,
    failing: Verdict,
    *,
    copy_of: str = "",
    title_fault: str = "",
) -> GateAnswer:
    """Checks the judge's verdict. `failing` is BLOCK for generated art and FLAG for the owner's."""
    answer, score = partial(Gate.VISUAL_SCORE.answer, subject), weighted_score(scores)
    reason = f"A model scored it {score:.2f} of 5, with {scores.artifact_free} for being clean."
    if _is_low(scores, settings):
        reason += f" It needs {settings.min_visual_score:g} and {settings.min_artifact_score}."
    if copy_of or not passes(scores, settings):
        copied = [f"It copies a known work: {copy_of.rstrip('.')}."] if copy_of else []
        reason = " ".join((*copied, *_misses(scores, settings), reason, *findings[:FINDINGS_SHOWN]))
        return answer(failing, reason, _remedy(failing))
    if title_fault:
        reason = f"It does not match its title: {title_fault.rstrip('.')}. {reason}"
        return answer(Verdict.FLAG, reason, "Rename it with " + Remedy.RENAME_ART() + ".")
    return answer(Verdict.PASS, reason)


def _is_low(scores: ArtScores, settings: GateSettings) -> bool:
    is_unclean = scores.artifact_free < settings.min_artifact_score
    return is_unclean or weighted_score(scores) < settings.min_visual_score


def _misses(scores: ArtScores, settings: GateSettings) -> Iterator[str]:
    for name, score, floor in (
        ("theme", scores.theme_fit, settings.min_theme_score),
        ("style", scores.style_match, settings.min_style_score),
    ):
        if score < floor:
            yield f"It misses the pack's {name}, with {score} where {floor} is needed."


def check_cohesion(summary: str | None, misfits: Sequence[tuple[str, str]]) -> list[GateAnswer]:
    """Reports a judge's view of the set. Each misfit is an artwork's subject and its fault."""
    answer = Gate.PACK_COHESION.answer
    if summary is None:
        return [answer("pack", Verdict.NOT_RUN, "No model has seen the artworks side by side.")]
    remedy = "Drop or redo it, if you agree."
    return [
        answer("pack", Verdict.PASS, f"A model saw them side by side: {summary}"),
        *(answer(each, Verdict.FLAG, f"Beside the others: {why}", remedy) for each, why in misfits),
    ]


def unjudged(subject: str, cause: str) -> GateAnswer:
    return Gate.VISUAL_SCORE.answer(subject, Verdict.NOT_RUN, cause, UNJUDGED_REMEDY)


def unjudged_corners(subject: str) -> GateAnswer:
    cause = "No lettering was read locally, but the judge gave no usable word on the corners."
    return Gate.CORNER_SIGNATURE.answer(subject, Verdict.NOT_RUN, cause, UNJUDGED_REMEDY)


def marked_corners(subject: str, marks: Sequence[tuple[str, str]], failing: Verdict) -> GateAnswer:
    """Reports the signatures that a judge saw. Each mark is a place and what was seen there."""
    seen = "; ".join(f"{place}: {what}" for place, what in marks)
    reason = f"A model saw a signature or watermark ({seen})."
    return Gate.CORNER_SIGNATURE.answer(subject, failing, reason, _remedy(failing))


def check_pass_rate(passed: int, judged: int, wanted: int, settings: GateSettings) -> GateAnswer:
    is_low = judged - passed > settings.max_failure_share * judged
    return Gate.PACK_PASS_RATE.answer(
        "pack",
        Verdict.FLAG if is_low or passed < wanted else Verdict.PASS,
        f"{passed} of {judged} artworks passed their checks, and {wanted} were wanted.",
        "Redo some with new prompts, or sell fewer." if passed < wanted else "",
    )


def _remedy(failing: Verdict) -> str:
    if failing is Verdict.BLOCK:
        return "Redo it, or overrule the model with " + Remedy.OVERRULE_JUDGE() + "."
    return "Look at it, and drop it if you agree."
