"""`shopforge skills`: what each model is told, and the edits to it."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.help import Commands
from apps.cli.output import JsonFlag, say, show, show_json
from apps.cli.shared import validated, with_context

if TYPE_CHECKING:
    from shopforge.messages.learning.skill_edits import SkillEdit
    from shopforge.messages.learning.skill_tests import CaseResult

skills = Commands("What each model is told, and edits to it.")

EditId = Annotated[int, typer.Argument(metavar="EDIT", help="The edit's number.")]
SkillName = Annotated[str, typer.Argument(metavar="SKILL", help="As `skills list` names it.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Kept with the edit.")]

DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
VERDICT_COLOURS = {"right": "green", "wrong": "red", "not_run": "yellow"}


@skills.command("list")
def list_(as_json: JsonFlag = False) -> None:
    """List the skills, with how many edits each has."""
    from apps.operations.learning.skills import list_skills

    found = with_context(list_skills)
    if as_json:
        show_json(found)
        return
    width = max(len(each.name) for each in found)
    for each in found:
        counts = ((each.applied, "applied"), (each.waiting, "waiting"))
        edits = ", ".join(f"{count} {state}" for count, state in counts if count)
        show(f"{each.name:<{width}}  {each.description}" + (f" [{edits}]" if edits else ""))
    if any(each.waiting for each in found):
        show("\n`shopforge skills edits --waiting` shows the edits that wait for you.")


@skills.command()
def edits(
    waiting: Annotated[bool, typer.Option("--waiting", help="Only those that need you.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the edits, newest first."""
    from apps.operations.learning.skills import list_edits
    from shopforge.messages.learning.skill_edits import EditState

    found = with_context(
        lambda context: list_edits(context, EditState.WAITING if waiting else None)
    )
    if as_json:
        show_json(found)
        return
    for edit in found:
        _show_edit(edit)
    if not found:
        show("No edit waits for you." if waiting else "No skill has been edited yet.")


@skills.command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="WORD", help="Words that must all occur.")],
    as_json: JsonFlag = False,
) -> None:
    """Find words in the skills and their edits."""
    from apps.operations.learning.skills import search_skills

    found = with_context(lambda context: search_skills(context, " ".join(words)))
    if as_json:
        show_json(found)
        return
    for each in found:
        state = (each.state or "").replace("_", " ")
        show(each.skill + (f", edit {each.edit_id} ({state})" if state else ""), bold=True)
        show(f"  {each.text}")
    if not found:
        show("No skill or edit says that.")


@skills.command("show")
def show_(name: SkillName, as_json: JsonFlag = False) -> None:
    """Print exactly what a model is told for a skill, and list its edits."""
    from apps.operations.learning.skills import view_skill

    view = with_context(lambda context: view_skill(context, name))
    if as_json:
        show_json(view)
        return
    show(view.instructions + "\n" * bool(view.edits))
    for edit in view.edits:
        _show_edit(edit)


@skills.command()
def explain(edit_id: EditId, as_json: JsonFlag = False) -> None:
    """Show an edit, its evidence and what it changes."""
    from apps.operations.learning.skills import explain_edit

    found = with_context(lambda context: explain_edit(context, edit_id))
    edit, rule = found.edit, found.rule
    if as_json:
        grounds = rule.model_dump(mode="json") if rule else None
        show_json(edit.model_dump(mode="json") | {"rule": grounds})
        return
    _show_edit(edit)
    if edit.rationale:
        show(f"\nWhy: {edit.rationale}")
    if rule:
        show(f"Rule {rule.id}: {rule.condition.rstrip('.')}: {rule.insight}")
        show(
            f"Today it has {rule.supporting} episodes for it and {rule.contradicting} against. "
            f"`shopforge memory explain {rule.id}` shows them."
        )
    show()
    _show_diff(edit.diff)


@skills.command()
def diff(
    target: Annotated[str, typer.Argument(metavar="SKILL|EDIT", help="A name or a number.")],
    as_json: JsonFlag = False,
) -> None:
    """Show how a skill differs from the shipped one, or what one edit changes."""
    from apps.operations.learning.skills import explain_edit, view_skill

    if target.isdecimal() and len(target) < 20:
        found = with_context(lambda context: explain_edit(context, int(target))).edit.diff
    else:
        found = with_context(lambda context: view_skill(context, target)).diff
    if as_json:
        show_json({"diff": found})
        return
    _show_diff(found or f"{target} is as it was shipped.")


@skills.command()
def add(
    name: SkillName,
    text: Annotated[str, typer.Argument(help="A sentence or two.")],
    reason: Reason = "",
    as_json: JsonFlag = False,
) -> None:
    """Add a line of your own to a skill. It applies at once, or for a judge after a trial."""
    from apps.operations.learning.skills import add_edit
    from shopforge.messages.learning.skill_edits import Addition

    addition = validated(Addition, skill=name, text=text, rationale=reason)
    _report(with_context(lambda context: add_edit(context, addition, say)), as_json)


@skills.command()
def approve(
    edit_id: EditId,
    text: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Apply it in your own words instead.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Apply an edit that waits, or one that you had rejected or rolled back."""
    from apps.operations.learning.skills import approve_edit

    _report(with_context(lambda context: approve_edit(context, edit_id, text, say)), as_json)


@skills.command()
def reject(edit_id: EditId, reason: Reason = "", as_json: JsonFlag = False) -> None:
    """Turn down an edit that waits. Its rule is not proposed again."""
    from apps.operations.learning.skills import reject_edit

    _report(with_context(lambda context: reject_edit(context, edit_id, reason)), as_json)


@skills.command()
def rollback(edit_id: EditId, reason: Reason = "", as_json: JsonFlag = False) -> None:
    """Undo one applied edit. The others stay."""
    from apps.operations.learning.skills import roll_back_edit

    _report(with_context(lambda context: roll_back_edit(context, edit_id, reason)), as_json)


@skills.command()
def evolve(as_json: JsonFlag = False) -> None:
    """Propose edits from the learned rules now, without waiting for the schedule."""
    from apps.operations.learning.skills import evolve_now, list_edits

    evolved = with_context(evolve_now)
    if as_json:
        show_json(evolved)
    elif touched := {*evolved.proposed, *evolved.withdrawn}:
        for edit in (each for each in with_context(list_edits) if each.id in touched):
            _show_edit(edit)
    elif not evolved.held:
        show("No rule is ready to become an edit. That takes a confidence of 0.75 and some age.")
    if evolved.held:
        say(f"Some rules are left for the next run. {evolved.held}")
        raise typer.Exit(1)


@skills.command()
def test(
    name: Annotated[
        str | None, typer.Argument(metavar="SKILL", help="One skill. Without it, all of them.")
    ] = None,
    budget: Annotated[
        str | None, typer.Option(metavar="USD", help="The most to spend. $2 if unset.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Ask the configured models about cases with known answers, and grade their replies."""
    from apps.operations.learning.skills import TEST_NOTICE, run_cases
    from shopforge.messages.money import money

    say(TEST_NOTICE)
    report = with_context(lambda context: run_cases(context, name, budget))
    if as_json:
        show_json(report)
    else:
        for skill, results in groupby(report.results, lambda result: result.skill):
            show(skill, bold=True)
            for result in results:
                _show_result(result)
        show(f"\n{report.summary} It cost {money(report.cost_usd)}.", bold=True)
    if report.held:
        say(report.held)
    if any(result.verdict != "right" for result in report.results):
        raise typer.Exit(1)


@skills.command()
def export(
    folder: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="The folder to write to. Nothing in it is overwritten."),
    ],
    as_json: JsonFlag = False,
) -> None:
    """Write each skill with its edits applied, and the record of the edits."""
    from apps.operations.learning.skills import EDITS_FILE, export_skills

    written = with_context(lambda context: export_skills(context, folder))
    if as_json:
        show_json([str(path) for path in written])
        return
    show(f"Wrote {len(written) - 1} skills and {EDITS_FILE} to {folder}.")


def _report(edit: "SkillEdit", as_json: bool) -> None:
    if as_json:
        show_json(edit)
        return
    _show_edit(edit)
    if edit.state == "applied":
        show(f"  `shopforge skills rollback {edit.id}` takes it out again.")
    if edit.trial and edit.trial.text == edit.text:
        show()
        _show_diff(edit.diff)


def _show_result(result: "CaseResult") -> None:
    verdict = result.verdict.replace("_", " ")
    show(f"  {verdict:<8}{result.case}", colour=VERDICT_COLOURS[result.verdict])
    if result.verdict == "wrong":
        show(f"          Expected: {result.expected}.")
        show(f"          Replied:  {result.reply or 'nothing that could be used'}")


def _show_edit(edit: "SkillEdit") -> None:
    source = f"from rule {edit.rule_id}, {edit.risk} risk" if edit.rule_id else "your own"
    state = edit.state.replace("_", " ")
    show(f"Edit {edit.id} to {edit.skill}: {state} ({source})", bold=True)
    show(f"  + {edit.text}")
    if edit.reason:
        show(f"  {edit.reason}")
    if trial := edit.trial:
        if trial.text != edit.text:
            show(f"  Tried in other words: {trial.text}")
        show(f"  {trial.summary}", colour="yellow" if trial.is_worse else None)
        for change in trial.changes:
            show(f"    {change}")
    if edit.state == "waiting":
        show(f"  `shopforge skills approve {edit.id}` or `shopforge skills reject {edit.id}`")


def _show_diff(text: str) -> None:
    for line in text.splitlines():
        show(line, colour=DIFF_COLOURS.get(line[:1]))
