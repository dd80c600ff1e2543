"""Computes a rule's confidence, sums it up by scope, and finds the rules that have gone stale."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import fmean

from shopforge.messages.learning.episodes import ProductLine
from shopforge.messages.learning.memory import Rule, RuleOrigin, RuleState
from shopforge.messages.learning.report import Confidence, ScopeConfidence, Staleness, StaleRule

# Counts as if two episodes had been seen already, so that one episode cannot make a rule certain.
PRIOR_EPISODES = 2


def confidence(supporting: int, contradicting: int, *, is_axiom: bool = False) -> float:
    """The smoothed share of supporting episodes. An axiom starts at 0.5, other rules at 0."""
    return (supporting + is_axiom) / (supporting + contradicting + PRIOR_EPISODES)


STALE_AFTER = timedelta(days=60)


def confidence_by_scope(rules: Sequence[Rule]) -> Confidence:
    by_scope: dict[str, list[Rule]] = defaultdict(list)
    for rule in rules:
        if rule.state.is_live:
            by_scope[_scope_of(rule)].append(rule)
    scopes = tuple(_scope_confidence(scope, by_scope[scope]) for scope in sorted(by_scope))
    if any(scope.tested for scope in scopes):
        return Confidence(scopes=scopes)
    return Confidence(awaits="a pack that counts for or against a rule")


def stale_among(rules: Sequence[Rule], now: datetime) -> Staleness:
    """Lists the stale rules. Shipped rules with no evidence in this shop are left out."""
    own = [
        r
        for r in rules
        if r.state.is_live and (r.origin is not RuleOrigin.SHIPPED or _is_tested(r))
    ]
    if not own:
        return Staleness(awaits="a rule that was learned, added or tested in this shop")
    stale = (
        StaleRule(id=r.id, scope=_scope_of(r), insight=r.insight, confidence=r.confidence, why=why)
        for r in sorted(own, key=lambda rule: rule.confidence)
        if (why := _staleness(r, now))
    )
    return Staleness(rules=tuple(stale))


def _staleness(rule: Rule, now: datetime) -> str | None:
    if rule.contradicting > rule.supporting:
        return f"The evidence is against it, {rule.contradicting} to {rule.supporting}."
    idle = now - (rule.last_evidence_at or rule.created_at)
    return f"No episode has borne on it for {idle.days} days." if idle >= STALE_AFTER else None


def _scope_confidence(scope: str, rules: Sequence[Rule]) -> ScopeConfidence:
    # Untested rules are left out of the mean, because their 0.5 is assumed and not measured.
    tested = [rule.confidence for rule in rules if _is_tested(rule)]
    states = [rule.state for rule in rules]
    return ScopeConfidence(
        scope=scope,
        rules=len(rules),
        tested=len(tested),
        confidence=round(fmean(tested), 2) if tested else None,
        on_trial=states.count(RuleState.ON_TRIAL),
        proven=states.count(RuleState.PROVEN),
    )


def _scope_of(rule: Rule) -> str:
    return rule.scope if rule.product is ProductLine.WALL_ART else f"{rule.scope} ({rule.product})"


def _is_tested(rule: Rule) -> bool:
    return bool(rule.supporting or rule.contradicting)
