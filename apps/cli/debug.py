"""`history`, `replay` and `worker`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from apps.cli.output import JsonFlag, show, show_json
from apps.cli.shared import PackId, with_context

OfPins = Annotated[bool, typer.Option("--pins", help="Use the history of the pack's pins.")]


def history(
    pack_id: PackId,
    of_pins: OfPins = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Export every run and child workflow, a JSON file each."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the latest run's history in Temporal's format.")
    ] = False,
) -> None:
    """Show everything that happened to a pack, or export it."""
    from apps.operations import histories
    from apps.operations.timeline import decisions_by_signal, timeline

    runs = with_context(lambda context: histories.runs_of(context, pack_id, of_pins=of_pins))
    saved = histories.save(histories.all_histories(runs), out) if out else []
    if as_json:
        show_json(runs[-1].history.to_json_dict())
    elif saved:
        show("\n".join(map(str, saved)))
    else:
        decisions = with_context(lambda context: decisions_by_signal(context, pack_id))
        for number, run in enumerate(runs, start=1):
            show(f"Run {number} of {len(runs)}, {run.history.run_id}", bold=True)
            for moment in timeline(run, decisions):
                when = f"{moment.at.astimezone():%Y-%m-%d %H:%M:%S}"
                show(f"  {when}  {moment.workflow:<5}  {moment.text}")


def replay(
    source: Annotated[
        str, typer.Argument(metavar="ID-OR-FILE", help="A pack, an exported file or their folder.")
    ],
    of_pins: OfPins = False,
    as_json: JsonFlag = False,
) -> None:
    """Check that this version of ShopForge can carry on from a history. Nothing is changed."""
    import asyncio

    from apps.operations import histories

    if _names_files(source):
        found = histories.load(Path(source))
    else:
        runs = with_context(lambda context: histories.runs_of(context, source, of_pins=of_pins))
        found = histories.all_histories(runs)
    results = asyncio.run(histories.replay(found))
    if as_json:
        show_json([asdict(result) for result in results])
    else:
        for result in results:
            outcome = f"DOES NOT REPLAY: {result.error}" if result.error else "replays"
            if result.is_from_older_version:
                verdict = "does not replay" if result.error else "replays"
                outcome = f"is from an older version of ShopForge, and {verdict}"
            show(f"{result.workflow_id}, {result.events} events: {outcome}")
        if any(result.error and result.is_from_older_version for result in results):
            show("An older history need not replay: after an upgrade, a new run takes its place.")
    if any(result.error for result in results):
        raise typer.Exit(1)


def worker() -> None:
    """Run a worker, which does the packs' work, in this terminal."""
    from apps.worker.serve import serve

    serve()


def _names_files(source: str) -> bool:
    """A folder of art may well have its pack's name, so it has to hold histories to count."""
    import re

    from shopforge.messages.pack.pack import PACK_ID_PATTERN

    path = Path(source)
    is_id = re.fullmatch(PACK_ID_PATTERN, source) is not None
    return not is_id or path.is_file() or any(path.glob("[0-9][0-9]-*.json"))
