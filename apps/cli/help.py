"""Lays out `--help` as plain text under headings.

Typer's own layout names Python's types, so that `--json <bool>` looks as if it took a value.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

if TYPE_CHECKING:
    from typer._click import Context, HelpFormatter

Function = TypeVar("Function", bound=Callable[..., Any])


class Commands(typer.Typer):
    """A group of commands whose help has this layout."""

    def __init__(self, help: str | None = None) -> None:
        super().__init__(
            help=help,
            cls=_Group,
            rich_markup_mode=None,
            no_args_is_help=True,
            add_completion=False,
            pretty_exceptions_enable=False,
        )

    def command(self, name: str | None = None, **settings: Any) -> Callable[[Function], Function]:
        return super().command(name, cls=_Command, **settings)


def usage_of(argument: TyperArgument) -> str:
    """An argument as a usage line shows it, such as `ID`, `[FILE]` or `WORD…`."""
    choices = "|".join(argument.type_descriptor.choices or ())
    name = (argument.metavar or choices or argument.name.upper()) + "…" * (argument.nargs != 1)
    return name if argument.required else f"[{name}]"


class _Command(TyperCommand):
    def collect_usage_pieces(self, ctx: "Context") -> list[str]:
        arguments = (each for each in self.params if isinstance(each, TyperArgument))
        return [*map(usage_of, arguments), "[OPTIONS]"]

    def format_options(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        rows = []
        for each in self.get_params(ctx):
            if isinstance(each, TyperArgument):
                rows.append(("Arguments", usage_of(each), each.help or ""))
            elif record := each.get_help_record(ctx):
                rows.append((getattr(each, "rich_help_panel", None) or "Options", *record))
        _write(formatter, rows)


class _Group(TyperGroup):
    def format_options(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        rows = (
            (getattr(each, "rich_help_panel", None) or "Commands", name, each.help or "")
            for name, each in self.commands.items()
        )
        _write(formatter, rows)
        formatter.write_paragraph()
        formatter.write_text("Add --help to a command to see its options.")


def _write(formatter: "HelpFormatter", rows: Iterable[tuple[str, str, str]]) -> None:
    sections = defaultdict(list)
    for heading, name, text in rows:
        sections[heading].append((name, text))
    for heading, entries in sections.items():
        with formatter.section(heading):
            formatter.write_dl(entries)
