"""Joins services, activities and workflows into Temporal workers."""

import os
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from functools import partial
from typing import Any

import cv2
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.worker import Replayer, Worker

from activities.advice import AdviceActivities
from activities.art import ArtActivities
from activities.delivery import DeliveryActivities
from activities.downloads import DownloadActivities
from activities.drafts import DraftActivities
from activities.generation import GenerationActivities
from activities.judging import JudgingActivities
from activities.kit import KitActivities
from activities.links import LinkActivities
from activities.pack import PackActivities
from activities.photos import PhotoActivities
from activities.pins import PinActivities
from activities.plan import PlanActivities
from activities.prints import PrintActivities
from activities.scenes import SceneActivities
from activities.sync import SyncActivities
from activities.wording import WordingActivities
from apps.operations.shop import Shop
from services.advice import AdviceService
from services.agents import Agents
from services.art import ArtService
from services.connections import Connections
from services.delivery import DeliveryService
from services.downloads import DownloadService
from services.drafts import DraftService
from services.generation import GenerationService
from services.judging import JudgingService
from services.kit import KitService
from services.links import LinkService
from services.pack import PackService
from services.painter import Painter
from services.photos import PhotoService
from services.pin_drafts import PinDraftService
from services.pin_posts import PinPostService
from services.pins import PinService
from services.plan import PlanService
from services.prints import PrintService
from services.purchases import Purchases
from services.scenes import SceneService
from services.steps import Steps
from services.sync import SyncService
from services.wording import WordingService
from shopforge.settings import load_settings
from shopforge.vendors.clients import Clients
from workflows.art import ArtWorkflow
from workflows.drafts import DraftWorkflow
from workflows.kit import KitWorkflow
from workflows.links import LinksWorkflow
from workflows.names import IMAGE_QUEUE, MAIN_QUEUE, VENDOR_QUEUE
from workflows.pack import PackWorkflow
from workflows.pins import PinsWorkflow
from workflows.plan import PlanWorkflow
from workflows.scenes import ScenesWorkflow
from workflows.sync import SyncWorkflow

WORKFLOWS = (
    PackWorkflow,
    PlanWorkflow,
    ArtWorkflow,
    KitWorkflow,
    DraftWorkflow,
    LinksWorkflow,
    ScenesWorkflow,
    PinsWorkflow,
    SyncWorkflow,
)
# Each thread may hold half a gigabyte of pixels. More cores are for more workers.
IMAGE_THREADS = min(os.cpu_count() or 1, 3)
SLOTS = {
    MAIN_QUEUE: 10,
    # One more than there are threads, so the next job is at hand when one ends.
    IMAGE_QUEUE: IMAGE_THREADS + 1,
    VENDOR_QUEUE: 40,
}


@asynccontextmanager
async def working(shop: Shop, *, cached_workflows: int = 200) -> AsyncIterator[None]:
    """Polls every queue until the block ends, and then lets paid calls finish."""
    # One picture to a core is quicker than every core on each picture in turn.
    cv2.setNumThreads(1)
    async with AsyncExitStack() as stack:
        image_threads = ThreadPoolExecutor(IMAGE_THREADS, thread_name_prefix="images")
        stack.callback(image_threads.shutdown, wait=False, cancel_futures=True)
        clients, purchases = Clients(shop.environment), Purchases(shop.database)
        stack.push_async_callback(clients.close)
        stack.push_async_callback(purchases.drain)
        steps = Steps(shop.database, shop.store, image_threads)
        for queue, activities in _activities(shop, steps, purchases, clients).items():
            worker = Worker(
                await shop.temporal(),
                task_queue=queue,
                workflows=WORKFLOWS if queue == MAIN_QUEUE else (),
                activities=activities,
                max_concurrent_activities=SLOTS[queue],
                max_cached_workflows=cached_workflows,
                max_heartbeat_throttle_interval=timedelta(seconds=2),
                # How long a run waits for the worker that has it cached, which may be dead.
                sticky_queue_schedule_to_start_timeout=timedelta(seconds=3),
            )
            await stack.enter_async_context(worker)
        yield


def replayer() -> Replayer:
    return Replayer(workflows=WORKFLOWS, data_converter=pydantic_data_converter)


def _activities(
    shop: Shop, steps: Steps, purchases: Purchases, clients: Clients
) -> dict[str, list[Callable[..., Any]]]:
    database, store = shop.database, shop.store
    agents = Agents(database, store, purchases, clients)
    painter = Painter(store, purchases, clients)
    connections = Connections(database, shop.environment)
    pack = PackActivities(PackService(database, store, steps, connections))
    drafts = DraftActivities(DraftService(database, store, connections))
    downloads = DownloadService(database, store, steps, shop.environment)
    art = ArtActivities(ArtService(database, steps))
    generation = GenerationActivities(GenerationService(database, store, steps, agents, painter))
    delivery = DeliveryActivities(DeliveryService(steps, downloads.link_for))
    photos = PhotoActivities(PhotoService(database, steps, agents))
    kit = KitActivities(KitService(shop.home, database, store, steps))
    scenes = SceneActivities(SceneService(database, store, steps, agents, painter))
    settings = partial(load_settings, shop.home)
    pins = PinActivities(
        PinService(database, settings),
        PinDraftService(database, steps, agents, settings),
        PinPostService(database, store, shop.environment, settings),
    )
    sync = SyncActivities(SyncService(database, connections, settings))
    return {
        MAIN_QUEUE: [
            pack.find_standing,
            pack.open_review,
            pack.rule_on,
            pack.finish,
            pack.record_failure,
            art.list_artworks,
            art.select_art,
            delivery.plan_delivery,
            photos.plan_shoot,
            kit.propose_art,
            kit.propose_listing,
            kit.propose_hold,
            kit.write_kit,
            pins.begin_pins,
            pins.rule_on_pins,
            pins.hold_pins,
        ],
        IMAGE_QUEUE: [
            art.prepare_artwork,
            PrintActivities(PrintService(steps)).make_prints,
            delivery.host_prints,
            delivery.bundle_files,
            photos.make_photo,
            photos.make_video,
            pins.plan_pins,
            pins.draw_pin,
            pins.open_pins_review,
        ],
        VENDOR_QUEUE: [
            PlanActivities(PlanService(database, steps, agents)).propose_plan,
            generation.generate,
            generation.make_up_shortfall,
            generation.upscale,
            JudgingActivities(JudgingService(database, steps, agents)).judge_artwork,
            photos.direct_photos,
            WordingActivities(WordingService(steps, agents)).write_listing,
            AdviceActivities(AdviceService(steps, agents)).advise,
            DownloadActivities(downloads).share_full_set,
            drafts.create_draft,
            drafts.upload_to_draft,
            drafts.check_draft,
            LinkActivities(LinkService(database)).check_links,
            scenes.design_scenes,
            scenes.make_scene,
            pins.write_pins,
            pins.post_next_pin,
            sync.read_shop,
        ],
    }
