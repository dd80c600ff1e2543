"""The `shopforge merch` commands for the store's status, its operator and its expert."""

from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.help import Commands
from apps.cli.output import JsonFlag, show, show_json, show_result
from apps.cli.shared import validated, with_context
from apps.cli.shirts.shared import in_store

if TYPE_CHECKING:
    from shopforge.shirts.expert import ExpertAdvice

commands = Commands()
PANEL = "Running the store"

MoveNumber = Annotated[int, typer.Argument(metavar="MOVE", help="As `operator` numbers it.")]


@commands.command(rich_help_panel=PANEL)
def status(as_json: JsonFlag = False) -> None:
    """Show how the store stands, and what waits for you."""
    from apps.cli.shirts.operator_report import show_status, status_json
    from apps.operations.shirts.operator import situation
    from shopforge.home import Home
    from shopforge.settings import load_settings

    home = Home.locate()
    found = with_context(situation) if load_settings(home).merch.enabled else None
    if as_json:
        show_json(status_json(found) if found else {"enabled": False})
    elif found:
        show_status(found)
    else:
        show(f"The shirt store is off. Put `enabled = true` under [merch] in {home.settings_file}.")


@commands.command(rich_help_panel=PANEL)
def operator(
    last: Annotated[bool, typer.Option("--last", help="Only show its last review.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run the operator's daily review of the store now, and show what it proposes."""
    from apps.cli.shirts.operator_report import desk_json, show_desk
    from apps.operations.shirts import operator as merch_operator

    desk = in_store(merch_operator.desk if last else merch_operator.run_now)
    if as_json:
        show_json(desk_json(desk))
    else:
        show_desk(desk)


@commands.command(rich_help_panel=PANEL)
def agree(move: MoveNumber, as_json: JsonFlag = False) -> None:
    """Let the operator make a move that it asked for, or confirm one that it told you of."""
    _answer(move, as_json, agrees=True)


@commands.command(rich_help_panel=PANEL)
def overrule(move: MoveNumber, as_json: JsonFlag = False) -> None:
    """Refuse or undo one of the operator's moves. It must then earn that trust again."""
    _answer(move, as_json, agrees=False)


@commands.command(rich_help_panel=PANEL)
def autonomy(as_json: JsonFlag = False) -> None:
    """Show what the operator may do alone, and what it never may."""
    from apps.cli.shirts.operator_report import ladder_json, show_ladder
    from apps.operations.shirts.operator import desk

    ladder = in_store(desk).ladder
    if as_json:
        show_json(ladder_json(ladder))
    else:
        show_ladder(ladder)


@commands.command(rich_help_panel=PANEL)
def ask(
    question: Annotated[
        str, typer.Argument(metavar="QUESTION", help="Such as 'Should I run ads?'")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Ask Claude about the store. It reads your figures, and can change nothing."""
    from shopforge.home import Home
    from shopforge.messages.shirts.designs import Asked
    from shopforge.settings import load_settings
    from shopforge.shirts.expert import advice_without_a_store

    asked, settings = validated(Asked, text=question), load_settings(Home.locate())
    if settings.merch.enabled:
        from apps.operations.shirts.advice import ask_expert

        counsel = with_context(lambda context: ask_expert(context, asked))
    else:
        counsel = advice_without_a_store(asked.text, settings)
    if as_json:
        show_json(counsel)
    else:
        _show_counsel(counsel)


def _answer(number: int, as_json: bool, *, agrees: bool) -> None:
    from apps.cli.shirts.operator_report import decision_json
    from apps.operations.shirts.operator import answer

    move = in_store(lambda context: answer(context, number, agrees=agrees))
    said = f"{'Agreed' if agrees else 'Overruled'}: {move.proposal.title}."
    show_result(decision_json(move.proposal, move), [said], as_json)


def _show_counsel(counsel: "ExpertAdvice") -> None:
    for metrics in counsel.at_named_prices:
        show(f"{metrics}\n")
    if counsel.answer:
        show(counsel.answer)
        show(f"\nFrom the notes: {'; '.join(note.name for note in counsel.notes) or 'none'}.\n")
    else:
        found = "Here are the notes and the numbers." if counsel.notes else "No note is about that."
        show(f"Claude did not answer. {counsel.not_run} {found}\n")
        for note in counsel.notes:
            show(note.name, bold=True)
            show(f"{note.text}\n")
    show("Your numbers", bold=True)
    for line in counsel.other_numbers:
        show(f"  {line}")
