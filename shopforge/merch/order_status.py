"""An order in a word or two, for the owner."""

from shopforge.merch.order_moves import is_rehearsed
from shopforge.messages.merch_orders import Order, PrintStatus, Stage

WORDS = {
    Stage.OPEN: "at the checkout",
    Stage.PAYING: "payment on its way",
    Stage.ABANDONED: "abandoned",
    Stage.DECLINED: "payment failed",
    Stage.PAID: "paid",
    Stage.ACCEPTED: "accepted by Printful",
    Stage.IN_PRODUCTION: "in production",
    Stage.SHIPPED: "shipped",
}
SETBACKS = {
    PrintStatus.ON_HOLD: "on hold at Printful",
    PrintStatus.FAILED: "failed at Printful",
    PrintStatus.CANCELLED: "print cancelled",
}


def status_of(order: Order) -> str:
    if order.payment and order.is_stopped:
        return "disputed" if order.payment.is_disputed else "refunded"
    if is_rehearsed(order):
        return "test passed"
    if order.print and order.print.is_lost:
        return "unknown to Printful"
    if order.print and order.print.status in SETBACKS:
        return SETBACKS[order.print.status]
    if len(order.prints) > 1 and not order.prints[-1].is_over:
        return "printing again"
    return WORDS[order.stage]
