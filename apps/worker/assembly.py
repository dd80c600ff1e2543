"""Joins services, activities and workflows into Temporal workers."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import cv2
from temporalio.client import Client
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.worker import Replayer, Worker

from activities.art import ArtActivities
from activities.delivery import DeliveryActivities
from activities.kit import KitActivities
from activities.pack import PackActivities
from activities.photos import PhotoActivities
from activities.prints import PrintActivities
from apps.operations.shop import Shop
from services.art import ArtService
from services.delivery import DeliveryService
from services.kit import KitService
from services.pack import PackService
from services.photos import PhotoService
from services.prints import PrintService
from services.steps import Steps
from workflows.art import ArtWorkflow
from workflows.kit import KitWorkflow
from workflows.names import IMAGE_QUEUE, MAIN_QUEUE
from workflows.pack import PackWorkflow

WORKFLOWS = (PackWorkflow, ArtWorkflow, KitWorkflow)
# Each thread may hold half a gigabyte of pixels. More cores are for more workers.
MAX_IMAGE_THREADS = 3
MAX_BOOKKEEPING_ACTIVITIES = 10

Activities = list[Callable[..., Any]]


@contextmanager
def workers(shop: Shop, client: Client, *, cached_workflows: int = 200) -> Iterator[list[Worker]]:
    threads = min(os.cpu_count() or 1, MAX_IMAGE_THREADS)
    # One picture to a core is quicker than every core on each picture in turn.
    cv2.setNumThreads(1)
    image_threads = ThreadPoolExecutor(threads, thread_name_prefix="images")
    bookkeeping, imaging = _activities(shop, Steps(shop.database, shop.store, image_threads))
    heartbeat_throttle = timedelta(seconds=2)
    try:
        yield [
            Worker(
                client,
                task_queue=MAIN_QUEUE,
                workflows=WORKFLOWS,
                activities=bookkeeping,
                max_concurrent_activities=MAX_BOOKKEEPING_ACTIVITIES,
                max_cached_workflows=cached_workflows,
                max_heartbeat_throttle_interval=heartbeat_throttle,
                # How long a run waits for the worker that has it cached, which may be dead.
                sticky_queue_schedule_to_start_timeout=timedelta(seconds=3),
            ),
            Worker(
                client,
                task_queue=IMAGE_QUEUE,
                activities=imaging,
                # One more than there are threads, so the next job is at hand when one ends.
                max_concurrent_activities=threads + 1,
                max_heartbeat_throttle_interval=heartbeat_throttle,
            ),
        ]
    finally:
        image_threads.shutdown(wait=False, cancel_futures=True)


def replayer() -> Replayer:
    return Replayer(workflows=WORKFLOWS, data_converter=pydantic_data_converter)


def _activities(shop: Shop, steps: Steps) -> tuple[Activities, Activities]:
    pack = PackActivities(PackService(shop.database, shop.store, steps))
    art = ArtActivities(ArtService(steps))
    prints = PrintActivities(PrintService(steps))
    delivery = DeliveryActivities(DeliveryService(steps))
    photos = PhotoActivities(PhotoService(shop.database, steps))
    kit = KitActivities(KitService(shop.home, shop.store, steps))
    bookkeeping: Activities = [
        pack.find_standing,
        pack.open_review,
        pack.rule_on,
        pack.finish,
        pack.record_failure,
        art.select_art,
        delivery.plan_delivery,
        photos.plan_shoot,
        kit.propose_listing,
        kit.write_kit,
    ]
    imaging: Activities = [
        art.prepare_artwork,
        prints.make_prints,
        delivery.host_prints,
        delivery.bundle_files,
        photos.make_photo,
        photos.make_video,
    ]
    return bookkeeping, imaging
