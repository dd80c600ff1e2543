"""Shows pins to the owner: their status, their calendar, and their folders and exports."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from apps.operations.context import AppContext
from apps.operations.pack.kit_files import Entries
from apps.operations.pins.notices import pin_notices
from db.database import Transaction
from services.common.connections import Connections
from services.common.standby import require_not_on_standby
from services.common.vendor_health import recording_status
from services.files.kit_folder import KitFolder
from services.files.repairs import mending_files, read_file
from services.pins.queue import LOOKBACK, status_of
from shopforge.errors import UnusableInputError
from shopforge.files.public_bucket import BucketError, PublicBucket
from shopforge.messages.base import NamedFile
from shopforge.messages.holds import Vendor
from shopforge.messages.pins.pins import NOTICE, PickedPin, Pin, PinSet, PinState
from shopforge.messages.pins.runs import PinsStage
from shopforge.pins.calendar import describe_deferred
from shopforge.pins.handoff import write_bulk_csv, write_caption

CAPTIONS = "captions.txt"
OVERVIEW = "all.jpg"
BULK_CSV = "pinterest.csv"


@dataclass(frozen=True)
class Pause:
    """Holds every pack's pins."""

    reason: str
    until: datetime


@dataclass(frozen=True)
class PinsStatus:
    pin_set: PinSet
    stage: PinsStage
    # Of every take, in the order that they go out.
    picked: list[PickedPin]
    pause: Pause | None
    # Whether deferred pins are near enough for the next export.
    is_export_due: bool

    @property
    def exported(self) -> list[PickedPin]:
        """The pins of the latest export."""
        return [each for each in self.in_state(PinState.EXPORTED) if each.is_in_export]

    @property
    def deferral(self) -> str:
        """What to tell the owner of deferred pins, if there are any."""
        if not self.is_export_due:
            return describe_deferred(self.picked)
        left_out = " Those of the last export will be left out." if self.exported else ""
        return f"The next pins are due to be exported.{left_out}"

    def in_state(self, *states: PinState) -> list[PickedPin]:
        """The latest take's pins that are in these states. Decisions apply only to that take."""
        return [p for p in self.picked if p.take == self.pin_set.take and p.state in states]


@dataclass(frozen=True)
class PinCalendar:
    pins: list[PickedPin]
    # The packs whose pins wait for the owner.
    waiting: list[PinsStatus]
    pause: Pause | None


@dataclass(frozen=True)
class ExportedPins:
    folder: Path
    # None where the images have no public address.
    csv: Path | None
    # Where the owner still has to put the images.
    upload_to: str | None


async def pins_status(context: AppContext, pack_id: str) -> PinsStatus:
    async with context.database.snapshot() as reading:
        return await _status(reading, await reading.pins.get_set(pack_id))


async def pin_calendar(context: AppContext) -> PinCalendar:
    async with context.database.snapshot() as reading:
        sets = [await reading.pins.get_set(each) for each in sorted(await pin_notices(reading))]
        statuses = [await _status(reading, each) for each in sets]
        waiting = [
            each
            for each in statuses
            if each.stage in (PinsStage.IN_REVIEW, PinsStage.HELD)
            or each.in_state(PinState.REFUSED)
            or each.in_state(PinState.UNKNOWN)
            or each.is_export_due
        ]
        return PinCalendar(await reading.pins.on_calendar(LOOKBACK), waiting, await _pause(reading))


async def write_review_folder(context: AppContext, pin_set: PinSet) -> Path | None:
    if (proposal := pin_set.proposal) is None:
        return None
    captions = "".join(write_caption(pin, pin.file_name) for pin in proposal.pins)
    images = (
        NamedFile(name=OVERVIEW, file=proposal.overview),
        *(NamedFile(name=pin.file_name, file=pin.image) for pin in proposal.pins),
    )
    return await _write(context, f"{pin_set.pack_id}.pins", images, {CAPTIONS: captions.encode()})


async def write_export(
    context: AppContext, status: PinsStatus, image_url: str | None
) -> ExportedPins | None:
    """Writes the exported pins' images and captions to a folder.

    `image_url` is a folder on the web that the owner will copy the images to.

    Returns None if every pin is deferred, so that there is nothing to write yet.
    """
    pack_id, exported = status.pin_set.pack_id, status.exported
    if not exported:
        return None
    images = [NamedFile(name=_public_name(pack_id, p.pin), file=p.pin.image) for p in exported]
    pairs = list(zip(exported, images, strict=True))
    captions = "".join(write_caption(each.pin, image.name, each.slot) for each, image in pairs)
    documents = {CAPTIONS: captions.encode()}
    if image_url:
        addresses = [f"{image_url.rstrip('/')}/{image.name}" for image in images]
    else:
        try:
            addresses = await _in_public_bucket(context, images)
        except BucketError as error:
            raise UnusableInputError(error.detail) from None
    if addresses:
        documents[BULK_CSV] = write_bulk_csv(zip(exported, addresses, strict=True))
    folder = await _write(context, f"{pack_id}.pins-export", images, documents)
    return ExportedPins(folder, folder / BULK_CSV if addresses else None, image_url)


async def _in_public_bucket(context: AppContext, images: list[NamedFile]) -> list[str]:
    """The images' addresses there, or none if the shop has no such bucket."""
    if (bucket := PublicBucket.open(context.environment)) is None:
        return []
    await require_not_on_standby(context.database, context.environment)
    keys = [f"pins/{image.name}" for image in images]
    for key, image in zip(keys, images, strict=True):
        jpeg = await read_file(context.database, context.store, image.file)
        async with recording_status(context.database, context.environment, Vendor.BUCKET):
            await asyncio.to_thread(bucket.put, key, jpeg, "image/jpeg")
    return [bucket.link_to(key) for key in keys]


def _public_name(pack_id: str, pin: Pin) -> str:
    """Names a pin's image uniquely, so that all packs and takes can share one folder."""
    return f"{pack_id}-{pin.number:02}-{pin.image.sha256[:8]}.jpg"


async def _write(
    context: AppContext, name: str, images: Iterable[NamedFile], documents: dict[str, bytes]
) -> Path:
    # Beside the kit. No pack's id has a dot in it.
    folder = KitFolder(context.home, name)

    def write() -> None:
        stored = (
            NamedFile(name=key, file=context.store.put(data)) for key, data in documents.items()
        )
        folder.write((*images, *stored), context.store)

    async with folder.lock():
        await mending_files(context.database, context.store, write)
    return folder.path


async def _status(reading: Transaction, pin_set: PinSet) -> PinsStatus:
    stage = (await status_of(reading, pin_set.pack_id)).stage
    pause = await _pause(reading) if stage is not PinsStage.DONE else None
    is_export_due = bool(await reading.pins.deferred(NOTICE, pin_set.pack_id))
    picked = await reading.pins.of_pack(pin_set.pack_id)
    return PinsStatus(pin_set, stage, picked, pause, is_export_due)


async def _pause(reading: Transaction) -> Pause | None:
    if (wait := await reading.vendors.pause_of(Vendor.PINTEREST)) is None:
        return None
    return Pause(wait.reason, await reading.pins.now() + timedelta(seconds=wait.seconds))


WEEK = 7


@dataclass(frozen=True)
class CalendarDay:
    date: date
    pins: list[PickedPin]


def in_weeks(pins: Sequence[PickedPin], today: date) -> list[list[CalendarDay]]:
    """Lays pins out in weeks from Monday, in local time: this week, and each that has a pin."""
    dated = [(each.slot.astimezone().date(), each) for each in pins]
    days = {today, *(day for day, _ in dated)}
    return [
        [
            CalendarDay(day, [each for its_day, each in dated if its_day == day])
            for day in (monday + timedelta(days=n) for n in range(WEEK))
        ]
        for monday in sorted({day - timedelta(days=day.weekday()) for day in days})
    ]


async def can_post(context: AppContext) -> bool:
    return await Connections(context.database, context.environment).is_connected(Vendor.PINTEREST)


def exported_files(context: AppContext, pin_set: PinSet) -> Entries:
    """Reads the files that `write_export` last wrote."""
    folder = KitFolder(context.home, f"{pin_set.pack_id}.pins-export").path
    if not folder.is_dir():
        raise UnusableInputError("These pins have no export on this machine. Export them again.")
    return [(path.name, path.read_bytes()) for path in sorted(folder.iterdir()) if path.is_file()]
