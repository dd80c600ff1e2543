import re

import typer
from typer.testing import CliRunner

from apps.cli.main import app

JARGON = re.compile(r"(?i)Temporal|(?<!--)revision|\bgates?\b|axiom|<(bool|str|int|list)|\[\[")


def help_of(*words):
    result = CliRunner().invoke(app, [*words, "--help"], prog_name="shopforge")
    assert result.exit_code == 0, words
    return result.output


def test_help_has_no_jargon_outside_the_debugging_commands():
    commands = [[]]
    for name, command in typer.main.get_group(app).commands.items():
        if command.rich_help_panel != "Debugging":
            commands += [[name], *([name, each] for each in getattr(command, "commands", ()))]
    assert [words for words in commands if JARGON.search(help_of(*words))] == []


def test_help_shows_how_arguments_are_typed_and_keeps_its_headings():
    assert help_of("status").startswith("Usage: shopforge status [ID] [OPTIONS]\n")
    assert help_of("find").startswith("Usage: shopforge find WORD… [OPTIONS]\n")
    assert "\nWhen Gemini makes the art:\n" in help_of("start")
    assert "\nYour data:\n  backup " in help_of()
