"""Rewrites the parts of the manual that are generated from the code.

python -m tools.manual
"""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import get_args

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

from apps.cli import main as cli
from apps.cli.help import usage_of
from shopforge.imaging.sizes import LADDERS
from shopforge.listing.size_names import printable_sizes
from shopforge.listing.template import PLACEHOLDERS
from shopforge.messages.pack.decisions import Approval, Decision, Edit, Rejection
from shopforge.messages.pins.pins import PinDecision

DOCS = Path(__file__).parent.parent / "docs"
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def commands() -> Iterator[str]:
    """Lists the commands under the headings of `--help`, and then each group of subcommands."""
    program = typer.main.get_group(cli.app)
    for panel in cli.PANELS:
        yield f"\n## {panel}\n"
        for name, command in program.commands.items():
            if isinstance(command, TyperCommand) and command.rich_help_panel == panel:
                yield _entry(name, command)
    for group_name, group in program.commands.items():
        if isinstance(group, TyperGroup):
            yield f"\n## The `{group_name}` commands\n"
            for name, command in group.commands.items():
                assert isinstance(command, TyperCommand)
                yield _entry(f"{group_name} {name}", command)


def placeholders() -> Iterator[str]:
    rows = ((f"`{name}`", meaning) for name, meaning in PLACEHOLDERS.items())
    return _table(("Placeholder", "Holds"), rows)


def sizes() -> Iterator[str]:
    rows = (
        (ratio, f"`{ratio.file_stem}.jpg`", printable_sizes(ladder[-1]))
        for ratio, ladder in LADDERS.items()
    )
    return _table(("Ratio", "File", "Sizes"), rows)


def signals() -> Iterator[str]:
    taken = {"pack-ID": (Approval, Edit, Rejection), "pins-ID": get_args(PinDecision)}
    rows = (
        (
            f"`{workflow}`",
            f"`{decision.signal}`",
            _code_list(sorted(decision.model_fields.keys() - Decision.model_fields.keys())),
        )
        for workflow, decisions in taken.items()
        for decision in decisions
    )
    return _table(("Workflow", "Signal", "Optional fields"), rows)


PARTS: dict[str, Callable[[], Iterable[str]]] = {
    part.__name__: part for part in (commands, placeholders, sizes, signals)
}


def regenerated(page: str) -> str:
    """Returns a page's text with each of its generated parts up to date."""

    def part(found: re.Match[str]) -> str:
        text = "\n".join(PARTS[found[2]]()).strip()
        return f"{found[1]}{text}\n{found[3]}"

    return _GENERATED.sub(part, page)


def _entry(name: str, command: TyperCommand) -> str:
    arguments = [each for each in command.params if isinstance(each, TyperArgument)]
    usage = " ".join([name, *map(usage_of, arguments)])
    names = (name for each in command.params for name in (*each.opts, *each.secondary_opts))
    options = _code_list(name for name in names if name.startswith("--") and name != "--json")
    summary = " ".join((command.help or "").split())
    return f"- **`{usage}`** {summary}" + (f" Options: {options}." if options else "")


def _code_list(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    yield f"| {' | '.join(heads)} |"
    yield "|---" * len(heads) + "|"
    yield from (f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    for path in DOCS.rglob("*.md"):
        path.write_text(regenerated(path.read_text(encoding="utf-8")), encoding="utf-8")
