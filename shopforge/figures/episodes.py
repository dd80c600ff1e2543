"""Turns a pack's figures into metric episodes."""

from shopforge.episodes import episode_of
from shopforge.figures.report import total_of
from shopforge.listing.wording import counted
from shopforge.messages.episodes import Episode, EpisodeType, Scope, Valence
from shopforge.messages.figures import Day, Figures, Line
from shopforge.messages.pack import Pack

# With fewer, a listing that has not sold has merely not been seen.
VIEWS_TO_JUDGE = 200


def of_figures(pack: Pack, line: Line) -> list[Episode]:
    """One for each day on which something changed, and one of the totals, with the pack's cost."""
    totals = total_of(line.days).model_copy(update={"money": line.money})
    days = [_of_day(pack, day) for day in line.days]
    return [*days, _of_totals(pack, totals)] if days else []


def _of_day(pack: Pack, day: Day) -> Episode:
    return episode_of(
        pack,
        EpisodeType.METRIC,
        "day",
        str(day.day),
        day.model_dump(mode="json"),
        Valence.GOOD if _has_sold(day) else Valence.NEUTRAL,
        scope=Scope.SEASONAL,
        summary=f'"{pack.theme}" had {_told(day)} on {day.day}.',
    )


def _of_totals(pack: Pack, totals: Figures) -> Episode:
    unsold = Valence.BAD if (totals.views or 0) >= VIEWS_TO_JUDGE else Valence.NEUTRAL
    return episode_of(
        pack,
        EpisodeType.METRIC,
        "totals",
        "totals",
        totals.model_dump(mode="json"),
        Valence.GOOD if _has_sold(totals) else unsold,
        scope=Scope.PLANNING,
        summary=f'"{pack.theme}" has had {_told(totals)} in all.',
    )


def _has_sold(figures: Figures) -> bool:
    return any(takings.sales > takings.refunds for takings in figures.money)


def _told(figures: Figures) -> str:
    views = "" if figures.views is None else f" from {counted(figures.views, 'view')}"
    refunds = ", with a refund," if any(takings.refunds for takings in figures.money) else ""
    return f"{counted(figures.units, 'sale')}{views}{refunds}"
