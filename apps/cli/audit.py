"""`shopforge audit`: the text checks alone, with no stack."""

from pathlib import Path
from typing import Annotated

import typer

from apps.cli.output import JsonFlag, report_gates


def audit(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A kit's listing.json, or the kit's folder.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Check a listing's text against Etsy's rules."""
    from shopforge.gates.compliance import check_compliance
    from shopforge.home import Home
    from shopforge.listing.listing_file import read_listing
    from shopforge.settings import load_settings

    denylists = load_settings(Home.locate()).denylists
    report_gates(check_compliance(read_listing(file), denylists), as_json)
