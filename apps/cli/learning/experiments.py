"""`shopforge experiments`: variants of a title, price or first photo, tried on new listings."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from apps.cli.help import Commands
from apps.cli.output import JsonFlag, say, show, show_json
from apps.cli.shared import validated, with_context

if TYPE_CHECKING:
    from shopforge.messages.learning.experiments import Experiment, ExperimentResult

experiments = Commands("Compare variants across listings.")

FactorName = Literal["hero", "title", "price"]
ExperimentId = Annotated[int, typer.Argument(metavar="ID", help="As `experiments list` shows it.")]

WHILE_RUNNING = {
    "hero": "Their scenes will repeat sooner than hero_separation allows, which is flagged.",
    "title": "A pack that some pattern does not fit, or that you give a title, is left out.",
    "price": "Their listing reviews give the price, and `edit --price` overrules it.",
}


@experiments.command("list")
def list_all(as_json: JsonFlag = False) -> None:
    """Show each experiment, and its winner or the traffic that it still needs."""
    from apps.operations.learning.experiments import list_experiments

    found = with_context(list_experiments)
    if as_json:
        show_json(found)
        return
    for experiment in found:
        _report(experiment, as_json=False)
    if not found:
        show("There is no experiment. Try `shopforge experiments start price 100% 140%`.")


@experiments.command("show")
def show_one(experiment_id: ExperimentId, as_json: JsonFlag = False) -> None:
    """Show one experiment, with the variant that each pack got."""
    from apps.operations.learning.experiments import explain_experiment

    experiment = with_context(lambda context: explain_experiment(context, experiment_id))
    _report(experiment, as_json)
    for variant in () if as_json else experiment.variants:
        packs = [pack for pack, dealt in experiment.packs.items() if dealt == variant]
        show(f"  Dealt {variant!r}: {', '.join(packs) or 'no pack yet'}")


@experiments.command()
def start(
    factor: Annotated[FactorName, typer.Argument(metavar="FACTOR", help="hero, title or price.")],
    variants: Annotated[
        list[str],
        typer.Argument(
            metavar="VARIANT",
            help="Two to four scenes; patterns such as '{subject} Prints, Set of {count}'; or "
            "prices such as 7.50 or 125%.",
        ),
    ],
    hypothesis: Annotated[str, typer.Option(metavar="TEXT", help="What you expect.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Start an experiment: each new pack gets one of these variants at random."""
    from apps.operations.learning.experiments import start_experiment
    from shopforge.messages.learning.experiments import ExperimentDesign

    wanted = validated(ExperimentDesign, factor=factor, variants=variants, hypothesis=hypothesis)
    _report_start(with_context(lambda context: start_experiment(context, wanted)), as_json)


@experiments.command()
def design(
    wish: Annotated[str, typer.Argument(metavar="QUESTION", help="What to find out.")] = "",
    factor: Annotated[FactorName | None, typer.Option(help="What to vary.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Have Claude propose an experiment, for you to accept."""
    from apps.operations.learning.experiments import DesignRequest, design_experiment

    request = validated(DesignRequest, wish=wish, factor=factor)
    say("Designing an experiment…")
    _report(with_context(lambda context: design_experiment(context, request)), as_json)


@experiments.command()
def accept(experiment_id: ExperimentId, as_json: JsonFlag = False) -> None:
    """Start a proposed experiment."""
    from apps.operations.learning.experiments import accept_experiment

    _report_start(with_context(lambda context: accept_experiment(context, experiment_id)), as_json)


@experiments.command()
def stop(experiment_id: ExperimentId, as_json: JsonFlag = False) -> None:
    """End an experiment, turn a proposal down, or stop using a winner."""
    from apps.operations.learning.experiments import stop_experiment

    _report(with_context(lambda context: stop_experiment(context, experiment_id)), as_json)


def _report_start(experiment: "Experiment", as_json: bool) -> None:
    _report(experiment, as_json)
    if not as_json:
        show(f"Packs that you start from now on take part. {WHILE_RUNNING[experiment.factor]}")
        show("Views come from Etsy, so the shop has to be connected.")


def _report(experiment: "Experiment", as_json: bool) -> None:
    if as_json:
        show_json(experiment)
        return
    variants = " against ".join(map(repr, experiment.variants))
    show(f"{experiment.id}  {experiment.state}  {experiment.factor}: {variants}", bold=True)
    if experiment.hypothesis:
        show(f"  Hypothesis: {experiment.hypothesis}")
    if (finding := experiment.finding) and any(each.listings for each in finding.standings):
        _show_standings(finding)
    show(f"  {experiment.summary}")
    if experiment.state == "won" and experiment.factor == "price":
        show("  That is not profit. Weigh the sales above, and set your price in shop.toml.")
    elif experiment.state == "won":
        show(f"  New listings use it, until `shopforge experiments stop {experiment.id}`.")
        show(f"  A later experiment on the {experiment.factor} that is running or won goes first.")


def _show_standings(finding: "ExperimentResult") -> None:
    show("  listings    views  favourites  sales  engagement in 100 views")
    for each in finding.standings:
        rate = "-" if each.engagement is None else f"{each.engagement:.1f}"
        counts = f"{each.listings:>8} {each.views:>8,} {each.favourites:>11,} {each.sales:>6,}"
        show(f"  {counts} {rate:>11}  {each.variant}")
    if finding.left_out:
        show(f"  Listings left out, because you overruled their variant: {finding.left_out}")
