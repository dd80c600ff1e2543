"""Shirt drops: concepts, the IP gate, art and Printful products."""

from datetime import timedelta

from activities.merch_drops import DropActivities
from apps.operations.merch_drops import is_store_on
from apps.worker.part import Activities, Part, Recurring, Tools
from services.merch_designs import DesignService
from services.merch_drops import DropService
from services.merch_products import ProductService
from workflows.merch_drops import DesignWorkflow, DropWorkflow, DueDropsWorkflow, ProductWorkflow
from workflows.names import DUE_DROPS_WORKFLOW, MAIN_QUEUE, VENDOR_QUEUE


def _activities(tools: Tools) -> Activities:
    shop, settings = tools.shop, tools.settings
    drops = DropActivities(
        DropService(shop.database, tools.agents, shop.environment, settings),
        DesignService(shop.database, tools.steps, tools.agents, tools.painter, settings),
        ProductService(shop.database, shop.store, tools.clients, shop.environment, settings),
    )
    return {
        MAIN_QUEUE: [drops.find_due_drops, drops.take_evergreen_concepts, drops.hold_design],
        VENDOR_QUEUE: [
            drops.mine_concepts,
            drops.screen_design,
            drops.draw_design,
            drops.put_design_on_sale,
            drops.refresh_shirt_stock,
            drops.withdraw_print_files,
        ],
    }


PART = Part(
    (DropWorkflow, DesignWorkflow, ProductWorkflow, DueDropsWorkflow),
    _activities,
    # It only looks each hour: `drop_every_days` says when a drop is due.
    (Recurring("merch-drops", DUE_DROPS_WORKFLOW, timedelta(hours=1), is_store_on),),
)
