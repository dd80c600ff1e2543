"""Sends the owner's decision to a pack, or reopens a finished one, and reports the result."""

from apps.operations.context import AppContext, explaining_temporal
from apps.operations.pack.last_run import wait_for_last_run
from apps.operations.pack.runs import start_run
from apps.operations.pack.status import PackStatus, state_of
from apps.operations.polling import wait_for_result
from services.common.permits import permit_decision
from services.pack import corrections
from services.pack.lifecycle import update_settings
from services.pack.scenes import with_library_scenes
from shopforge.errors import OutageError, ShopForgeError
from shopforge.messages.pack.decisions import (
    Approval,
    Decision,
    DecisionResult,
    Edit,
    Rejection,
)
from shopforge.messages.pack.pack import PackState
from shopforge.messages.pack.reviews import Review, ReviewKind
from shopforge.pack.decisions import RefusedError, asks_for_changes, why_not_open
from shopforge.pack.generation.costs import cost_notice
from shopforge.settings import load_settings


async def refresh_settings(context: AppContext, pack_id: str) -> None:
    await update_settings(context.database, pack_id, load_settings(context.home))


async def correct(context: AppContext, pack_id: str, edit: Edit) -> DecisionResult:
    """The pack's run has ended, so there is nothing to signal until a new one starts."""
    await wait_for_last_run(context, pack_id)
    await refresh_settings(context, pack_id)
    pack, result = await corrections.correct(context.database, pack_id, edit)
    await start_run(context, pack)
    return result


async def abandon_failed(context: AppContext, pack_id: str) -> DecisionResult:
    return await corrections.abandon_failed(context.database, pack_id)


async def dismiss_by_hand(context: AppContext, pack_id: str) -> None:
    await corrections.dismiss_by_hand(context.database, pack_id)


def open_review_of(status: PackStatus) -> Review:
    if status.open_review is None:
        raise RefusedError(why_not_open(status.pack.id, status.pack.state))
    return status.open_review


def cost_of(status: PackStatus, decision: Decision) -> str:
    """Says what a decision would cost, or returns "" if it is free."""
    review = status.latest_review if status.pack.state is PackState.DONE else status.open_review
    if review is None or not isinstance(decision, Approval | Edit):
        return ""
    return cost_notice(status.pack, review.proposal, decision)


async def decide(context: AppContext, pack_id: str, decision: Decision) -> DecisionResult:
    return await decide_on(context, await state_of(context, pack_id), decision)


async def decide_on(context: AppContext, status: PackStatus, decision: Decision) -> DecisionResult:
    """Sends a decision to a pack that was just read. Raises `RefusedError` if it changed nothing.

    An edit reopens a pack that is done, and a rejection then abandons that correction.
    """
    pack_id = status.pack.id
    if isinstance(decision, Edit):
        decision = await with_library_scenes(context.database, status.pack, decision)
    if status.pack.state is PackState.DONE and isinstance(decision, Edit):
        return await correct(context, pack_id, decision)
    if not status.pack.state.is_live:
        if status.is_correcting and isinstance(decision, Rejection):
            await wait_for_last_run(context, pack_id)
            return await abandon_failed(context, pack_id)
        raise RefusedError(why_not_open(pack_id, status.pack.state))
    review = status.open_review
    # A budget that the owner has lowered must hold for what this decision sets going.
    if review and not isinstance(decision, Rejection):
        await refresh_settings(context, pack_id)
    # A signal gets no answer, so its result is looked up by this.
    ticket = await permit_decision(context.database, pack_id, decision)
    try:
        with explaining_temporal():
            await (await context.workflow_of(pack_id)).signal(decision.signal, {"ticket": ticket})
    except OutageError:
        # Temporal also refuses a signal to a run that another decision has just ended.
        async with context.database.snapshot() as reading:
            if (await reading.packs.get(pack_id)).state.is_live:
                raise

    async def recorded() -> DecisionResult | None:
        async with context.database.snapshot() as reading:
            result = await reading.decisions.result_for(pack_id, ticket)
            state = (await reading.packs.get(pack_id)).state
        if result is None and not state.is_live:
            raise RefusedError(why_not_open(pack_id, state))
        return result

    result = await wait_for_result(recorded)
    if result.outcome is None:
        # Approving a blocked kit is no wrong use: the pack is blocked, and the status says so.
        is_blocked = review is not None and review.kind is ReviewKind.BLOCKED
        is_bare_approval = isinstance(decision, Approval) and not asks_for_changes(decision)
        raise (ShopForgeError if is_blocked and is_bare_approval else RefusedError)(result.detail)
    return result
