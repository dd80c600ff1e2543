"""Keeps each kind of review's record, and acts on the trust that the record has earned.

Each function works in its caller's transaction, so a decision is never stored without its entry.
"""

import json
from collections.abc import Callable

from db.database import Transaction
from services.learning.trust import trust_in
from shopforge.errors import UnusableInputError
from shopforge.learning.autonomy import AUTO_APPROVED, RECOMMENDING, REVIEWS, Reviewed, novelty_in
from shopforge.messages.gates import Verdict
from shopforge.messages.learning.autonomy import Entry, Mark, PlanTraits, Trust
from shopforge.messages.learning.report import AutonomyStatus
from shopforge.messages.pack.decisions import Approval, DecisionResult, Edit, Rejection
from shopforge.messages.pack.pack import ArtSource, Pack
from shopforge.messages.pack.plan import Author, Use
from shopforge.messages.pack.reviews import Outcome, Proposal, Review, ReviewKind
from shopforge.messages.pack.runs import Signal
from shopforge.messages.pins.pins import PinDecision, PinPick, PinRedo, PinRejection, PinSet
from shopforge.messages.settings import Settings
from shopforge.pack.decisions import asks_for_changes, changes_the_pack
from shopforge.pins.decisions import picked_by
from shopforge.remedies import Remedy

AUTOMATIC_SHOWN = 10
APPROVED_ALONE = (
    "The plan was approved automatically, because you have been approving plans unchanged. If you "
    "rewrite a prompt or reject the pack, plans come back to you."
)
LAST_BY_HAND = (
    "If you approve this unchanged, most plans whose prompts you wrote will be approved, and their "
    "images paid for, without you. To always be asked, " + Remedy.TURN_AUTONOMY_OFF() + "."
)


async def with_recommendation(transaction: Transaction, pack: Pack, proposal: Proposal) -> Proposal:
    """Adds notes to a proposal: any automatic approval before it, and any recommendation."""
    notes = [APPROVED_ALONE] if await _has_unseen_plan(transaction, pack) else []
    is_advisable = pack.settings.autonomy.enabled and pack.brief.source is not ArtSource.PATTERNS
    if is_advisable and proposal.kind is not ReviewKind.BLOCKED:
        trust = await trust_in(transaction, proposal.stage, REVIEWS)
        is_trusted = trust.rung == AUTO_APPROVED
        if is_trusted and (why := await _why_owner_decides(transaction, pack, proposal, trust)):
            notes.append(f"This plan comes to you because {why}.")
        elif trust.rung >= RECOMMENDING:
            notes.append(_recommendation(proposal, trust.streak))
        if trust.rung == AUTO_APPROVED - 1 and trust.to_next == 1:
            notes.append(LAST_BY_HAND)
    return proposal.but(notes=(*proposal.notes, *notes))


async def approve_automatically(
    transaction: Transaction, pack: Pack, review: Review, current: Callable[[], Settings]
) -> bool:
    """Returns whether this plan is approved without the owner, and if so records that."""
    # An owner who has changed something in this pack expects to see the result.
    is_first_plan = review.kind is ReviewKind.PLAN and review.sequence == 1
    if not (is_first_plan and _settings_unchanged(pack, current)):
        return False
    await transaction.autonomy.lock()
    trust = await trust_in(transaction, Reviewed.PLAN, REVIEWS)
    if not trust.acts_alone or await _why_owner_decides(transaction, pack, review.proposal, trust):
        return False
    detail = f"Approved the plan of {pack.id} automatically."
    await transaction.autonomy.record(
        Entry(capability=Reviewed.PLAN, key=pack.id, mark=Mark.AUTOMATIC, detail=detail)
    )
    signal = Signal(
        pack_id=pack.id,
        id=f"{pack.id}/automatic",
        name="automatic approval",
        arguments=json.dumps([{"revision": review.revision}]),
    )
    await transaction.decisions.add(
        signal, None, DecisionResult(outcome=Outcome.APPROVED, detail=detail)
    )
    return True


def as_approved_alone(review: Review) -> Review:
    """Returns the plan with the owner's prompts alone. Nobody has read its other spares."""
    prompts = tuple(each for each in review.proposal.prompts if each.author is Author.OWNER)
    return review.but(proposal=review.proposal.but(prompts=prompts))


async def note_decision(
    transaction: Transaction,
    pack: Pack,
    review: Review | None,
    decision: Approval | Edit | Rejection,
) -> None:
    """Adds an accepted decision to the record. `pack` and `review` are as they were before it.

    Only the owner's first answer to each kind of review counts, because approving their own changes
    says nothing about ShopForge's work.
    """
    if pack.brief.source is ArtSource.PATTERNS:
        return
    is_rejection = isinstance(decision, Rejection)
    undoes_plan = is_rejection or (isinstance(decision, Edit) and bool(decision.prompts))
    if undoes_plan and await _has_unseen_plan(transaction, pack):
        detail = f"You overrode the automatic plan of {pack.id}."
        key = f"{pack.id}/overridden"
        await transaction.autonomy.record(
            Entry(capability=Reviewed.PLAN, key=key, mark=Mark.OVERRIDE, detail=detail)
        )
    if review is None or review.outcome is not None or review.proposal.hold:
        return
    if isinstance(decision, Rejection):
        await _note(transaction, review.proposal.stage, pack.id, "rejected")
    elif not asks_for_changes(decision):
        await _note(transaction, review.proposal.stage, pack.id, None)
    elif changes_the_pack(decision):
        await _note(transaction, review.proposal.stage, pack.id, "changed")


async def note_pins(
    transaction: Transaction, pack: Pack, before: PinSet | None, decision: PinDecision
) -> None:
    """Adds the owner's first decision about a set of pins to the record."""
    if not (before and before.proposal and before.is_in_review):
        return
    if pack.brief.source is ArtSource.PATTERNS:
        return
    if isinstance(decision, PinPick):
        is_whole = len(picked_by(decision, before)) == len(before.proposal.pins)
        await _note(transaction, Reviewed.PINS, pack.id, None if is_whole else "changed")
    elif isinstance(decision, PinRedo | PinRejection):
        await _note(transaction, Reviewed.PINS, pack.id, "rejected")


async def autonomy_status(reading: Transaction) -> AutonomyStatus:
    kinds = tuple([await trust_in(reading, kind, REVIEWS) for kind in Reviewed])
    automatic = await reading.autonomy.latest(*Reviewed, mark=Mark.AUTOMATIC, limit=AUTOMATIC_SHOWN)
    has_record = any(kind.share is not None for kind in kinds)
    awaits = "" if has_record else "your first decision at a review"
    return AutonomyStatus(kinds=kinds, automatic=tuple(automatic), awaits=awaits)


async def _note(transaction: Transaction, kind: str, pack_id: str, override: str | None) -> None:
    detail = f"You {override or 'approved'} the {kind} of {pack_id}."
    mark = Mark.OVERRIDE if override else Mark.CLEAN
    await transaction.autonomy.record(Entry(capability=kind, key=pack_id, mark=mark, detail=detail))


def _settings_unchanged(pack: Pack, current: Callable[[], Settings]) -> bool:
    """Whether autonomy is on, and the budgets and models are as when the pack began."""
    try:
        now, then = current(), pack.settings
    except UnusableInputError:
        return False
    is_enabled = now.autonomy.enabled and then.autonomy.enabled
    return is_enabled and (now.budget, now.models) == (then.budget, then.models)


async def _why_owner_decides(
    reading: Transaction, pack: Pack, proposal: Proposal, trust: Trust
) -> str | None:
    """Returns why this plan goes to the owner although plans are trusted, if it does."""
    if not _is_owners_own(proposal):
        return "Etsy asks for a person's own prompting, and you did not write all its prompts"
    if flags := [each for each in proposal.answers if each.verdict is not Verdict.PASS]:
        return f"{flags[0].subject} did not pass the check {flags[0].name.label_and_code}"
    recalled = await reading.recalls.find(pack.id)
    plan = PlanTraits(
        rules_on_trial=frozenset(e.rule_id for e in proposal.lessons if e.use is Use.ON_TRIAL),
        template_id=recalled.template.id if recalled and recalled.template else None,
        least_usd=proposal.estimate.least_usd if proposal.estimate else None,
    )
    if novelty := novelty_in(plan, await reading.autonomy.plans_by_owner()):
        return novelty
    return None if trust.acts_alone else f"one in {REVIEWS.shown_one_in} still does"


def _is_owners_own(plan: Proposal) -> bool:
    return all(each.author is Author.OWNER for each in plan.prompts if not each.spare)


async def _has_unseen_plan(transaction: Transaction, pack: Pack) -> bool:
    """Whether the plan was approved automatically and the owner has not yet approved the art."""
    entry = await transaction.autonomy.find(Reviewed.PLAN, pack.id)
    return entry is not None and entry.mark is Mark.AUTOMATIC and not pack.choices.art_approved_at


def _recommendation(proposal: Proposal, streak: int) -> str:
    left_out = {artwork.subject for artwork in proposal.artworks if not artwork.kept}
    flags = [
        each
        for each in proposal.answers
        if each.verdict is Verdict.FLAG and each.subject not in left_out
    ]
    if flags:
        return f"Recommended: look at {flags[0].subject} first, which {flags[0].name} flagged."
    if proposal.to_look_at:
        return "Recommended: look at the artworks that no judge has seen, then approve."
    record = f", and you approved the last {streak} unchanged" if streak > 1 else ""
    return f"Recommended: approve it as it is. No check has flagged it{record}."
