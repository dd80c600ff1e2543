"""The lines that `shopforge memory` prints."""

from collections.abc import Iterator, Sequence

from apps.cli.invocation import command_name
from apps.cli.output import local_time
from apps.operations.labels import RULE_ORIGINS, SCOPES
from apps.operations.learning.memory import ALWAYS, Explanation, Holdings, MemoryOverview
from shopforge.listing.wording import counted, series
from shopforge.messages.learning.consolidation import Consolidation, ConsolidationState
from shopforge.messages.learning.episodes import ProductLine, StoredEpisode
from shopforge.messages.learning.memory import (
    Readiness,
    Recalled,
    Rule,
    Template,
    TemplateState,
    Topic,
)

EVIDENCE_SHOWN = 15
_READINESS = {
    Readiness.TEMPLATE_READY: "A template fits this theme.",
    Readiness.RULES_AVAILABLE: "The shop has learned rules that fit this theme.",
    Readiness.EPISODES_ONLY: "The shop has episodes on this theme, but no rule with evidence.",
    Readiness.NO_DATA: "The shop has learned nothing about this theme yet.",
}


def of_overview(overview: MemoryOverview) -> Iterator[str]:
    yield from _rules(overview.rules)
    yield from _section("Templates", [of_template_briefly(each) for each in overview.templates])
    yield (
        f"{counted(overview.episodes, 'episode')}: {overview.episodes_waiting} not yet read, "
        f"{overview.episodes_archived} archived."
    )
    if overview.last_consolidation and overview.last_consolidated_at:
        yield f"Last read {local_time(overview.last_consolidated_at)}."
        yield from (f"Failed: {cause}" for cause in overview.last_consolidation.failures)


def of_search(found: Holdings) -> Iterator[str]:
    yield from _rules(found.rules)
    yield from _section("Templates", [of_template_briefly(each) for each in found.templates])
    yield from _section("Episodes, newest first", [of_episode(each) for each in found.episodes])
    if not (found.rules or found.templates or found.episodes):
        yield "Nothing in memory holds all of those words."


def of_rule(rule: Rule) -> Iterator[str]:
    evidence = f"{rule.supporting} for, {rule.contradicting} against"
    facts = [
        SCOPES[rule.scope],
        *_reach(rule),
        RULE_ORIGINS[rule.origin],
        rule.state.replace("_", " "),
    ]
    yield f"{rule.id:>4}  {rule.confidence:.2f} ({evidence})  {', '.join(facts)}"
    if rule.insight != rule.words or rule.condition != ALWAYS:
        yield f"      {rule.condition.rstrip('.:')}: {rule.insight}"
    if rule.words:
        yield f"      Added to prompts: {rule.words}"
    if rule.reason:
        yield f"      {rule.reason}"


def of_explanation(explained: Explanation) -> Iterator[str]:
    rule = explained.rule
    yield from of_rule(rule)
    yield ""
    numerator = f"({rule.supporting} + 1)" if rule.origin.is_axiom else rule.supporting
    denominator = f"({rule.supporting} + {rule.contradicting} + 2)"
    yield f"Confidence: {numerator} / {denominator} = {rule.confidence:.2f}"
    if explained.trial:
        yield f"Trial: {explained.trial.summary}"
    if edit := explained.skill_edit:
        yield f"Skill edit {edit.id}, to {edit.skill}: {edit.state.replace('_', ' ')}"
    yield f"Since: {rule.created_at.astimezone():%Y-%m-%d}"
    yield f"Used by: {series(explained.recalled_by, 5) or 'nothing yet'}"
    for heading, episodes in (("For", explained.supporting), ("Against", explained.contradicting)):
        if episodes:
            yield from ("", heading, *map(of_episode, episodes[:EVIDENCE_SHOWN]))
        if (more := len(episodes) - EVIDENCE_SHOWN) > 0:
            yield f"  and {more} more, which --json lists."


def of_episode(episode: StoredEpisode) -> str:
    said = episode.summary or f"{episode.type}: {episode.category}"
    marks = ["archived"] * bool(episode.archived_at) + ["not evidence"] * (not episode.is_evidence)
    marks += ["superseded"] * episode.is_superseded
    where = ", ".join([episode.pack_id or episode.type, *marks])
    return f"  {episode.created_at.astimezone():%Y-%m-%d}  {said} ({where})"


def of_template_briefly(template: Template) -> str:
    scores = f"expects {template.expected_score:.2f}"
    if template.mean_score is not None:
        scores += f", has scored {template.mean_score:.2f}"
    state = "waits for your review" if template.state is TemplateState.PROPOSED else template.state
    facts = ", ".join([*_reach(template), scores, counted(template.uses, "use"), state])
    return f"{template.id:>4}  {template.name}: {facts}"


def of_template(template: Template) -> Iterator[str]:
    yield of_template_briefly(template)
    used = template.last_used_at
    facts = {
        "State": template.reason,
        "From packs": ", ".join(template.packs),
        "Last used": f"{used.astimezone():%Y-%m-%d}" if used else "",
        "Prompt": template.prompt_pattern,
        **{f"Example {n}": prompt for n, prompt in enumerate(template.prompts, start=1)},
        "Parameters": ", ".join(f"{k} {v}" for k, v in template.parameters.items() if v),
        "Title": template.title_pattern,
        "Tags": ", ".join(template.tags),
    }
    yield from (f"      {name}: {value}" for name, value in facts.items() if value)
    if template.state is TemplateState.PROPOSED:
        command = f"{command_name()} memory template {template.id}"
        yield "\nPacks that use a trusted template are checked more lightly."
        yield f"Next: {command} --trust, or {command} --retire"


def of_recalled(recalled: Recalled) -> Iterator[str]:
    templates = [of_template_briefly(recalled.template)] if recalled.template else []
    yield from _section("Template", templates)
    yield from _rules(recalled.rules)
    yield from _section("Episodes", [f"  {each.summary}" for each in recalled.episodes])
    yield from _section("Subjects already made", [f"  {each}" for each in recalled.subjects_made])
    yield _READINESS[recalled.readiness]


def of_consolidation(report: Consolidation) -> Iterator[str]:
    if report.state is ConsolidationState.DONE:
        yield (
            f"Read {counted(report.episodes, 'episode')} in {counted(report.clusters, 'group')}, "
            f"and made {counted(report.links, 'link')} to rules."
        )
    elif report.state is not ConsolidationState.FAILED:
        yield f"{report.state.replace('_', ' ').capitalize()}. {report.detail}"
    for name, ids, command in (
        ("New rules", report.new_rules, "memory explain"),
        ("Merged into others", report.merged_rules, "memory explain"),
        ("New templates to review", report.new_templates, "memory template"),
        ("New edits to skills", report.new_edits, "skills diff"),
    ):
        if ids:
            yield f"{name}: {series(map(str, ids))}. See `shopforge {command} {ids[0]}`."
    yield from (f"Failed: {cause}" for cause in report.failures)
    if report.failures:
        yield "Episodes that were not read wait for the next run."


def _reach(topic: Topic) -> list[str]:
    product = [] if topic.product is ProductLine.WALL_ART else [str(topic.product)]
    named = {"style": topic.style, "theme": topic.theme}
    return product + [f'{kind} "{text}"' for kind, text in named.items() if text]


def _rules(rules: Sequence[Rule]) -> Iterator[str]:
    return _section("Rules, by confidence", [line for rule in rules for line in of_rule(rule)])


def _section(heading: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield from (heading, *lines, "")
