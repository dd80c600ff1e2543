from typing import Annotated

import typer

from apps.cli.output import JsonFlag, show_json
from apps.cli.shared import in_shop


def report(
    no_narrative: Annotated[
        bool, typer.Option("--no-narrative", help="Only the figures, which cost nothing.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show what waits, what has changed, and whether the shop is getting better."""
    from apps.cli.shop_report import show_report
    from apps.operations.report import deliver_report

    found = in_shop(lambda shop: deliver_report(shop, narrate=not no_narrative))
    if as_json:
        show_json(found)
    else:
        show_report(found)
