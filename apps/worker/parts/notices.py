"""Tells the owner when something waits."""

from datetime import timedelta
from functools import partial

from activities.notices import NoticeActivities
from apps.stack.addresses import dashboard_address
from apps.worker.part import Activities, Part, Recurring, Tools
from services.notices import NoticeService
from workflows.names import MAIN_QUEUE, NOTICES_WORKFLOW
from workflows.notices import NoticesWorkflow


def _activities(tools: Tools) -> Activities:
    shop = tools.shop
    service = NoticeService(shop.database, shop.environment, partial(dashboard_address, shop.home))
    return {MAIN_QUEUE: [NoticeActivities(service).tell_owner]}


PART = Part(
    (NoticesWorkflow,),
    _activities,
    (
        Recurring(
            "notices",
            NOTICES_WORKFLOW,
            timedelta(minutes=1),
            is_wanted=lambda shop: shop.environment.shopforge_webhook is not None,
        ),
    ),
)
