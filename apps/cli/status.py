from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.invocation import command_name
from apps.cli.output import JsonFlag, say, show, show_json
from apps.cli.shared import in_shop
from shopforge.errors import UnusableInputError

if TYPE_CHECKING:
    from apps.operations.shop import Shop


def status(
    pack_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="One pack. Without it, all of them.")
    ] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Wait until the pack is no longer working.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show one pack in full, or every pack and the stack."""
    from apps.cli.pack_report import report, watch

    if pack_id is not None:
        report(in_shop(lambda shop: watch(shop, pack_id, wait=wait)), as_json)
    elif wait:
        raise UnusableInputError("--wait needs a pack's id.")
    else:
        in_shop(lambda shop: _show_shop(shop, as_json))


async def _show_shop(shop: "Shop", as_json: bool) -> None:
    from apps.cli.pack_report import headline, pack_json
    from apps.operations.status import all_statuses, revoked_vendors
    from apps.stack.addresses import addresses_of

    statuses = await all_statuses(shop)
    for vendor in await revoked_vendors(shop):
        say(f"{vendor} no longer accepts its token. Run `shopforge connect {vendor.lower()}`.")
    if as_json:
        stack = asdict(addresses_of(shop.home, shop.endpoints, say))
        show_json({"packs": [pack_json(each) for each in statuses], "stack": stack})
        return
    width = max((len(each.pack.id) for each in statuses), default=0)
    for each in statuses:
        show(f"{each.pack.id:<{width}}  {headline(each)}  ({each.pack.theme})")
        if each.pins_notice:
            show(f"{'':<{width}}  {each.pins_notice}", colour="yellow")
    if not statuses:
        show(f'No packs yet. Try: {command_name()} start "Terracotta arches" --patterns')
    show(f"\nHome:         {shop.home.root}")
    show(f"Dashboard:    {command_name()} dashboard")
    if shop.endpoints.temporal_ui:
        show(f"Temporal UI:  {shop.endpoints.temporal_ui}")
