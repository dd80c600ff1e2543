"""`repair`, and how it and `backup` tell of lost files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.output import JsonFlag, show, show_json
from apps.cli.shared import with_context

if TYPE_CHECKING:
    from services.files.repairs import Repair
    from shopforge.files.uses import FileUse


def repair(
    copies: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Files, folders or backups to take lost files from."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check every stored file, put back or remake the lost ones, and name any that remain."""
    from apps.operations.data import repair as repairing
    from shopforge.listing.wording import counted, series

    repaired = with_context(lambda context: repairing.repair(context, copies or ()))
    files = repaired.files
    if as_json:
        show_json({"checked": files.checked, **repair_json(files), "resumed": repaired.resumed})
    else:
        show(
            f"Checked {counted(files.checked, 'file')}.{'' if files.lost else ' None is missing.'}"
        )
        show_repair(files)
        if files.lost and copies:
            show("Only the very same file will do, and not an edited or re-saved one.")
        if repaired.resumed:
            show(f"Working again: {series(repaired.resumed)}.")
    if files.needed:
        raise typer.Exit(1)


def show_repair(files: "Repair") -> None:
    from shopforge.files.uses import SUPPLY, listed

    if files.mended:
        show(f"Put back: {listed(files.mended)}.")
    if unneeded := [each for each in files.lost if not each.is_needed]:
        show(f"Missing, but not in use: {listed(unneeded)}.", colour="yellow")
    if files.needed:
        show(f"Missing: {listed(files.needed)}. {SUPPLY}", colour="red")


def repair_json(files: "Repair") -> dict[str, object]:
    return {"mended": list(map(use_json, files.mended)), "missing": list(map(use_json, files.lost))}


def use_json(use: "FileUse") -> dict[str, object]:
    return {"name": use.name, "of": use.owner, "sha256": use.file.sha256, "needed": use.is_needed}
