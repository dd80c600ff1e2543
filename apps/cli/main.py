"""The `shopforge` command. Each command imports what it needs when it runs, so help is quick."""

import os
import sys
from collections.abc import Callable

from apps.cli.catalogue import delete, find, ideas
from apps.cli.connect import connect
from apps.cli.dashboard import dashboard
from apps.cli.data import backup, clean, restore, take_over
from apps.cli.debug import history, replay, worker
from apps.cli.etsy.audit import audit
from apps.cli.etsy.send import send
from apps.cli.help import Commands
from apps.cli.learning.experiments import experiments
from apps.cli.learning.memory import memory
from apps.cli.learning.report import report
from apps.cli.learning.skills import skills
from apps.cli.output import say, show_json
from apps.cli.pack.check import check
from apps.cli.pack.costs import costs
from apps.cli.pack.decide import approve, edit, reject
from apps.cli.pack.kit import open_kit, share
from apps.cli.pack.mockup import mockup
from apps.cli.pack.prints import prints
from apps.cli.pack.restyle import restyle
from apps.cli.pack.scenes import scenes
from apps.cli.pack.start import retry, start
from apps.cli.pack.status import status
from apps.cli.pins.commands import pins
from apps.cli.repair import repair
from apps.cli.sales.sync import sync
from apps.cli.shared import explaining_invalid_input
from apps.cli.shirts.group import merch
from apps.cli.stack import doctor, down, up
from apps.collector import collecting_rarely
from shopforge.errors import ShopForgeError, UnusableInputError

app = Commands(
    "Turn art into Etsy listings of printable wall art. You approve; nothing is published."
)

PANELS: dict[str, tuple[Callable[..., None], ...]] = {
    "Packs": (
        start,
        dashboard,
        status,
        approve,
        edit,
        restyle,
        reject,
        retry,
        open_kit,
        share,
        costs,
        sync,
    ),
    "The catalogue": (find, ideas, delete),
    "Marketplaces": (connect, send, pins),
    "Learning": (report,),
    "Tools for single files": (prints, mockup, check, audit),
    "The local servers": (up, down, doctor),
    "Your data": (backup, restore, take_over, repair, clean),
    "Debugging": (history, replay, worker),
}
NAMES: dict[Callable[..., None], str] = {open_kit: "open"}
for panel, commands in PANELS.items():
    for command in commands:
        app.command(NAMES.get(command), rich_help_panel=panel)(command)
app.add_typer(scenes, name="scenes", rich_help_panel="Packs")
app.add_typer(memory, name="memory", rich_help_panel="Learning")
app.add_typer(skills, name="skills", rich_help_panel="Learning")
app.add_typer(experiments, name="experiments", rich_help_panel="Learning")
app.add_typer(merch, name="merch", rich_help_panel="Marketplaces")


def main(arguments: list[str] | None = None) -> None:
    # Pictures have a core each, so NumPy's own threads would only spin and take those cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with collecting_rarely(), explaining_invalid_input():
            app(arguments, prog_name="shopforge")
    except ShopForgeError as error:
        say(str(error))
        if "--json" in (sys.argv if arguments is None else arguments):
            show_json({"error": str(error)})
        sys.exit(2 if isinstance(error, UnusableInputError) else 1)
