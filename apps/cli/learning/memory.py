"""`shopforge memory`: episodes, rules and templates."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from apps.cli.help import Commands
from apps.cli.learning.spot_check import spot_check
from apps.cli.learning.trials import trials
from apps.cli.output import JsonFlag, say, show, show_json, show_result
from apps.cli.shared import validated, with_context
from shopforge.errors import UnusableInputError

memory = Commands("What the shop has learned.")

# Spelt out, since importing the messages would slow every `--help`.
ScopeName = Literal[
    "planning",
    "prompting",
    "compositor",
    "copy",
    "compliance",
    "pricing",
    "seasonal",
    "marketing",
    "operations",
    "consolidation",
]
ProductName = Literal["wall_art", "shirts"]
SCOPES_HELP = (
    "planning, prompting (image prompts), compositor (photos), copy (listing text), compliance "
    "(policies and rights), pricing, seasonal, marketing, operations (running the shop) and "
    "consolidation (learning)"
)
RuleId = Annotated[int, typer.Argument(metavar="RULE", help="Its number in `memory list`.")]
ProductOption = Annotated[ProductName | None, typer.Option(help="Prints, or the shirt store.")]
Limit = Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="How many episodes.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the record.")]


@memory.command("list")
def list_memory(
    scope: Annotated[
        ScopeName | None,
        typer.Option(metavar="PART", help=f"Only the rules about one of {SCOPES_HELP}."),
    ] = None,
    product: ProductOption = None,
    retired: Annotated[bool, typer.Option("--all", help="Include retired ones.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the rules, best supported first, and the prompt templates."""
    from apps.cli.learning.memory_report import of_overview
    from apps.operations.learning.memory import overview
    from shopforge.messages.learning.episodes import ProductLine, Scope

    only = Scope(scope) if scope else None, ProductLine(product) if product else None
    found = with_context(lambda context: overview(context, *only, retired=retired))
    show_result(found, of_overview(found), as_json)


@memory.command()
def episodes(
    pack: Annotated[str | None, typer.Option(metavar="ID", help="Only this pack's.")] = None,
    only: Annotated[
        Literal["lessons", "words"] | None,
        typer.Option(help="Only events that it learns from, or that hold your own words."),
    ] = None,
    limit: Limit = 20,
    as_json: JsonFlag = False,
) -> None:
    """List what has happened, newest first."""
    from apps.cli.learning.memory_report import of_episode
    from apps.operations.learning.memory import EpisodeSearch, find_episodes

    wanted = validated(EpisodeSearch, pack=pack, only=only)
    found = with_context(lambda context: find_episodes(context, wanted, limit)).episodes
    if as_json:
        show_json(found)
    else:
        show("\n".join(map(of_episode, found)) or "Nothing has happened yet.")


@memory.command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="WORD", help="Words that must all occur.")],
    limit: Limit = 20,
    as_json: JsonFlag = False,
) -> None:
    """Search rules, templates and episodes, including retired and archived ones."""
    from apps.cli.learning.memory_report import of_search
    from apps.operations.learning import memory as operations

    query = validated(operations.Said, text=" ".join(words))
    found = with_context(lambda context: operations.search(context, query, limit))
    show_result(found, of_search(found), as_json)


@memory.command()
def explain(rule_id: RuleId, as_json: JsonFlag = False) -> None:
    """Show a rule with its evidence, its trial and the packs that recalled it."""
    from apps.cli.learning.memory_report import of_explanation
    from apps.operations.learning import memory as operations

    explained = with_context(lambda context: operations.explain(context, rule_id))
    show_result(explained, of_explanation(explained), as_json)


@memory.command()
def recall(
    theme: Annotated[str, typer.Argument(help="As you would give it to `start`.")],
    style: Annotated[str, typer.Option(metavar="TEXT", help="Such as watercolour.")] = "",
    product: ProductOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what a new pack on this theme would be told."""
    from apps.cli.learning.memory_report import of_recalled
    from apps.operations.learning.memory import About, would_recall

    about = validated(About, theme=theme, style=style, product=product)
    recalled = with_context(lambda context: would_recall(context, about))
    show_result(recalled, of_recalled(recalled), as_json)


@memory.command()
def add(
    insight: Annotated[str, typer.Argument(help="What to do, in a sentence.")],
    scope: Annotated[
        ScopeName, typer.Option(metavar="PART", help=f"What it is about: one of {SCOPES_HELP}.")
    ],
    when: Annotated[str, typer.Option(metavar="TEXT", help="When it applies.")] = "",
    words: Annotated[
        str,
        typer.Option(metavar="TEXT", help="For a prompt rule: the words to add to each prompt."),
    ] = "",
    style: Annotated[str, typer.Option(metavar="TEXT", help="Only for this style.")] = "",
    theme: Annotated[str, typer.Option(metavar="TEXT", help="Only for this theme.")] = "",
    product: ProductOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Add a rule of your own. Later packs count for or against it."""
    from apps.cli.learning.memory_report import of_rule
    from apps.operations.learning.memory import Axiom, add_rule

    about = {"style": style, "theme": theme, "product": product}
    axiom = validated(Axiom, scope=scope, insight=insight, condition=when, words=words, **about)
    rule = with_context(lambda context: add_rule(context, axiom))
    show_result(rule, of_rule(rule), as_json)


@memory.command()
def retire(rule_id: RuleId, reason: Reason = "", as_json: JsonFlag = False) -> None:
    """Stop using a rule in new packs. Its evidence is kept."""
    from apps.cli.learning.memory_report import of_rule
    from apps.operations.learning.memory import Said, retire_rule

    said = validated(Said, text=reason)
    rule = with_context(lambda context: retire_rule(context, rule_id, said))
    show_result(rule, of_rule(rule), as_json)


@memory.command()
def template(
    template_id: Annotated[
        int, typer.Argument(metavar="TEMPLATE", help="Its number in `memory list`.")
    ],
    trust: Annotated[bool, typer.Option("--trust", help="Let new packs use it.")] = False,
    retire: Annotated[bool, typer.Option("--retire", help="Stop new packs from using it.")] = False,
    reason: Reason = "",
    as_json: JsonFlag = False,
) -> None:
    """Review a template: read it, then trust it or retire it."""
    from apps.cli.learning.memory_report import of_template
    from apps.operations.learning.memory import Said, read_template, retire_template, trust_template

    if trust and retire:
        raise UnusableInputError("Give --trust or --retire, not both.")
    if reason and not retire:
        raise UnusableInputError("--reason goes with --retire.")
    said = validated(Said, text=reason)
    if retire:
        found = with_context(lambda context: retire_template(context, template_id, said))
    else:
        found = with_context(lambda s: (trust_template if trust else read_template)(s, template_id))
    show_result(found, of_template(found), as_json)


@memory.command()
def consolidate(as_json: JsonFlag = False) -> None:
    """Learn rules from recent episodes now, without waiting for the schedule."""
    from apps.cli.learning.memory_report import of_consolidation
    from apps.operations.learning.memory import consolidate_now

    say("Reading the new episodes…")
    report = with_context(consolidate_now)
    show_result(report, of_consolidation(report), as_json)
    if report.failures:
        raise typer.Exit(1)


@memory.command()
def export(
    file: Annotated[
        Path | None, typer.Argument(help="A new file. Without one, it is printed.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write every episode, rule, link and template as JSON."""
    from apps.operations.learning import memory as operations

    everything = with_context(operations.export)
    if file is None:
        show_json(everything)
        return
    try:
        with file.open("x", encoding="utf-8") as out:
            json.dump(everything, out, indent=2, ensure_ascii=False)
    except OSError as error:
        raise UnusableInputError(
            f"Cannot write {file}: {error.strerror}. Name a new file in a folder that exists."
        ) from error
    if as_json:
        show_json({"file": str(file)})
    else:
        show(f"Wrote {file}.")


memory.command()(trials)
memory.command()(spot_check)
