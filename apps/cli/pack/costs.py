"""`shopforge costs`: what the paid calls have cost."""

from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.output import JsonFlag, show, show_json
from apps.cli.shared import with_context

if TYPE_CHECKING:
    from apps.operations.pack.costs import Costs


def costs(
    pack_id: Annotated[
        str | None, typer.Argument(metavar="ID", help="One pack. Without it, all of them.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what the models have cost, by pack and step, in US dollars."""
    from apps.operations.pack.costs import costs_of

    found = with_context(lambda context: costs_of(context, pack_id))
    if as_json:
        show_json(
            {
                "lines": [line.model_dump() | {"usd": float(line.usd)} for line in found.lines],
                "total_usd": float(found.total),
                "last_24_hours_usd": float(found.last_day),
            }
        )
    else:
        _show_table(found)


def _show_table(found: "Costs") -> None:
    from shopforge.messages.money import money

    for account in dict.fromkeys(line.account for line in found.lines):
        lines = [line for line in found.lines if line.account == account]
        show(f"{account}  {money(sum(line.usd for line in lines))}", bold=True)
        for line in lines:
            lost = f"  {line.lost} with no reply, counted in full" if line.lost else ""
            ordered = f"  {line.ordered} on order, counted at the most" if line.ordered else ""
            spent = f"{line.calls:>4} for ${line.usd:>8.4f}"
            show(f"  {line.step:<17} {line.model:<24} {spent}{lost}{ordered}")
    total, last_day = money(found.total), money(found.last_day)
    show(f"Total {total}. The whole shop, in the last 24 hours: {last_day}.")
