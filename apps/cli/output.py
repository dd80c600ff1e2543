"""How every command speaks: results on standard output, progress on standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.invocation import command_name

if TYPE_CHECKING:
    from shopforge.messages.gates import GateAnswer
    from shopforge.messages.pack.runs import Progress

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]

VERDICT_COLOURS = {"pass": "green", "flag": "yellow", "block": "red", "not_run": "bright_black"}
# A file's name could otherwise move the cursor or recolour the terminal.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def show(text: str = "", *, colour: str | None = None, bold: bool = False) -> None:
    """Prints a result. Lines are never wrapped, so paths and commands can be copied."""
    typer.secho(_printable(text), fg=colour, bold=bold or None)


def say(text: str) -> None:
    """Prints progress or an error, apart from the result."""
    print(_printable(text), file=sys.stderr, flush=True)


def show_json(value: object) -> None:
    """The value may be a message, or hold some."""
    # Only for a person to read: indenting makes the encoder several times slower.
    indent = 2 if sys.stdout.isatty() else None
    print(json.dumps(value, indent=indent, default=lambda each: each.model_dump(mode="json")))


def show_result(value: object, lines: Iterable[str], as_json: bool) -> None:
    if as_json:
        show_json(value)
    else:
        show("\n".join(lines).rstrip("\n"))


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def describe_progress(progress: "Progress") -> str:
    if not progress.waiting_for:
        return progress.step
    until = datetime.fromtimestamp(progress.until).astimezone()
    return f"{progress.step}: waiting until {until:%a %H:%M} for {progress.waiting_for}"


def gate_json(answer: "GateAnswer") -> dict[str, str]:
    return {
        "name": answer.name,
        "subject": answer.subject,
        "verdict": answer.verdict,
        "detail": answer.detail,
    }


def verdict_in_words(verdict: str) -> str:
    return verdict.replace("_", " ")


def show_gate(answer: "GateAnswer") -> None:
    verdict = typer.style(
        f"{verdict_in_words(answer.verdict):<7}", fg=VERDICT_COLOURS[answer.verdict]
    )
    finding = f"{answer.name.label_and_code}, {answer.subject}: {answer.detail}"
    typer.echo(f"  {verdict} {_printable(finding)}")


def report_gates(answers: Sequence["GateAnswer"], as_json: bool) -> None:
    """Prints the answers and exits with 1 if one of them blocks."""
    if as_json:
        show_json([gate_json(answer) for answer in answers])
    else:
        for answer in answers:
            show_gate(answer)
    if any(answer.verdict == "block" for answer in answers):
        raise typer.Exit(1)


def _printable(text: str) -> str:
    # Stored messages say `shopforge`, which someone who runs ./forge does not have.
    return _UNPRINTABLE.sub("?", text).replace("`shopforge ", f"`{command_name()} ")
