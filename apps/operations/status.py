"""What state packs are in."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

from apps.operations.patience import poll
from apps.operations.pin_status import pin_notices
from apps.operations.shop import Shop
from apps.stack.control import worker_trouble
from services.connections import Connections
from services.kit_folder import KitFolder
from shopforge.errors import OutageError, ShopForgeError
from shopforge.messages.drafts import Draft, DraftState
from shopforge.messages.holds import Vendor
from shopforge.messages.links import LinkCheck
from shopforge.messages.pack import Pack, PackState
from shopforge.messages.reviews import ListedArtwork, Proposal, Review
from shopforge.messages.runs import Progress

# A pack's row is written just before its run starts.
RUN_START_GRACE = timedelta(seconds=10)
PROGRESS_SECONDS = 1


@dataclass(frozen=True)
class PackStatus:
    pack: Pack
    latest_review: Review | None
    temporal_link: str | None
    cost: Decimal
    listing_id: int | None
    draft: Draft | None
    link_check: LinkCheck | None
    pins_notice: str | None
    # As `sync` last read it.
    listing_state: str | None
    # Set when the folder holds the latest revision.
    kit_path: Path | None = None
    progress: Progress | None = None

    @property
    def open_review(self) -> Review | None:
        return self.latest_review if self.pack.state is PackState.WAITING else None

    @property
    def is_being_sent(self) -> bool:
        return self.draft is not None and self.draft.state is DraftState.SENDING

    @property
    def has_dead_link(self) -> bool:
        return self.link_check is not None and self.link_check.is_dead

    @property
    def proposal(self) -> Proposal:
        """Empty while the pack works, when the last one is out of date."""
        if self.latest_review is None or self.pack.state is PackState.WORKING:
            return Proposal()
        return self.latest_review.proposal

    @property
    def artworks(self) -> tuple[ListedArtwork, ...]:
        if self.latest_review and self.latest_review.proposal.artworks:
            return self.latest_review.proposal.artworks
        return tuple(
            ListedArtwork(number=number, name=original.name, kept=True)
            for number, original in enumerate(self.pack.brief.originals, start=1)
        )


async def all_statuses(shop: Shop) -> list[PackStatus]:
    """Writes no kit, and asks Temporal about working packs only, so it stays quick."""
    async with shop.database.snapshot() as reading:
        packs, reviews = await reading.packs.all(), await reading.reviews.latest_by_pack()
        costs = await reading.ledger.settled_by_account()
        listings, drafts = await reading.listings.by_pack(), await reading.drafts.by_pack()
        link_checks = await reading.link_checks.by_pack()
        notices, states = await pin_notices(reading), await reading.figures.last_states()
    statuses = []
    for pack in packs:
        status = PackStatus(
            pack,
            reviews.get(pack.id),
            shop.temporal_link(pack.id),
            costs.get(pack.id, Decimal(0)),
            listings.get(pack.id),
            drafts.get(pack.id),
            link_checks.get(pack.id),
            notices.get(pack.id),
            states.get(listings.get(pack.id, 0)),
        )
        if pack.state is PackState.WORKING:
            status = await _checked_against_run(shop, status)
        folder = KitFolder(shop.home, pack.id)
        is_written = bool(files := status.proposal.files) and folder.holds(files)
        statuses.append(replace(status, kit_path=folder.path if is_written else None))
    return statuses


async def revoked_vendors(shop: Shop) -> list[Vendor]:
    """A Schedule that loses its token stops, and no pack is held to say so."""
    connections = Connections(shop.database, shop.environment)
    return [
        vendor
        for vendor in (Vendor.ETSY, Vendor.PINTEREST)
        if await connections.is_connected(vendor) and await connections.is_revoked(vendor)
    ]


async def status_of(shop: Shop, pack_id: str) -> PackStatus:
    """Brings the kit's folder up to date too: the worker may have another home."""
    # First, so that an id that is no pack's never becomes a path.
    await _stored(shop, pack_id)
    folder = KitFolder(shop.home, pack_id)
    # Read under the folder's lock, so that an older kit cannot be written over a newer one.
    async with folder.lock():
        status = await _stored(shop, pack_id)
        if files := status.proposal.files:
            await asyncio.to_thread(folder.write, files, shop.store)
            status = replace(status, kit_path=folder.path)
    if status.pack.state is PackState.WORKING:
        from apps.operations.runs import health_of, progress_of

        status = replace(status, progress=await progress_of(shop, await health_of(shop, pack_id)))
    return await _checked_against_run(shop, status)


async def state_of(shop: Shop, pack_id: str) -> PackStatus:
    """The status without the kit's path."""
    return await _checked_against_run(shop, await _stored(shop, pack_id))


async def follow(shop: Shop, pack_id: str, on_progress: Callable[[Progress], None]) -> PackStatus:
    """Waits until the pack is no longer working."""
    watching_run = asyncio.create_task(_watch_run(shop, pack_id, on_progress))

    async def settled() -> PackStatus | None:
        nonlocal watching_run
        async with shop.database.snapshot() as reading:
            is_working = (await reading.packs.get(pack_id)).state is PackState.WORKING
        if is_working and (trouble := worker_trouble(shop.home)):
            raise ShopForgeError(trouble)
        if is_working and not watching_run.done():
            return None
        status = await status_of(shop, pack_id)
        if status.pack.state is not PackState.WORKING or status.pack.error:
            return status
        if watching_run.done():
            watching_run = asyncio.create_task(_watch_run(shop, pack_id, on_progress))
        return None

    try:
        return await poll(settled)
    finally:
        watching_run.cancel()


async def _watch_run(shop: Shop, pack_id: str, report: Callable[[Progress], None]) -> None:
    """Reports progress until the run is seen to have ended or stuck."""
    from apps.operations.runs import health_of, progress_of

    while True:
        with suppress(OutageError):
            health = await health_of(shop, pack_id)
            if health.ended or health.stuck:
                return
            if progress := await progress_of(shop, health):
                report(progress)
        await asyncio.sleep(PROGRESS_SECONDS)


async def _stored(shop: Shop, pack_id: str) -> PackStatus:
    async with shop.database.snapshot() as reading:
        pack, review = await reading.packs.get(pack_id), await reading.reviews.latest(pack_id)
        cost = (await reading.ledger.spend_of(pack_id)).settled
        listing_id, draft = await reading.listings.of(pack_id), await reading.drafts.find(pack_id)
        check = await reading.link_checks.find(pack_id)
        notice = (await pin_notices(reading)).get(pack_id)
        state = (await reading.figures.last_states()).get(listing_id or 0)
    link = shop.temporal_link(pack_id)
    return PackStatus(pack, review, link, cost, listing_id, draft, check, notice, state)


async def _checked_against_run(shop: Shop, status: PackStatus) -> PackStatus:
    """A run that was terminated, or whose code fails, cannot say so in Postgres."""
    pack = status.pack
    if not pack.state.is_live:
        return status
    from apps.operations.runs import health_of

    health = await health_of(shop, pack.id)
    if health.stuck:
        error = "Its workflow code fails each time a worker tries it. See `replay`, then `retry`."
        return replace(status, pack=pack.model_copy(update={"error": error}))
    if health.ended:
        async with shop.database.snapshot() as reading:
            changed_at, now = await reading.packs.last_change(pack.id)
        # A run that ended before the last change is the one that a new run is about to follow.
        if now - changed_at > RUN_START_GRACE or health.was_stopped_after(changed_at):
            error = f"Its run in Temporal is {health.ended}."
            failed = pack.model_copy(update={"state": PackState.FAILED, "error": error})
            return replace(status, pack=failed)
    return status
