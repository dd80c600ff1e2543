"""Reads and changes what the shop has learned, and how far each kind of review is trusted."""

import math
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

from pydantic import Field

from apps.operations.context import AppContext
from apps.operations.forms import FormMessage
from apps.operations.one_off import new_run_id, run_once
from services.learning import autonomy, memory
from services.learning.recall import recall
from services.learning.skill_edits import rescreened
from shopforge.errors import UnusableInputError
from shopforge.learning.topics import terms_of, words_of
from shopforge.listing.wording import quoted
from shopforge.messages.base import Message
from shopforge.messages.learning.consolidation import Consolidation, LearningInput
from shopforge.messages.learning.episodes import EpisodeFilter, ProductLine, Scope, StoredEpisode
from shopforge.messages.learning.memory import (
    Lesson,
    Recalled,
    Rule,
    Template,
    TemplateState,
    Topic,
)
from shopforge.messages.learning.report import AutonomyStatus
from shopforge.messages.learning.skill_edits import SkillEdit
from shopforge.messages.learning.trials import Trial
from shopforge.messages.text import Line
from shopforge.settings import load_settings
from workflows.names import LEARNING_WORKFLOW

EPISODES_SHOWN = 20
ALWAYS = "Always"
Name = Annotated[Line, Field(max_length=200)]


class About(Topic):
    """A topic as the owner types it."""

    style: Name = ""
    theme: Name = ""


class Axiom(About, FormMessage):
    scope: Scope
    insight: Line
    condition: Line = ""
    # For the scope prompting. Left out, they are the insight.
    words: Line = ""


class Said(FormMessage):
    """A search, or a reason."""

    text: Line = ""


class EpisodeSearch(EpisodeFilter, FormMessage):
    page: Annotated[int, Field(ge=1)] = 1


class EpisodePage(Message):
    episodes: tuple[StoredEpisode, ...]
    number: int
    last: int


class MemoryOverview(Message):
    episodes: int
    episodes_waiting: int
    episodes_archived: int
    # The most believed first.
    rules: tuple[Rule, ...]
    templates: tuple[Template, ...]
    last_consolidated_at: datetime | None
    last_consolidation: Consolidation | None


class Holdings(Message):
    rules: tuple[Rule, ...]
    templates: tuple[Template, ...]
    episodes: tuple[StoredEpisode, ...]


class Explanation(Message):
    rule: Rule
    supporting: tuple[StoredEpisode, ...]
    contradicting: tuple[StoredEpisode, ...]
    # Packs and drops, newest first. Being recalled is no evidence.
    recalled_by: tuple[str, ...]
    trial: Trial | None
    skill_edit: SkillEdit | None


async def overview(
    context: AppContext,
    scope: Scope | None = None,
    product: ProductLine | None = None,
    *,
    retired: bool = False,
) -> MemoryOverview:
    async with context.database.snapshot() as reading:
        episodes, waiting, archived = await reading.episodes.count()
        rules, templates = await reading.rules.all(product), await reading.templates.all()
        consolidated_at, consolidation = await reading.consolidations.latest() or (None, None)
    return MemoryOverview(
        episodes=episodes,
        episodes_waiting=waiting,
        episodes_archived=archived,
        rules=_ranked(
            r for r in rules if scope in (None, r.scope) and (retired or r.state.is_live)
        ),
        templates=tuple(
            template
            for template in templates
            if product in (None, template.product)
            and (retired or template.state is not TemplateState.RETIRED)
        ),
        last_consolidated_at=consolidated_at,
        last_consolidation=consolidation,
    )


async def find_episodes(context: AppContext, wanted: EpisodeSearch, per_page: int) -> EpisodePage:
    async with context.database.snapshot() as reading:
        if wanted.pack:
            await reading.packs.require_known(wanted.pack)
        last = max(1, math.ceil(await reading.episodes.count_matching(wanted) / per_page))
        number = min(wanted.page, last)
        found = await reading.episodes.search(wanted, limit=per_page, skip=(number - 1) * per_page)
    return EpisodePage(episodes=tuple(found), number=number, last=last)


async def search(context: AppContext, query: Said, limit: int = EPISODES_SHOWN) -> Holdings:
    """Finds the rules, templates and episodes that hold every word, even if retired or archived."""
    if not (wanted := words_of(query.text)):
        raise UnusableInputError("Give a word to search for.")

    def matches(*texts: str) -> bool:
        held = " ".join(words_of(" ".join(texts)))
        return all(word in held for word in wanted)

    async with context.database.snapshot() as reading:
        rules, templates = await reading.rules.all(), await reading.templates.all()
        episodes = await reading.episodes.search(EpisodeFilter(words=query.text), limit=limit)
    return Holdings(
        rules=_ranked(
            r for r in rules if matches(r.scope, r.style, r.theme, r.condition, r.insight, r.words)
        ),
        templates=tuple(
            t for t in templates if matches(t.name, t.style, t.theme, t.prompt_pattern, *t.prompts)
        ),
        episodes=tuple(episodes),
    )


async def explain(context: AppContext, rule_id: int) -> Explanation:
    async with context.database.snapshot() as reading:
        rule, edit = await reading.rules.get(rule_id), await reading.skill_edits.of_rule(rule_id)
        return Explanation(
            rule=rule,
            supporting=tuple(await reading.episodes.linked_to(rule_id, supports=True)),
            contradicting=tuple(await reading.episodes.linked_to(rule_id, supports=False)),
            recalled_by=tuple(await reading.recalls.of_rule(rule_id)),
            trial=await reading.trials.find(rule_id),
            skill_edit=rescreened(edit) if edit else None,
        )


async def would_recall(context: AppContext, about: About) -> Recalled:
    settings = load_settings(context.home)
    async with context.database.snapshot() as reading:
        return await recall(reading, about, settings.memory, denylists=settings.denylists)


async def add_rule(context: AppContext, axiom: Axiom) -> Rule:
    if vague := [text for text in (axiom.style, axiom.theme) if text and not terms_of(text)]:
        raise UnusableInputError(
            f"{quoted(vague[0])} has no word that tells one pack from another. Leave it out."
        )
    words = axiom.words or (axiom.insight if axiom.scope is Scope.PROMPTING else "")
    lesson = Lesson(**dict(axiom) | {"condition": axiom.condition or ALWAYS, "words": words})
    return await memory.add_rule(context.database, lesson, load_settings(context.home).denylists)


async def retire_rule(context: AppContext, rule_id: int, reason: Said) -> Rule:
    return await memory.retire_rule(context.database, rule_id, reason.text)


async def read_template(context: AppContext, template_id: int) -> Template:
    async with context.database.snapshot() as reading:
        return await reading.templates.get(template_id)


async def trust_template(context: AppContext, template_id: int) -> Template:
    return await memory.trust_template(context.database, template_id)


async def retire_template(context: AppContext, template_id: int, reason: Said) -> Template:
    return await memory.retire_template(context.database, template_id, reason.text)


async def export(context: AppContext) -> dict[str, object]:
    """Exports rules, templates and episodes as plain JSON, with each rule's evidence."""
    async with context.database.snapshot() as reading:
        holdings = Holdings(
            rules=tuple(await reading.rules.all()),
            templates=tuple(await reading.templates.all()),
            episodes=tuple(await reading.episodes.search()),
        )
        return {**holdings.model_dump(mode="json"), "evidence": await reading.rules.links()}


async def consolidate_now(context: AppContext) -> Consolidation:
    # A mistake in shop.toml is better told here than as a failed run.
    load_settings(context.home)
    await memory.allow_more_tries(context.database)
    input = LearningInput(is_asked_for=True)
    return await run_once(
        context, LEARNING_WORKFLOW, new_run_id("learning-now"), Consolidation, input
    )


def _ranked(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    return tuple(sorted(rules, key=lambda r: (not r.state.is_live, -r.confidence, r.id)))


async def autonomy_of(context: AppContext) -> AutonomyStatus:
    async with context.database.snapshot() as reading:
        return await autonomy.autonomy_status(reading)
