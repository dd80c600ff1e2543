"""Works the report's figures out from the shop's records, and has models put them into words."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from db.database import Transaction
from services import autonomy, figures
from services.agents import Agents, standing_payer
from services.skill_edits import current_edits
from services.steps import Steps
from shopforge.agents.reflecting import Reflection, brief_owner, reflect
from shopforge.learning import beliefs, progress
from shopforge.learning.changes import changes_between
from shopforge.messages.base import Receipt
from shopforge.messages.pack import ArtSource, PackState
from shopforge.messages.report import BarePack, Bookmark, Figures, Narrative, Part, Shown, Todo
from shopforge.messages.settings import Settings

ACCOUNT = "shop report"


async def figures_of(reading: Transaction, waiting: Sequence[Todo]) -> tuple[Figures, Bookmark]:
    """With the bookmark of the same moment, so that no change falls between two reports."""
    now, rules = await reading.reports.now(), await reading.rules.all()
    packs, costs = await reading.reports.packs(), await reading.ledger.settled_by_account()
    shown, sales = await reading.reports.shown_by_pack(), await figures.counts_of(reading)
    generated = [pack for pack in packs if pack.source is ArtSource.GEMINI]
    curated = await _curated(reading, generated, shown, costs)
    # In a thread, because the dashboard's other pages share this loop.
    points = await asyncio.to_thread(lambda: [progress.point_of(each) for each in curated])
    standing = await autonomy.standing(reading)
    edits = await current_edits(reading)
    bookmark = Bookmark(
        at=now,
        states={
            "pack": {pack.id: pack.state for pack in packs},
            "rule": {str(rule.id): rule.state for rule in rules},
            "template": {str(each.id): each.state for each in await reading.templates.all()},
            "experiment": {str(each.id): each.state for each in await reading.experiments.all()},
            "skill edit": {str(edit.id): edit.state for edit in edits},
            "review": {kind.capability: kind.level for kind in standing.kinds},
        },
        automatic={kind.capability: kind.automatic for kind in standing.kinds},
        units=sales.units,
        spent_usd=float(sum(usd for account, usd in costs.items() if account != ACCOUNT)),
    )
    last = await reading.reports.bookmark()
    opinions = {pack_id: each.opinions for pack_id, each in shown.items()}
    return Figures(
        waiting=tuple(waiting),
        since=last.at if last else None,
        changes=tuple(changes_between(last, bookmark)) if last else (),
        improvement=progress.improvement_of(points),
        cost=progress.cost_of(points, generated, costs),
        confidence=beliefs.confidence_by_scope(rules),
        stale_rules=beliefs.stale_among(rules, now),
        autonomy=standing,
        judge=await asyncio.to_thread(progress.agreement_of, curated),
        personas=progress.personas_against(opinions, sales.packs),
    ), bookmark


def has_anything_to_tell(found: Figures) -> bool:
    return any(isinstance(part, Part) and not part.awaits for _, part in found)


async def _curated(
    reading: Transaction,
    packs: Sequence[BarePack],
    shown: Mapping[str, Shown],
    costs: Mapping[str, Decimal],
) -> list[progress.Curated]:
    takes = await reading.reports.takes_by_pack()
    approved = (p for p in packs if p.is_art_approved and p.state is not PackState.REJECTED)
    return [
        progress.Curated(pack, takes[pack.id], kept, costs.get(pack.id, Decimal(0)))
        for pack in approved
        if pack.id in shown and (kept := shown[pack.id].kept)
    ]


class NarrativeService:
    def __init__(self, steps: Steps, agents: Agents, settings: Callable[[], Settings]) -> None:
        self._steps = steps
        self._agents = agents
        self._settings = settings

    async def write_narrative(self, receipt: Receipt) -> Narrative:
        found = await self._steps.result(Figures, receipt)
        payer = standing_payer(ACCOUNT, self._settings())
        reflection = await self._agents.ask(payer, reflect(found))
        reflection = reflection or Reflection(observations=(), actions=())
        brief = await self._agents.ask(payer, brief_owner(found, reflection))
        if not (brief or reflection.observations or reflection.actions):
            return Narrative(awaits="a usable reply from the model")
        return Narrative(briefing=brief.briefing if brief else "", **dict(reflection))
