"""Moves a pack from one stage to the next. Each move is one transaction under the pack's lock."""

import asyncio

from db.database import Database, Transaction
from services.steps import Steps
from shopforge import episodes
from shopforge.decisions import (
    RefusedError,
    amended,
    asks_for_changes,
    check_rejection,
    read_decision,
    review_named,
)
from shopforge.gates.publish import check_approval
from shopforge.messages.decisions import Approval, Edit, Rejection, Ruling
from shopforge.messages.gates import Verdict
from shopforge.messages.pack import Pack, PackState
from shopforge.messages.reviews import Outcome, Proposal, Review, ReviewKind
from shopforge.messages.runs import Failure, Order, PackOrder, Signal, Stage, Standing
from shopforge.store import FileStore

REVISION_HASH_LENGTH = 10


class PackService:
    def __init__(self, database: Database, store: FileStore, steps: Steps) -> None:
        self._database = database
        self._store = store
        self._steps = steps

    async def find_standing(self, order: PackOrder) -> Standing:
        async with self._database.snapshot() as reading:
            return await _standing(reading, order.pack_id)

    async def open_review(self, order: Order) -> Standing:
        proposal = await self._steps.result(Proposal, order.on)
        async with self._database.transaction() as transaction:
            pack = await transaction.packs.get(order.pack_id, lock=True)
            if pack.state is PackState.WORKING:
                latest = await transaction.reviews.latest(pack.id)
                sequence = latest.sequence + 1 if latest else 1
                review = Review(
                    sequence=sequence,
                    kind=ReviewKind.BLOCKED if proposal.open_blocks else ReviewKind.LISTING,
                    revision=f"{sequence}-{proposal.digest()[:REVISION_HASH_LENGTH]}",
                    proposal=proposal,
                )
                await transaction.reviews.add(pack.id, review)
                await transaction.episodes.add(*episodes.of_findings(pack, proposal))
                await transaction.packs.set_state(pack.id, PackState.WAITING)
            return await _standing(transaction, pack.id)

    async def rule_on(self, signal: Signal) -> Standing:
        """Records a ruling on every signal, taken or refused, for its sender to read."""
        async with self._database.transaction() as transaction:
            pack = await transaction.packs.get(signal.pack_id, lock=True)
            if await transaction.decisions.ruling_on(signal.id) is None:
                ticket = None
                try:
                    decision = read_decision(signal.name, signal.arguments)
                    ticket = decision.ticket
                    ruling = await self._apply(transaction, pack, decision)
                except RefusedError as refusal:
                    ruling = Ruling(outcome=None, detail=str(refusal))
                else:
                    episode = episodes.of_decision(pack, signal.id, decision, ruling)
                    await transaction.episodes.add(episode)
                await transaction.decisions.add(signal, ticket, ruling)
            return await _standing(transaction, pack.id)

    async def finish(self, order: PackOrder) -> Standing:
        async with self._database.transaction() as transaction:
            pack = await transaction.packs.get(order.pack_id, lock=True)
            review = await transaction.reviews.latest(pack.id)
            if review and review.outcome is Outcome.APPROVED:
                await transaction.episodes.add(episodes.of_approved_kit(pack, review))
                await transaction.packs.set_state(pack.id, PackState.DONE)
            return await _standing(transaction, pack.id)

    async def record_failure(self, failure: Failure) -> None:
        async with self._database.transaction() as transaction:
            pack = await transaction.packs.get(failure.pack_id, lock=True)
            await transaction.episodes.add(episodes.of_failure(pack, failure.id, failure.cause))
            if pack.state.is_live:
                await transaction.packs.set_state(pack.id, PackState.FAILED, failure.cause)

    async def _apply(
        self, transaction: Transaction, pack: Pack, decision: Approval | Edit | Rejection
    ) -> Ruling:
        latest = await transaction.reviews.latest(pack.id)
        if isinstance(decision, Rejection):
            check_rejection(decision, pack, latest)
            if latest and latest.outcome is None:
                await transaction.reviews.close(pack.id, latest, Outcome.REJECTED)
            await transaction.packs.set_state(pack.id, PackState.REJECTED)
            return Ruling(outcome=Outcome.REJECTED, detail="Rejected. Its art is kept.")

        review = review_named(decision, pack, latest)
        if asks_for_changes(decision):
            await transaction.packs.set_choices(pack.id, amended(pack, review.proposal, decision))
            outcome, detail = Outcome.CHANGED, f"Revision {review.revision} is being changed."
        elif await asyncio.to_thread(self._has_lost_files, review):
            outcome, detail = (
                Outcome.CHANGED,
                "Not approved: files were lost, and are being remade.",
            )
        else:
            clearance = check_approval(review, decision.revision)
            await transaction.reviews.add_clearance(pack.id, review, clearance)
            if clearance.verdict is not Verdict.PASS:
                raise RefusedError(clearance.detail)
            outcome, detail = Outcome.APPROVED, f"Approved revision {review.revision}."
        await transaction.reviews.close(pack.id, review, outcome)
        await transaction.packs.set_state(pack.id, PackState.WORKING)
        return Ruling(outcome=outcome, detail=detail)

    def _has_lost_files(self, review: Review) -> bool:
        kit = review.proposal.kit
        return kit is not None and not all(self._store.has(entry.file) for entry in kit.files)


async def reopen(database: Database, pack_id: str) -> None:
    """Readies a stopped pack for a new run, back at its review if one was left open."""
    async with database.transaction() as transaction:
        pack = await transaction.packs.get(pack_id, lock=True)
        if pack.state is not PackState.DONE:
            latest = await transaction.reviews.latest(pack_id)
            is_open = latest is not None and latest.outcome is None
            state = PackState.WAITING if is_open else PackState.WORKING
            await transaction.packs.set_state(pack_id, state)


async def _standing(transaction: Transaction, pack_id: str) -> Standing:
    pack = await transaction.packs.get(pack_id)
    latest = await transaction.reviews.latest(pack_id)
    artworks = pack.brief.count
    if pack.state in (PackState.DONE, PackState.REJECTED):
        return Standing(stage=Stage(pack.state), artworks=artworks)
    if latest and latest.outcome is None:
        return Standing(
            stage=Stage.IN_REVIEW,
            artworks=artworks,
            review_kind=latest.kind,
            revision=latest.revision,
        )
    is_approved = latest is not None and latest.outcome is Outcome.APPROVED
    return Standing(stage=Stage.APPROVED if is_approved else Stage.BUILDING, artworks=artworks)
