"""`shopforge status`: the state of one pack, or of all."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from apps.cli.invocation import command_name
from apps.cli.output import JsonFlag, say, show, show_json
from apps.cli.shared import text_option, with_context
from shopforge.errors import UnusableInputError

if TYPE_CHECKING:
    from apps.operations.context import AppContext


def status(
    pack_id: Annotated[
        str | None, typer.Argument(metavar="ID", help="One pack. Without it, all of them.")
    ] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Wait until the pack is no longer working.")
    ] = False,
    only: Annotated[
        Literal["kit", "draft", "live", "off-sale"] | None,
        typer.Option(help="List only the packs whose listing is in this state."),
    ] = None,
    batch: Annotated[
        str | None, text_option("ID", "List one batch, with the files that it skipped.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show one pack in full, or list them all."""
    if pack_id is None and wait:
        raise UnusableInputError("--wait needs a pack's id.")
    if sum(each is not None for each in (pack_id, only, batch)) > 1:
        raise UnusableInputError("Give only one of a pack's id, --only and --batch.")
    if batch is not None:
        with_context(lambda context: _show_batch(context, batch, as_json))
    elif pack_id is None:
        with_context(lambda context: _show_shop(context, only, as_json))
    else:
        from apps.cli.pack.report import report, watch

        report(with_context(lambda context: watch(context, pack_id, wait=wait)), as_json)


async def _show_batch(context: "AppContext", batch_id: str, as_json: bool) -> None:
    from apps.cli.pack.batches import report_batch
    from apps.operations.pack.pack_list import batch_named
    from shopforge.messages.skipped import passed_over

    batch = await batch_named(context, batch_id)
    await report_batch(context, batch, as_json)
    if batch.skipped and not as_json:
        show("\n" + "\n".join(passed_over(batch.skipped)), colour="yellow")


async def _show_shop(context: "AppContext", only: str | None, as_json: bool) -> None:
    from apps.cli.pack.pack_list import packs_json, show_packs
    from apps.operations.pack.pack_list import list_packs, revoked_vendors
    from apps.stack.addresses import addresses_of
    from services.common.standby import find_standby

    packs = [pack for pack in await list_packs(context) if only in (None, pack.listing_status)]
    for vendor in await revoked_vendors(context):
        say(f"{vendor} is no longer connected. Run `shopforge connect {vendor.lower()}`.")
    if as_json:
        stack = asdict(addresses_of(context.home, context.endpoints, say))
        standby = await find_standby(context.database) is not None
        show_json({"packs": await packs_json(context, packs), "stack": stack, "standby": standby})
        return
    show_packs(packs)
    if only and not packs:
        show(f"No pack's listing is {only}.")
    elif not packs:
        show(f'No packs yet. Try: {command_name()} start "Terracotta arches" --patterns')
    show(f"\nHome:         {context.home.root}")
    show(f"Dashboard:    {command_name()} dashboard")
