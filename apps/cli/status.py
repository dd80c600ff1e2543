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
    if pack_id is not None:
        from apps.cli.pack_report import report, watch

        report(in_shop(lambda shop: watch(shop, pack_id, wait=wait)), as_json)
    elif wait:
        raise UnusableInputError("--wait needs a pack's id.")
    else:
        in_shop(lambda shop: _show_shop(shop, as_json))


async def _show_shop(shop: "Shop", as_json: bool) -> None:
    from apps.cli.pack_list import packs_json, show_packs
    from apps.operations.pack_list import list_packs, revoked_vendors
    from apps.stack.addresses import addresses_of

    packs = await list_packs(shop, check_paused=as_json)
    for vendor in await revoked_vendors(shop):
        say(f"{vendor} no longer accepts its token. Run `shopforge connect {vendor.lower()}`.")
    if as_json:
        stack = asdict(addresses_of(shop.home, shop.endpoints, say))
        show_json({"packs": await packs_json(shop, packs), "stack": stack})
        return
    show_packs(packs)
    if not packs:
        show(f'No packs yet. Try: {command_name()} start "Terracotta arches" --patterns')
    show(f"\nHome:         {shop.home.root}")
    show(f"Dashboard:    {command_name()} dashboard")
    if shop.endpoints.temporal_ui:
        show(f"Temporal UI:  {shop.endpoints.temporal_ui}")
