"""Etsy drafts and figures, download links, and pins."""

from datetime import timedelta

from activities.draft_corrections import DraftCorrectionActivities
from activities.drafts import DraftActivities
from activities.links import LinkActivities
from activities.pins import PinActivities
from activities.sync import SyncActivities
from apps.worker.part import Activities, Part, Recurring, Tools
from services.draft_corrections import DraftCorrectionService
from services.drafts import DraftService
from services.links import LinkService
from services.pin_drafts import PinDraftService
from services.pin_posts import PinPostService
from services.pins import PinService
from services.sync import SyncService
from workflows.draft_corrections import CorrectionWorkflow
from workflows.drafts import DraftWorkflow
from workflows.links import LinksWorkflow
from workflows.names import IMAGE_QUEUE, LINKS_WORKFLOW, MAIN_QUEUE, SYNC_WORKFLOW, VENDOR_QUEUE
from workflows.pins import PinsWorkflow
from workflows.sync import SyncWorkflow


def _activities(tools: Tools) -> Activities:
    shop, settings = tools.shop, tools.settings
    database, store = shop.database, shop.store
    drafting = DraftService(database, store, tools.connections)
    drafts = DraftActivities(drafting)
    corrections = DraftCorrectionActivities(
        DraftCorrectionService(database, store, tools.connections, drafting)
    )
    pins = PinActivities(
        PinService(database, settings),
        PinDraftService(database, tools.steps, tools.agents, settings),
        PinPostService(database, store, shop.environment, settings),
    )
    return {
        MAIN_QUEUE: [pins.begin_pins, pins.rule_on_pins, pins.hold_pins, corrections.list_changes],
        IMAGE_QUEUE: [pins.plan_pins, pins.draw_pin, pins.open_pins_review],
        VENDOR_QUEUE: [
            drafts.create_draft,
            drafts.upload_to_draft,
            drafts.check_draft,
            corrections.make_change,
            LinkActivities(LinkService(database, shop.environment)).check_links,
            pins.write_pins,
            pins.post_next_pin,
            SyncActivities(SyncService(database, tools.connections, settings)).read_shop,
        ],
    }


PART = Part(
    (DraftWorkflow, CorrectionWorkflow, LinksWorkflow, PinsWorkflow, SyncWorkflow),
    _activities,
    (
        # Etsy's terms let a listing's data be shown for six hours.
        Recurring("sync", SYNC_WORKFLOW, timedelta(hours=3)),
        Recurring("link-checks", LINKS_WORKFLOW, timedelta(hours=6)),
    ),
)
