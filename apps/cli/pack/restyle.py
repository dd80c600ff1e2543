"""`shopforge restyle`: today's house style, for packs that were made before it."""

from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.invocation import command_name
from apps.cli.output import JsonFlag, say, show, show_json
from apps.cli.shared import NoWait, with_context
from shopforge.errors import UnusableInputError

if TYPE_CHECKING:
    from apps.operations.context import AppContext
    from apps.operations.pack.restyle import RestylePlan, Restyling
    from shopforge.progress import OnProgress


def restyle(
    pack_ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID", help="The packs' ids.")
    ] = None,
    every_pack: Annotated[
        bool, typer.Option("--all", help="Every pack that is not rejected.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")
    ] = False,
    no_wait: NoWait = False,
    as_json: JsonFlag = False,
) -> None:
    """Apply your current shop name, brand and house style to packs. It costs nothing."""
    if bool(pack_ids) == every_pack:
        raise UnusableInputError("Name the packs to restyle, or give --all, but not both.")
    from apps.cli.progress import showing_progress
    from apps.operations.pack import restyle as operation

    async def work(context: "AppContext") -> "list[Restyling]":
        plan = await operation.plan_restyle(context, pack_ids or None)
        if not as_json:
            _show_plan(plan, names_each=not every_pack)
        if dry_run:
            return plan.packs
        with showing_progress(bar_only=True) as on_progress:
            packs = await operation.restyle(context, plan, on_progress)
            for planned, each in zip(plan.packs, packs, strict=True):
                if planned.is_due and each.obstacle:
                    say(f"{each.pack.id} was not restyled. {each.obstacle}")
            if not no_wait:
                await _follow(context, [each.pack.id for each in packs if each.is_due], on_progress)
        return packs

    packs = with_context(work)
    if as_json:
        show_json([_as_json(each, is_done=each.is_due and not dry_run) for each in packs])
    elif not (first := next((each.pack.id for each in packs if each.is_due), None)):
        show("There is nothing to restyle.")
    elif dry_run:
        show("Nothing was changed. Without --dry-run, each of these ends at a review.")
    else:
        show(f"Next: look at each and approve it, as with {command_name()} status {first}")
    if not dry_run and not every_pack and any(each.obstacle for each in packs):
        raise typer.Exit(1)


async def _follow(context: "AppContext", pack_ids: list[str], on_progress: "OnProgress") -> None:
    from apps.operations.pack.status import follow
    from shopforge.progress import counting, unwatched

    for pack_id in counting("Building the packs", pack_ids, on_progress):
        status = await follow(context, pack_id, unwatched)
        review = status.open_review
        place = f"at its {review.kind} review" if review else status.pack.state
        say(f"{pack_id} is {place}.")


def _show_plan(plan: "RestylePlan", *, names_each: bool) -> None:
    from shopforge.listing.wording import counted, quoted, series

    for group in plan.groups:
        show(f"In {counted(len(group.packs), 'pack')}:", bold=True)
        for change in group.changes:
            before, after = (
                quoted(text) if text else "not set" for text in (change.before, change.after)
            )
            show(f"  {change.setting}: {before} → {after}")
        if group.changed_lines:
            show(f"\n  The description of {group.example}:")
        for line in group.changed_lines:
            show(f"    {line}", colour="green" if line.startswith("+") else "red")
        show()
        for each in group.packs:
            show(" ".join([f"  {each.pack.id}: changes {series(each.parts)}.", *each.notes]))
        show()
    for each in plan.left:
        if reason := each.reason or ("It has today's style." if names_each else ""):
            show(f"{each.pack.id} is left as it is. {reason}")


def _as_json(each: "Restyling", *, is_done: bool) -> dict[str, object]:
    return {
        "id": each.pack.id,
        "restyled": is_done,
        "changes": each.changes,
        "parts": [part.name.lower() for part in each.parts],
        "notes": each.notes,
        "obstacle": each.obstacle or None,
    }
