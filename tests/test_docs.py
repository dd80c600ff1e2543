"""The manual's links lead somewhere, and the commands that it shows exist."""

import re
from pathlib import Path

import pytest
import typer

from apps.cli.main import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
# `test` is the launcher's own.
PROGRAM = re.compile(r"(?:^|\s)(?:shopforge|\./forge) +(?!test\b)([a-z].*)")
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
CLI = typer.main.get_command(app)
GROUPS = {"": CLI} | {
    name: each for name, each in CLI.commands.items() if hasattr(each, "commands")
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose_of(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands_shown(page):
    """Each as the lines that it could stand for: prose leaves out the program, or a group too."""
    blocks = "\n".join(FENCED.findall(page.read_text(encoding="utf-8")))
    spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose_of(page))]
    for line in [*blocks.replace("\\\n", " ").splitlines(), *spans]:
        if found := PROGRAM.search(line):
            yield [found[1].partition(" #")[0]]
    for span in spans:
        first = span.partition(" ")[0]
        if lines := [f"{name} {span}" for name, group in GROUPS.items() if first in group.commands]:
            yield lines


def exists(line):
    command, words = CLI, line.split()
    while hasattr(command, "commands") and words and re.fullmatch("[a-z][a-z-]*", words[0]):
        if (command := command.commands.get(words.pop(0))) is None:
            return False
    known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    return set(OPTION.findall(line)) <= {*known, "--help"}


@each_page
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


@each_page
def test_every_command_and_option_exists(page):
    assert [lines for lines in commands_shown(page) if not any(map(exists, lines))] == []


def test_the_readme_lists_every_page():
    readme = prose_of(PAGES[0])
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_a_wrong_command_or_option_is_noticed():
    assert exists("memory list --all")
    assert not exists("memory forget 3")
    assert not exists("approve ID --publish")
