"""Describes the status of a design, a proposal or an order for the owner."""

from collections.abc import Iterable

from shopforge.messages.shirts.designs import Design, DesignState
from shopforge.messages.shirts.operator import Move, MoveState, OperatorProposal
from shopforge.messages.shirts.orders import Order, OrderStage, PrintStatus
from shopforge.shirts.order_moves import CANCELLABLE, is_finished_test, obstacle_to
from shopforge.shirts.walls import Mode

_DESIGN_STATUSES = {
    DesignState.PROPOSED: "being screened",
    DesignState.BLOCKED: "blocked by the rights check",
    DesignState.SCREENED: "being drawn",
    DesignState.WAITING: "waiting for you",
    DesignState.REJECTED: "rejected",
    DesignState.APPROVED: "on its way to Printful",
    DesignState.ON_SALE: "on sale",
    DesignState.RETIRED: "retired",
}
_PROPOSAL_STATUSES: dict[str, str] = {
    Mode.REQUEST: "only you can",
    Mode.DRAFT: "a draft, for you to weigh",
    Mode.NO_OP: "nothing to do",
    MoveState.ASKED: "asks you",
    MoveState.TOLD: "done, and tells you",
    MoveState.DONE: "done",
    MoveState.OVERRULED: "overruled",
    MoveState.LAPSED: "no longer called for",
}


def status_of_design(design: Design) -> str:
    return "held" if design.trouble else _DESIGN_STATUSES[design.state]


def status_of_proposal(proposal: OperatorProposal, move: Move | None) -> str:
    if move and proposal.mode == Mode.DRAFT and move.state is MoveState.DONE:
        return "agreed, and yours to do"
    is_open_draft = move and proposal.mode == Mode.DRAFT and move.state is MoveState.ASKED
    return _PROPOSAL_STATUSES[move.state if move and not is_open_draft else proposal.mode]


WORDS = {
    OrderStage.OPEN: "at the checkout",
    OrderStage.PAYING: "payment on its way",
    OrderStage.ABANDONED: "abandoned",
    OrderStage.DECLINED: "payment failed",
    OrderStage.PAID: "paid",
    OrderStage.ACCEPTED: "accepted by Printful",
    OrderStage.IN_PRODUCTION: "in production",
    OrderStage.SHIPPED: "shipped",
}
SETBACKS = {
    PrintStatus.ON_HOLD: "on hold at Printful",
    PrintStatus.FAILED: "failed at Printful",
    PrintStatus.CANCELLED: "print cancelled",
}


def status_of(order: Order) -> str:
    if order.payment and order.is_stopped:
        return "disputed" if order.payment.is_disputed else "refunded"
    if is_finished_test(order):
        return "test passed"
    if order.print and order.print.is_lost:
        return "unknown to Printful"
    if order.print and order.print.status in SETBACKS:
        return SETBACKS[order.print.status]
    if order.is_recalled and obstacle_to(order):
        return "design rejected"
    if order.is_replacement and not order.prints[-1].is_over:
        return "printing again"
    return WORDS[order.stage]


def recall_outcome(order: Order) -> str:
    """Says whether an order of a recalled design was stopped, and what is left to do."""
    job = order.print
    if job is None:
        return "Not paid yet. If the payment arrives, nothing is printed and you are told."
    if job.is_lost:
        return "May not be stopped: Printful has no record of it. Find out how it ended."
    if job.status is PrintStatus.SHIPPED:
        return "Could not be stopped: it has shipped."
    if job.status is PrintStatus.IN_PRODUCTION:
        return "Could not be stopped: it is being printed. Only Printful's support can help."
    if job.status in (PrintStatus.ON_HOLD, PrintStatus.IN_REVIEW):
        return "Could not be stopped: Printful has it on hold or in review. Ask its support."
    if job.status in CANCELLABLE:
        return "Not stopped yet: ShopForge is trying to cancel it at Printful."
    how = {None: "it was never sent to", PrintStatus.FAILED: "it had failed at"}
    said = f"Stopped: {how.get(job.status, 'it is cancelled at')} Printful."
    if order.is_replacement:
        said += " That was a replacement, and the first parcel has shipped."
    is_owed = order.is_live and not order.is_stopped
    return f"{said} The buyer has not been refunded." if is_owed else said


def recall_report(orders: Iterable[Order]) -> dict[str, list[int]]:
    """Groups the numbers of a recalled design's orders by their outcome."""
    report: dict[str, list[int]] = {}
    for order in sorted(orders, key=lambda each: each.number):
        report.setdefault(recall_outcome(order), []).append(order.number)
    return report
