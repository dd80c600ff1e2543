"""The command that shows the trials of prompt rules."""

from typing import Annotated

import typer

from apps.cli.output import JsonFlag, show, show_json
from apps.cli.shared import with_context


def trials(
    pack_id: Annotated[
        str | None,
        typer.Option(
            "--pack",
            metavar="ID",
            help="Show which images of a finished pack were made with each rule.",
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what each prompt rule's trial has found."""
    from apps.operations.learning.experiments import list_trials

    if pack_id is not None:
        _reveal(pack_id, as_json)
        return
    found = with_context(list_trials)
    if as_json:
        show_json(found)
        return
    for trial in found:
        show(f"Rule {trial.rule_id}: {trial.words}", bold=True)
        show(f"  {trial.summary}")
    if found:
        show("Each lift is with the rule less without it, and its 95% bounds.")
    else:
        show("No prompt rule is on trial. They come from your packs, or from `memory add`.")


def _reveal(pack_id: str, as_json: bool) -> None:
    from apps.operations.learning.experiments import reveal

    found = with_context(lambda context: reveal(context, pack_id))
    if as_json:
        show_json(found)
        return
    for each in found:
        images = ", ".join(f"{number}:{take}" for number, take in sorted(each.images))
        show(f"Rule {each.rule_id} was in these, by artwork and take: {images}")
    if not found:
        show(f"No image of pack {pack_id} had a rule on trial.")
