"""Turns a pack's figures into metric episodes."""

from shopforge.episodes import episode_of
from shopforge.figures.report import total_of
from shopforge.messages.episodes import Episode, EpisodeType
from shopforge.messages.figures import Line
from shopforge.messages.pack import Pack


def of_figures(pack: Pack, line: Line) -> list[Episode]:
    """One for each day on which something changed, and one of the totals, with the pack's cost."""
    episodes = [
        episode_of(pack, EpisodeType.METRIC, "day", str(day.day), day.model_dump(mode="json"))
        for day in line.days
    ]
    totals = total_of(line.days).model_copy(update={"money": line.money}).model_dump(mode="json")
    if episodes:
        episodes.append(episode_of(pack, EpisodeType.METRIC, "totals", "totals", totals))
    return episodes
