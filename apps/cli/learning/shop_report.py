"""The report, as text."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from apps.cli.output import local_time, show
from apps.operations.labels import REVIEW_LEVELS, SCOPES
from shopforge.learning.progress import FEWEST_TO_RANK
from shopforge.listing.wording import counted
from shopforge.messages.learning.autonomy import Trust
from shopforge.messages.learning.report import (
    AutonomyStatus,
    Confidence,
    Cost,
    Improvement,
    JudgeAgreement,
    Narrative,
    Personas,
    ReportPart,
    ShopReport,
    Staleness,
    Trend,
    TrendDirection,
)
from shopforge.messages.money import money
from shopforge.remedies import Remedy

Shown = TypeVar("Shown", bound=ReportPart)

BARS = "▁▂▃▄▅▆▇█"
PACKS_DRAWN = 30
ROWS_SHOWN = 10
WIDTH = 96


def show_report(report: ShopReport) -> None:
    todos = [
        f"{each.what} {each.detail}\n    `shopforge {each.command}`" for each in report.waiting
    ]
    _section("Waiting for you", _first(todos) or ["Nothing."])
    if report.since:
        heading = f"Since {local_time(report.since)}"
        _section(heading, report.changes or ["Nothing has changed."])
    else:
        _section("Since last time", ["This is the first report."])
    _part("Improvement by style", report.improvement, _improvement)
    _part("Cost per kept artwork", report.cost, _cost)
    _part("Confidence in the rules", report.confidence, _confidence)
    _part("Stale rules", report.stale_rules, _stale)
    _part("Autonomy", report.autonomy, _autonomy)
    _part("The judge against you", report.judge, _judge)
    _part("The buyer panel against sales", report.personas, _personas)
    _part("Claude's narrative", report.narrative, _narrative)


def _section(heading: str, lines: Iterable[str]) -> None:
    show(heading, bold=True)
    for line in lines:
        show(f"  {line}")
    show()


def _part(heading: str, part: Shown, lines_of: Callable[[Shown], Iterable[str]]) -> None:
    _section(heading, [f"Nothing yet. It needs {part.awaits}."] if part.awaits else lines_of(part))


def _improvement(part: Improvement) -> Iterator[str]:
    for curve in part.curves:
        redos = sum(pack.redos for pack in curve.packs)
        yield f"{curve.style}: {counted(len(curve.packs), 'pack')}, {counted(redos, 'redo')}"
        if scores := [pack.score for pack in curve.packs if pack.score is not None]:
            yield f"  first tries' score  {_course(scores, curve.score)}"
        images = [pack.images_per_kept for pack in curve.packs]
        yield f"  images per kept     {_course(images, curve.images_per_kept)}"


def _cost(part: Cost) -> Iterator[str]:
    kept = counted(sum(pack.kept for pack in part.packs), "artwork")
    lost_usd = part.rejected_usd + part.failed_usd
    lost = f", with {money(lost_usd)} spent on rejected or failed packs" * bool(lost_usd)
    yield f"${part.per_kept_usd:.3f} over {kept} in {counted(len(part.packs), 'pack')}{lost}."
    if part.unfinished_usd:
        yield f"Packs under way have cost {money(part.unfinished_usd)}, which counts once they end."
    if len(part.packs) > 1:
        yield _course([pack.cost_per_kept_usd for pack in part.packs], part.trend, "${:.3f}")


def _course(values: Sequence[float], trend: Trend | None, form: str = "{:.2f}") -> str:
    if trend is None:
        listed = ", ".join(map(form.format, values))
        return f"{listed}  (a trend takes {FEWEST_TO_RANK} packs)"
    drawn = values[-PACKS_DRAWN:]
    low, span = min(drawn), (max(drawn) - min(drawn)) or 1
    bars = "".join(BARS[round((each - low) / span * (len(BARS) - 1))] for each in drawn)
    verdict = "within chance" if trend.direction is TrendDirection.UNCLEAR else trend.direction
    return f"{bars}  from {form.format(trend.earlier)} to {form.format(trend.later)}, {verdict}"


def _confidence(part: Confidence) -> Iterator[str]:
    width = max(len(SCOPES[scope.scope]) for scope in part.scopes)
    for scope in part.scopes:
        mean = "   -" if scope.confidence is None else f"{scope.confidence:.2f}"
        counts = ((scope.on_trial, "on trial"), (scope.proven, "proven"))
        trials = "".join(f", {count} {state}" for count, state in counts if count)
        tested = f"{scope.tested} of {counted(scope.rules, 'rule')} with evidence"
        yield f"{SCOPES[scope.scope]:<{width}}  {mean}  {tested}{trials}"


def _stale(part: Staleness) -> list[str]:
    lines = [
        f"Rule {rule.id} ({SCOPES[rule.scope]}): {rule.insight} {rule.why}" for rule in part.rules
    ]
    return [*_first(lines), "`shopforge memory retire N` retires one."] if lines else ["None."]


def _autonomy(part: AutonomyStatus) -> Iterator[str]:
    width = max(len(kind.capability) for kind in part.kinds)
    for kind in part.kinds:
        name, level = kind.capability.replace("_", " "), REVIEW_LEVELS[kind.level]
        yield f"{name:<{width}}  {level:<13}  {_record(kind)}"
    for entry in part.automatic:
        yield f"{entry.at.astimezone():%d %b}: {entry.detail}" if entry.at else entry.detail


def _record(kind: Trust) -> str:
    if kind.share is None:
        return "no decision yet"
    said = [f"{kind.clean} of {kind.clean + kind.overrides} unchanged"]
    if kind.automatic:
        said.append(f"{kind.automatic} automatic")
    if kind.to_next:
        said.append(f"{kind.to_next} more in a row to move up")
    if kind.ceiling != "auto_approved":
        said.append("never automatic")
    return ", ".join(said)


def _judge(part: JudgeAgreement) -> Iterator[str]:
    passed = part.passed_and_kept + part.passed_and_dropped
    failed = part.failed_and_kept + part.failed_and_left_out
    if part.agreement is not None:
        yield f"You agree with it on about {part.agreement:.0%} of images."
    yield f"You ruled on {passed} that it passed, and turned down {part.passed_and_dropped}."
    yield f"It failed {failed}, and you kept {part.failed_and_kept} of them."
    if part.spot_checked:
        yield (
            f"You saw {part.spot_checked} of the rest unmarked, and would have sold "
            f"{part.spot_checked_and_kept}."
        )
    elif part.failed_and_left_out:
        yield "The rest do not count until you have seen some, with " + Remedy.SPOT_CHECK() + "."
    if part.mean_score_kept and part.mean_score_dropped:
        yield (
            f"Of its passes, those you kept averaged {part.mean_score_kept:.2f} and the rest "
            f"{part.mean_score_dropped:.2f}."
        )


def _personas(part: Personas) -> Iterator[str]:
    said = {
        "predicts": "its liking goes with sales",
        "misleads": "its liking goes against sales",
        "unclear": "no relation to sales beyond chance",
    }
    for each in part.personas:
        rho = "" if each.correlation is None else f", rank correlation {each.correlation:+.2f}"
        yield f"{each.persona}: {said[each.verdict]} ({counted(each.listings, 'listing')}{rho})"


def _narrative(part: Narrative) -> Iterator[str]:
    yield from textwrap.wrap(part.briefing, WIDTH)
    for observation in part.observations:
        yield from textwrap.wrap(observation, WIDTH, initial_indent="- ", subsequent_indent="  ")
    if part.actions:
        yield "It proposes, for you to take or leave:"
    for number, each in enumerate(part.actions, start=1):
        text = f"{number}. {each.action} {each.because}"
        yield from textwrap.wrap(text, WIDTH, subsequent_indent="   ")


def _first(lines: Sequence[str]) -> list[str]:
    more = len(lines) - ROWS_SHOWN
    return [*lines[:ROWS_SHOWN], *[f"And {more} more."] * (more > 0)]
