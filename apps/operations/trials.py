"""Trials of prompt rules."""

from apps.operations.shop import Shop
from services.trials import halves_of, trial_of
from shopforge.errors import UnusableInputError
from shopforge.messages.memory import RuleState
from shopforge.messages.trials import Treated, Trial


async def list_trials(shop: Shop) -> list[Trial]:
    """By rule, with those that await their first pack, and without any that was called off."""
    async with shop.database.snapshot() as reading:
        tried = {trial.rule_id: trial for trial in await reading.trials.all()}
        rules = await reading.rules.all()
    decided = {rule_id for rule_id, trial in tried.items() if trial.decided_at}
    return [
        tried.get(rule.id) or trial_of(rule, ())
        for rule in rules
        if rule.id in decided or rule.state is RuleState.ON_TRIAL
    ]


async def reveal(shop: Shop, pack_id: str) -> list[Treated]:
    async with shop.database.snapshot() as reading:
        pack = await reading.packs.get(pack_id)
        deal = await reading.trials.deal_of(pack.id)
        takes = await reading.takes.all(pack.id)
    if deal is None:
        return []
    # Not before it is counted: until then a retry or a correction can change what is kept.
    if deal.rules and not deal.is_settled and (takes or pack.state.is_live):
        raise UnusableInputError(
            f"Which images of pack {pack.id} have a rule stays hidden until the pack has ended."
        )
    return halves_of(deal, takes)
