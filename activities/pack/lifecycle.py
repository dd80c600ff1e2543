"""Changes a pack's state. Each change is one transaction under the pack's lock."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from activities.common.queues import Queue, activity
from db.database import Database, Transaction
from services.common.connections import Connections
from services.common.permits import redeem_ticket
from services.common.step_cache import StepCache
from services.etsy.sending import begin_draft, require_unsent
from services.files.cleaning import free_superseded
from services.files.repairs import repair_kit, repair_pack
from services.learning import autonomy
from services.learning.episodes import record_decision
from services.pack import corrections
from services.pack.restyle import set_style
from shopforge.errors import OutageError
from shopforge.files.store import FileStore
from shopforge.gates.publish import check_approval
from shopforge.learning import episodes
from shopforge.messages.etsy.drafts import Draft, DraftState
from shopforge.messages.gates import Verdict
from shopforge.messages.holds import Vendor
from shopforge.messages.pack.decisions import Approval, DecisionResult, Edit, Rejection
from shopforge.messages.pack.pack import ArtSource, Pack, PackState
from shopforge.messages.pack.reviews import Outcome, Proposal, Review, ReviewKind
from shopforge.messages.pack.runs import Failure, PackInput, RefInput, RunStatus, Signal
from shopforge.messages.settings import Settings
from shopforge.pack.decisions import (
    KINDS,
    RefusedError,
    allows_more_tries,
    amended,
    approved,
    asks_for_changes,
    changes_the_pack,
    check_rejection,
    is_restyle,
    next_review,
    read_decision,
    review_named,
)
from shopforge.pack.generation.costs import estimate_cost
from shopforge.pack.generation.sample import opening_takes
from shopforge.pack.generation.takes import new_faults, redone_takes
from shopforge.revisions import new_token


class PackActivities:
    def __init__(
        self,
        database: Database,
        store: FileStore,
        steps: StepCache,
        connections: Connections,
        settings: Callable[[], Settings] = Settings,
    ) -> None:
        self._database = database
        self._store = store
        self._steps = steps
        self._connections = connections
        self._settings = settings

    @activity(Queue.MAIN)
    async def load_status(self, input: PackInput) -> RunStatus:
        async with self._database.snapshot() as reading:
            return await _status(reading, input.pack_id)

    @activity(Queue.MAIN)
    async def open_review(self, input: RefInput) -> RunStatus:
        proposal = await self._steps.result(Proposal, input.on)
        async with self._database.transaction() as transaction:
            pack = await transaction.packs.get(input.pack_id, lock=True)
            # A plan that was approved automatically leaves the pack working.
            is_settled = proposal.kind is ReviewKind.PLAN and bool(pack.choices.plan)
            if pack.state is PackState.WORKING and not is_settled:
                proposal = await autonomy.with_recommendation(transaction, pack, proposal)
                sequence = await transaction.reviews.next_sequence(pack.id)
                review = Review(
                    sequence=sequence,
                    kind=proposal.kind,
                    revision=f"{sequence}-{new_token()}",
                    proposal=proposal,
                )
                await transaction.reviews.add(pack.id, review)
                await corrections.note_changes(transaction, pack, proposal)
                await transaction.episodes.add(*episodes.of_findings(pack, proposal))
                if await autonomy.approve_automatically(transaction, pack, review, self._settings):
                    await _approve_stage(transaction, pack, autonomy.as_approved_alone(review))
                    await transaction.reviews.close(pack.id, review, Outcome.APPROVED)
                else:
                    await transaction.packs.set_state(pack.id, PackState.WAITING)
            status = await _status(transaction, pack.id)
        if proposal.kit and not proposal.hold:
            with suppress(OutageError):
                await free_superseded(self._database, self._store, pack.id)
        return status

    @activity(Queue.MAIN)
    async def apply_decision(self, signal: Signal) -> RunStatus:
        """Applies or refuses a signal, and records the result for its sender to read."""
        if signal.name == Approval.signal:
            # Before the lock, as it reads every file. What it cannot mend stops the approval.
            await repair_pack(self._database, self._store, signal.pack_id, thorough=True)
            await repair_kit(self._database, self._store, signal.pack_id)
        async with self._database.transaction() as transaction:
            pack = await transaction.packs.get(signal.pack_id, lock=True)
            if await transaction.decisions.result_of(signal.id) is None:
                signal = await redeem_ticket(transaction, signal, KINDS[signal.name]) or signal
                ticket, shown = None, await transaction.reviews.latest(pack.id)
                try:
                    decision = read_decision(signal.name, signal.arguments)
                    ticket = decision.ticket
                    result = await self._apply(transaction, pack, decision)
                except RefusedError as refusal:
                    result = DecisionResult(outcome=None, detail=str(refusal))
                else:
                    if _is_verdict(decision, result, shown):
                        await record_decision(transaction, pack, signal.id, decision, result)
                        await autonomy.note_decision(transaction, pack, shown, decision)
                await transaction.decisions.add(signal, ticket, result)
            return await _status(transaction, pack.id)

    @activity(Queue.MAIN)
    async def finish(self, input: PackInput) -> RunStatus:
        """Ends an approved pack, unless it has yet to go to Etsy."""
        is_connected = await self._connections.is_connected(Vendor.ETSY)
        async with self._database.transaction() as transaction:
            pack = await transaction.packs.get(input.pack_id, lock=True)
            review = await transaction.reviews.latest(pack.id)
            if correction := await transaction.corrections.latest(pack.id):
                if not correction.is_open:
                    await transaction.corrections.save(correction.closed(correction.obstacle))
                    await transaction.packs.set_state(pack.id, PackState.DONE)
            elif review and review.is_final_approval and pack.state is not PackState.REJECTED:
                await transaction.episodes.add(episodes.of_approved_kit(pack, review))
                draft = await transaction.drafts.find(pack.id)
                # A listing that the owner made by hand must not get a twin.
                is_listed = draft is not None or await transaction.listings.of(pack.id) is not None
                if is_connected and not is_listed and pack.brief.source is not ArtSource.PATTERNS:
                    await begin_draft(transaction, pack)
                elif draft is None or draft.state is not DraftState.SENDING:
                    if draft and draft.listing_id:
                        await transaction.episodes.add(episodes.of_draft(pack, draft))
                    await transaction.packs.set_state(pack.id, PackState.DONE)
            return await _status(transaction, pack.id)

    @activity(Queue.MAIN)
    async def record_failure(self, failure: Failure) -> RunStatus:
        async with self._database.transaction() as transaction:
            pack = await transaction.packs.get(failure.pack_id, lock=True)
            await transaction.episodes.add(episodes.of_failure(pack, failure.id, failure.cause))
            if pack.state.is_live:
                await transaction.packs.set_state(pack.id, PackState.FAILED, failure.cause)
            return await _status(transaction, pack.id)

    async def _apply(
        self, transaction: Transaction, pack: Pack, decision: Approval | Edit | Rejection
    ) -> DecisionResult:
        latest = await transaction.reviews.latest(pack.id)
        draft = await transaction.drafts.find(pack.id)
        correction = await corrections.under_way(transaction, pack.id)
        if isinstance(decision, Rejection):
            check_rejection(decision, pack, latest)
            if correction:
                return await corrections.abandon(transaction, correction, latest)
            if latest and latest.outcome is None:
                # Etsy may have this revision, so a `retry` must go on with it and no other.
                outcome = Outcome.LIFTED if draft else Outcome.REJECTED
                await transaction.reviews.close(pack.id, latest, outcome)
            await transaction.packs.set_state(pack.id, PackState.REJECTED)
            return DecisionResult(outcome=Outcome.REJECTED, detail="Rejected. Its art is kept.")

        review = review_named(decision, pack, latest)
        if correction:
            corrections.refuse_new_art(pack, decision)
        if correction and not correction.is_open:
            result = corrections.lift_hold(pack, decision)
        elif draft and not correction:
            result = await _leave_hold_on_draft(transaction, pack, draft, review, decision)
        elif asks_for_changes(decision) or review.proposal.hold:
            result = await _amend(transaction, pack, review, decision)
        elif _has_stale_estimate(pack, review.proposal):
            detail = "Not approved: what this plan costs has changed. Look at it again."
            result = DecisionResult(outcome=Outcome.CHANGED, detail=detail)
        elif review.proposal.stage is not ReviewKind.LISTING:
            result = await _approve_stage(transaction, pack, review)
        elif await asyncio.to_thread(self._has_lost_files, review):
            detail = "Not approved: some of its files are missing or damaged."
            result = DecisionResult(outcome=Outcome.CHANGED, detail=detail)
        else:
            result = await _approve_listing(transaction, pack, review, decision.revision)
            if correction:
                await corrections.approve(transaction, correction)
        await transaction.reviews.close(pack.id, review, result.outcome)
        await transaction.packs.set_state(pack.id, PackState.WORKING)
        return result

    def _has_lost_files(self, review: Review) -> bool:
        return not all(self._store.has(entry.file) for entry in review.proposal.files)


def _is_verdict(
    decision: Approval | Edit | Rejection, result: DecisionResult, shown: Review | None
) -> bool:
    """Whether to learn from a decision. Not from a restyle, an abandonment or a failed approval."""
    if is_restyle(decision):
        return False
    if isinstance(decision, Rejection):
        return result.outcome is not Outcome.LIFTED
    is_plain_approval = not (asks_for_changes(decision) or (shown and shown.proposal.hold))
    return not (is_plain_approval and result.outcome is Outcome.CHANGED)


def _has_stale_estimate(pack: Pack, shown: Proposal) -> bool:
    """Whether the plan's cost has risen since the owner saw it."""
    if (then := shown.estimate) is None:
        return False
    now = estimate_cost(pack, shown.prompts)
    return now.least_usd > then.least_usd or now.most_usd > then.most_usd


async def _amend(
    transaction: Transaction, pack: Pack, review: Review, decision: Approval | Edit
) -> DecisionResult:
    choices = amended(pack, review.proposal, decision, await transaction.packs.now())
    if takes := await transaction.takes.all(pack.id):
        redone = redone_takes(pack.brief, takes, decision)
        if fault := next(new_faults(pack, takes, redone), None):
            raise RefusedError(fault)
        await transaction.takes.add(pack.id, *redone)
    await transaction.packs.set_choices(pack.id, choices)
    if isinstance(decision, Edit) and decision.style:
        await set_style(transaction, pack.id, decision.style)
    if allows_more_tries(review.proposal, decision):
        await transaction.ledger.excuse_losses(pack.id)
    doing = "Going on." if review.proposal.hold else "Making your changes."
    news = "" if choices.kind is pack.kind else f" It is now a {choices.kind.traits.noun}."
    return DecisionResult(outcome=Outcome.CHANGED, detail=doing + news)


async def _leave_hold_on_draft(
    transaction: Transaction, pack: Pack, draft: Draft, review: Review, decision: Approval | Edit
) -> DecisionResult:
    if not changes_the_pack(decision):
        return DecisionResult(outcome=Outcome.LIFTED, detail="Going on. Your approval stands.")
    await require_unsent(transaction, draft)
    # As at the listing review, which opens again and needs a new approval.
    listing = review.but(proposal=review.proposal.but(hold=None))
    result = await _amend(transaction, pack, listing, decision)
    await transaction.drafts.remove(pack.id)
    return result


async def _approve_stage(transaction: Transaction, pack: Pack, review: Review) -> DecisionResult:
    choices = approved(pack, review.proposal, await transaction.packs.now())
    await transaction.packs.set_choices(pack.id, choices)
    recalled = await transaction.recalls.find(pack.id)
    await transaction.takes.add(pack.id, *opening_takes(pack, review.proposal.prompts, recalled))
    return DecisionResult(outcome=Outcome.APPROVED, detail=f"Approved the {review.kind}.")


async def _approve_listing(
    transaction: Transaction, pack: Pack, review: Review, revision: str
) -> DecisionResult:
    clearance = check_approval(review, revision)
    await transaction.reviews.add_clearance(pack.id, review, clearance)
    if clearance.verdict is not Verdict.PASS:
        raise RefusedError(clearance.detail)
    kit = review.proposal.kit
    await transaction.link_checks.forget_unless(pack.id, kit.link if kit else "")
    return DecisionResult(outcome=Outcome.APPROVED, detail="Approved the listing.")


async def _status(transaction: Transaction, pack_id: str) -> RunStatus:
    pack = await transaction.packs.get(pack_id)
    status = RunStatus(state=pack.state, theme=pack.theme)
    if status.has_ended:
        return status.but(has_jobs_to_cancel=bool(await transaction.ledger.open_jobs(pack_id)))
    latest = await transaction.reviews.latest(pack_id)
    open_review = latest.kind if latest and latest.outcome is None else None
    if correction := await corrections.under_way(transaction, pack_id):
        is_approved = is_unsent = not correction.is_open
    else:
        draft = await transaction.drafts.find(pack_id)
        is_unsent = draft is not None and draft.state is DraftState.SENDING
        # A hold on the way to Etsy opens a review, and leaves the approval valid.
        is_approved = is_unsent if open_review else latest is not None and latest.is_final_approval
    is_unbuilt = latest is None and pack.state is PackState.WORKING
    naming = pack.choices.naming
    return status.but(
        open_review=open_review,
        next_review=None if is_approved else next_review(pack),
        is_sending=is_approved and is_unsent and not open_review,
        is_correction=correction is not None,
        needs_name=not correction and naming is not None and naming.is_provisional,
        is_reworded=pack.choices.is_reworded,
        batch=await transaction.batches.id_of(pack_id) if is_unbuilt else None,
        is_queued=is_unbuilt and await transaction.batches.places_behind(pack_id) > 0,
    )
