"""The shirt store's orders."""

from datetime import timedelta

from activities.merch_orders import OrderActivities
from apps.worker.part import Activities, Part, Recurring, Tools
from services.merch_drain import DrainService
from services.merch_orders import OrderService
from workflows.merch_orders import DrainWorkflow, OrderWorkflow
from workflows.names import DRAIN_WORKFLOW, ORDER_QUEUE


def _activities(tools: Tools) -> Activities:
    shop = tools.shop
    orders = OrderActivities(
        OrderService(shop.database, tools.clients, tools.settings),
        DrainService(shop.database, shop.environment, tools.clients, tools.settings),
    )
    return {
        ORDER_QUEUE: [
            orders.read_payment,
            orders.make_refund,
            orders.read_print,
            orders.cancel_print,
            orders.draft_print,
            orders.confirm_print,
            orders.reconcile_orders,
        ]
    }


PART = Part(
    (OrderWorkflow, DrainWorkflow),
    _activities,
    (
        Recurring(
            "order-drain",
            DRAIN_WORKFLOW,
            timedelta(minutes=10),
            # Not `[merch] enabled`: orders that were taken are seen through when that is off.
            is_wanted=lambda shop: shop.environment.stripe_secret_key is not None,
        ),
    ),
)
