"""The `shopforge merch` commands for drops and their designs."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from apps.cli.help import Commands
from apps.cli.output import JsonFlag, say, show, show_json, show_result
from apps.cli.shared import NoWait, validated, with_context
from apps.cli.shirts.shared import in_store

if TYPE_CHECKING:
    from apps.operations.context import AppContext
    from apps.operations.shirts.drops import DesignDetails
    from shopforge.messages.shirts.designs import Drop

commands = Commands()
PANEL = "Designs"

Number = Annotated[int, typer.Argument(metavar="N", help="The design's number.")]
StyleName = Literal["bold", "terminal", "serif", "definition", "sunset"]


@commands.command(rich_help_panel=PANEL)
def drop(
    theme: Annotated[
        list[str] | None, typer.Option(metavar="NICHE", help="Who it is for. May be repeated.")
    ] = None,
    count: Annotated[int | None, typer.Option(metavar="N", help="How many designs.")] = None,
    no_wait: NoWait = False,
    as_json: JsonFlag = False,
) -> None:
    """Think of new designs, check that they copy nobody's, and draw those that pass."""
    from apps.operations.shirts import drops

    request = validated(drops.DropRequest, count=count, themes=theme)
    _report_drop(lambda context: drops.start_drop(context, request, wait=not no_wait), as_json)


@commands.command(rich_help_panel=PANEL)
def add(
    lines: Annotated[
        list[str], typer.Argument(metavar="LINE", help="The words: each line in quotes.")
    ],
    style: Annotated[
        StyleName | None, typer.Option(help="The lettering. Default: bold or terminal.")
    ] = None,
    picture: Annotated[
        str, typer.Option(metavar="TEXT", help="What Gemini should draw above the words.")
    ] = "",
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Its name in the store.")
    ] = None,
    niche: Annotated[str | None, typer.Option(metavar="TEXT", help="Who it is for.")] = None,
    no_wait: NoWait = False,
    as_json: JsonFlag = False,
) -> None:
    """Make a design of your own words. It is checked for trademarks like any other."""
    from apps.operations.shirts import drops
    from shopforge.messages.shirts.designs import Concept
    from shopforge.shirts.concepts import own_concept

    concept = validated(Concept, **own_concept("\n".join(lines), style, picture, title, niche))
    _report_drop(lambda context: drops.add_concept(context, concept, wait=not no_wait), as_json)


@commands.command(rich_help_panel=PANEL)
def screen(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="Words for a shirt.")],
    as_json: JsonFlag = False,
) -> None:
    """Check words for trademarks and other people's work. Exits with 1 unless they pass."""
    from apps.stack.endpoints import load_environment
    from shopforge.home import Home
    from shopforge.messages.shirts.designs import Asked
    from shopforge.settings import load_settings
    from shopforge.shirts.ip_gate import blocklist_rejection, no_verdict

    asked, home = validated(Asked, text=text), Home.locate()
    # Only a paid call needs the stack, for the ledger.
    screening = blocklist_rejection(asked.text, load_settings(home))
    if screening is None and not load_environment(home).anthropic_api_key:
        screening = no_verdict(f"Put ANTHROPIC_API_KEY in {home.keys_file}.")
    if screening is None:
        from apps.operations.shirts.advice import screen_text

        screening = with_context(lambda context: screen_text(context, asked))
    if as_json:
        show_json(screening.model_dump(exclude={"answered"}))
    else:
        verdict, colour = ("Passed", "green") if screening.safe else ("Rejected", "red")
        show(f"{verdict} by the {screening.layer}.", colour=colour)
        for reason in screening.reasons:
            show(f"  {reason}")
    if not screening.safe:
        raise typer.Exit(1)


@commands.command(rich_help_panel=PANEL)
def designs(as_json: JsonFlag = False) -> None:
    """List every design, and where it stands."""
    from apps.cli.shirts.design_report import design_json, show_line
    from apps.operations.shirts import drops

    found = in_store(drops.designs)
    if as_json:
        show_json([design_json(shown, {}) for shown in found])
        return
    for shown in found:
        show_line(shown)
    if not found:
        show("There are no designs yet. `shopforge merch drop` makes some.")


@commands.command("show", rich_help_panel=PANEL)
def show_one(number: Number, as_json: JsonFlag = False) -> None:
    """Show a design, with its pictures."""
    from apps.operations.shirts import drops

    _report(lambda context: drops.design(context, number), as_json, fails_if_held=False)


@commands.command(rich_help_panel=PANEL)
def approve(
    number: Number,
    revision: Annotated[
        str | None,
        typer.Option(
            metavar="CODE",
            help="Go ahead only if it is unchanged since `merch show` gave this code.",
        ),
    ] = None,
    amount: Annotated[
        str | None, typer.Option("--price", metavar="AMOUNT", help="Sell it at this price.")
    ] = None,
    no_wait: NoWait = False,
    as_json: JsonFlag = False,
) -> None:
    """Approve a design. It becomes a Printful product, and goes on sale."""
    from apps.operations.shirts import drops

    new = None if amount is None else validated(drops.NewPrice, price=amount)

    async def signing(context: "AppContext") -> "DesignDetails":
        shown = await drops.approve(context, number, revision, new, wait=not no_wait)
        say(f"Approved design {number}.")
        return shown

    _report(signing, as_json)


@commands.command(rich_help_panel=PANEL)
def reject(
    number: Number,
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Your reason, which later designs learn from.")
    ] = "No reason given.",
    ip: Annotated[
        bool,
        typer.Option(
            "--ip", help="It copies someone else's work. Its orders stop too, where they can."
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """End a design for good, and take it off sale if it is on."""
    from apps.operations.shirts import drops

    why = validated(drops.Reason, reason=reason)
    # Open orders are printed with the store off, so they can be stopped then too.
    _report(
        lambda context: drops.reject(context, number, why, for_ip=ip), as_json, needs_store=not ip
    )


@commands.command(rich_help_panel=PANEL)
def retry(number: Number, no_wait: NoWait = False, as_json: JsonFlag = False) -> None:
    """Continue a design that is held."""
    from apps.operations.shirts import drops

    _report(lambda context: drops.retry(context, number, wait=not no_wait), as_json)


@commands.command(rich_help_panel=PANEL)
def redo(number: Number, no_wait: NoWait = False, as_json: JsonFlag = False) -> None:
    """Draw a design again by today's settings, with a new picture if it has one."""
    from apps.operations.shirts import drops

    _report(lambda context: drops.redo(context, number, wait=not no_wait), as_json)


@commands.command(rich_help_panel=PANEL)
def price(
    number: Number,
    amount: Annotated[str, typer.Argument(metavar="AMOUNT", help="Such as 29.50.")],
    as_json: JsonFlag = False,
) -> None:
    """Change a design's price."""
    from apps.operations.shirts import drops

    new = validated(drops.NewPrice, price=amount)
    _report(lambda context: drops.set_price(context, number, new, wait=True), as_json)


@commands.command(rich_help_panel=PANEL)
def retire(number: Number, as_json: JsonFlag = False) -> None:
    """Take a design off sale. `restore` puts it back."""
    from apps.operations.shirts import drops

    _report(lambda context: drops.retire(context, number), as_json)


@commands.command(rich_help_panel=PANEL)
def restore(number: Number, as_json: JsonFlag = False) -> None:
    """Put a retired design back on sale."""
    from apps.operations.shirts import drops

    _report(lambda context: drops.restore(context, number), as_json)


@commands.command(rich_help_panel=PANEL)
def park(as_json: JsonFlag = False) -> None:
    """Stop making new designs automatically. Orders are still taken and printed."""
    _park(
        True, "Drops are parked. Orders go on as before. `shopforge merch unpark` ends it.", as_json
    )


@commands.command(rich_help_panel=PANEL)
def unpark(as_json: JsonFlag = False) -> None:
    """Make new designs on the schedule again."""
    _park(False, "Drops run on their schedule again.", as_json)


def _park(parked: bool, done: str, as_json: bool) -> None:
    from apps.operations.shirts import drops

    in_store(lambda context: drops.park(context, parked=parked))
    show_result({"parked": parked}, [done], as_json)


def _report(
    work: Callable[["AppContext"], Awaitable["DesignDetails"]],
    as_json: bool,
    *,
    fails_if_held: bool = True,
    needs_store: bool = True,
) -> None:
    from apps.cli.shirts.design_report import design_json, show_design
    from apps.operations.shirts.drops import export_files

    async def reporting(context: "AppContext") -> "DesignDetails":
        shown = await work(context)
        files = await export_files(context, shown.design)
        if as_json:
            show_json(design_json(shown, files))
        else:
            show_design(shown, files)
        return shown

    shown = in_store(reporting) if needs_store else with_context(reporting)
    if shown.design.trouble and fails_if_held:
        raise typer.Exit(1)


def _report_drop(work: Callable[["AppContext"], Awaitable["Drop"]], as_json: bool) -> None:
    from apps.cli.shirts.design_report import design_json, show_design
    from apps.operations.shirts import drops

    async def reporting(context: "AppContext") -> bool:
        say("Working on the drop…")
        made = await work(context)
        found = await drops.designs(context, made.number)
        filed = [(shown, await drops.export_files(context, shown.design)) for shown in found]
        if as_json:
            listed = [design_json(*each) for each in filed]
            show_json({"drop": made.number, "note": made.note or None, "designs": listed})
        else:
            show(f"Drop {made.number}. {made.note}" if made.is_mined else "The drop has begun.")
            for each in filed:
                show()
                show_design(*each)
        is_going = (not s.design.trouble and s.design.state != "blocked" for s in found)
        return not made.is_mined or any(is_going)

    if not in_store(reporting):
        raise typer.Exit(1)
