"""Which rules a pack uses, as the owner is shown them."""

from collections.abc import Sequence

from db.database import Transaction
from services.trials import deal_in_force
from shopforge.learning.guidance import LISTING_SKILLS, PLANNING_SKILLS, rules_read_by
from shopforge.messages.pack import ArtSource, Pack
from shopforge.messages.plan import Use, UsedRule
from shopforge.messages.trials import MemoryUsed


async def memory_used(
    reading: Transaction, pack: Pack, skills: Sequence[str] = ()
) -> MemoryUsed | None:
    """By these skills, or else by the whole pack. None if it has had no use for memory."""
    if (recalled := await reading.recalls.find(pack.id)) is None:
        return None
    is_generated = pack.brief.source is ArtSource.GEMINI
    skills = skills or PLANNING_SKILLS * is_generated + LISTING_SKILLS
    deal = await deal_in_force(reading, pack)
    dealt = {rule.rule_id: rule for rule in (deal.rules if deal else ())}
    told = (
        UsedRule(rule_id=rule.id, text=rule.insight, use=Use.ADVICE)
        for rule in rules_read_by(recalled, *skills)
        if pack.brief.advised and rule.id not in dealt
    )
    return MemoryUsed(
        readiness=recalled.readiness,
        template=recalled.template.name if recalled.template else None,
        rules=(*dealt.values(), *told),
    )
