"""The `shopforge` command. Each command imports what it needs when it runs, so help is quick."""

import sys

import typer

from apps.cli.audit import audit
from apps.cli.check import check
from apps.cli.debug import history, replay, worker
from apps.cli.decide import approve, edit, reject
from apps.cli.mockup import mockup
from apps.cli.output import say, show_json
from apps.cli.prints import prints
from apps.cli.stack import doctor, down, up
from apps.cli.start import retry, start
from apps.cli.status import status
from shopforge.errors import ShopForgeError, UnusableInputError

app = typer.Typer(
    name="shopforge",
    help="Turn art into Etsy listings of printable wall art. You approve; nothing is published.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


for command in (start, status, approve, edit, reject, retry):
    app.command(rich_help_panel="Packs")(command)
for command in (history, replay, worker):
    app.command(rich_help_panel="Temporal")(command)
app.command(rich_help_panel="Tools that need no stack")(prints)
app.command(rich_help_panel="Tools that need no stack")(check)
app.command(rich_help_panel="Tools that need no stack")(audit)
app.command(rich_help_panel="Tools that need no stack")(mockup)
for command in (up, down, doctor):
    app.command(rich_help_panel="The local stack")(command)


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="shopforge")
    except ShopForgeError as error:
        say(str(error))
        if "--json" in (sys.argv if arguments is None else arguments):
            show_json({"error": str(error)})
        sys.exit(2 if isinstance(error, UnusableInputError) else 1)
