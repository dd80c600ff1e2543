"""Begins, approves and abandons corrections to a finished pack.

A function that takes a transaction expects it to hold the pack's lock.
"""

import json
import uuid

from db.database import Database, Transaction
from services.learning.episodes import record_decision
from services.pack.restyle import set_style
from shopforge.listing.changes import WORDS, changes_between, still_due
from shopforge.listing.photo_steps import photo_steps
from shopforge.messages.base import ResultRef
from shopforge.messages.pack.corrections import Correction, CorrectionState, by_hand_key
from shopforge.messages.pack.decisions import Approval, DecisionResult, Edit
from shopforge.messages.pack.pack import Pack, PackState
from shopforge.messages.pack.reviews import Outcome, Proposal, Review
from shopforge.messages.pack.runs import Signal
from shopforge.pack.decisions import (
    RefusedError,
    amended,
    changes_the_pack,
    is_restyle,
    why_not_open,
    why_stale,
)
from shopforge.remedies import Remedy

STOPPED = "You stopped the correction before it was all made."


async def correct(database: Database, pack_id: str, edit: Edit) -> tuple[Pack, DecisionResult]:
    """Begins a correction, and records the edit as a decision. Returns the pack as it was."""
    arguments = json.dumps([edit.model_dump(mode="json", exclude_unset=True)])
    signal = Signal(pack_id=pack_id, id=str(uuid.uuid4()), name=edit.signal, arguments=arguments)
    async with database.transaction() as transaction:
        pack = await transaction.packs.get(pack_id, lock=True)
        result = await begin(transaction, pack, edit)
        await transaction.decisions.add(signal, edit.ticket, result)
        if not is_restyle(edit):
            await record_decision(transaction, pack, signal.id, edit, result)
    return pack, result


async def abandon_failed(database: Database, pack_id: str) -> DecisionResult:
    """Abandons a correction whose run has failed."""
    async with database.transaction() as transaction:
        await transaction.packs.get(pack_id, lock=True)
        if (correction := await under_way(transaction, pack_id)) is None:
            raise RefusedError(f"Pack {pack_id} has no correction under way.")
        latest = await transaction.reviews.latest(pack_id)
        return await abandon(transaction, correction, latest)


async def dismiss_by_hand(database: Database, pack_id: str) -> None:
    """Clears the list of changes that were left for the owner to make. Safe to repeat."""
    async with database.transaction() as transaction:
        await transaction.packs.get(pack_id, lock=True)
        correction = await transaction.corrections.latest(pack_id)
        if not (correction and correction.by_hand):
            raise RefusedError(f"Pack {pack_id} has no list of changes to make by hand.")
        await transaction.notices.dismiss(by_hand_key(pack_id, correction.base))


async def under_way(transaction: Transaction, pack_id: str) -> Correction | None:
    correction = await transaction.corrections.latest(pack_id)
    return correction if correction and correction.is_under_way else None


async def begin(transaction: Transaction, pack: Pack, edit: Edit) -> DecisionResult:
    """Reopens a finished pack with the owner's edit."""
    approved = await transaction.reviews.approved(pack.id)
    if approved is None or pack.state is not PackState.DONE:
        raise RefusedError(why_not_open(pack.id, pack.state))
    if edit.revision != approved.revision:
        raise RefusedError(why_stale(pack.id))
    if not changes_the_pack(edit):
        raise RefusedError(f"Pack {pack.id} is done. To correct it, say what to change.")
    refuse_new_art(pack, edit)
    choices = amended(pack, approved.proposal, edit, await transaction.packs.now())
    await transaction.corrections.save(
        Correction(
            pack_id=pack.id,
            base=approved.sequence,
            choices_before=pack.choices,
            hero_before=await transaction.corrections.hero_turn_of(pack.id),
        )
    )
    await transaction.packs.set_choices(pack.id, choices)
    if edit.style:
        await set_style(transaction, pack.id, edit.style)
    await transaction.packs.set_state(pack.id, PackState.WORKING)
    detail = "Making your correction. The approved listing stands until you approve this one."
    return DecisionResult(outcome=Outcome.CHANGED, detail=detail)


def refuse_new_art(pack: Pack, decision: Approval | Edit) -> None:
    """Refuses a redo in a correction, because a new take would stay if it were abandoned."""
    if decision.redo or (isinstance(decision, Edit) and (decision.prompts or decision.takes)):
        raise RefusedError(
            "A correction makes no new art. Drop the artwork, or make the new one in another "
            "pack and join the two with " + Remedy.JOIN_PACKS(pack.id) + "."
        )


async def note_changes(transaction: Transaction, pack: Pack, shown: Proposal) -> None:
    """Records what approving this revision would change."""
    correction = await under_way(transaction, pack.id)
    if correction and correction.is_open and not shown.hold:
        approved = await transaction.reviews.approved(pack.id)
        assert approved, "only an approved pack is corrected"
        before, now = correction.choices_before, pack.choices
        typed = [part for part in WORDS if getattr(before, part, None) != getattr(now, part, None)]
        changes = changes_between(approved.proposal, shown, typed)
        steps = photo_steps(approved.proposal, shown) if changes else ()
        await transaction.corrections.save(correction.but(changes=changes, photo_steps=steps))


async def note_delivery(transaction: Transaction, pack_id: str, delivery: ResultRef) -> None:
    await transaction.packs.get(pack_id, lock=True)
    if (correction := await under_way(transaction, pack_id)) and correction.is_open:
        await transaction.corrections.save(correction.but(delivery=delivery))


async def approve(transaction: Transaction, correction: Correction) -> None:
    """Marks a correction as sending. It inherits any undone changes from the last one."""
    last = await transaction.corrections.latest(correction.pack_id, before=correction.base)
    dismissed = await transaction.notices.dismissed()
    left = last.by_hand if last and by_hand_key(last.pack_id, last.base) not in dismissed else ()
    earlier = tuple(still_due(left, correction.unmade))
    await transaction.corrections.save(
        correction.but(state=CorrectionState.SENDING, earlier=earlier)
    )


async def abandon(
    transaction: Transaction, correction: Correction, latest: Review | None
) -> DecisionResult:
    """Ends a correction. An open one is undone, and an approved one is left to the owner."""
    pack_id = correction.pack_id
    if correction.is_open:
        await transaction.reviews.lift_after(pack_id, correction.base)
        if correction.style_before:
            await set_style(transaction, pack_id, correction.style_before)
        await transaction.packs.set_choices(pack_id, correction.choices_before)
        await transaction.corrections.undo(correction)
        detail = "The correction is abandoned. The pack is done, as it was."
    else:
        if latest and latest.outcome is None:
            await transaction.reviews.close(pack_id, latest, Outcome.LIFTED)
        await transaction.corrections.save(correction.closed(correction.obstacle or STOPPED))
        detail = "Stopped. The rest of the correction is for you to apply."
    await transaction.packs.set_state(pack_id, PackState.DONE)
    return DecisionResult(outcome=Outcome.LIFTED, detail=detail)


def lift_hold(pack: Pack, decision: Approval | Edit) -> DecisionResult:
    """Resumes a correction that was held on its way to Etsy. It can no longer be changed."""
    if changes_the_pack(decision):
        raise RefusedError(
            "The approved correction is on its way to Etsy. Finish it with "
            + Remedy.RETRY_PACK(pack.id)
            + " or "
            + Remedy.FINISH_BY_HAND(pack.id)
            + ", and then edit the pack again."
        )
    return DecisionResult(outcome=Outcome.LIFTED, detail="Going on. Your approval stands.")
