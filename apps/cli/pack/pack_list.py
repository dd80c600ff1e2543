"""Prints many packs, a line for each. It imports little, as `status` has to be quick."""

from collections.abc import Sequence

from apps.cli.output import show
from apps.operations.context import AppContext
from shopforge.messages.etsy.links import LinkState
from shopforge.messages.pack.batches import PackRow
from shopforge.messages.pack.pack import PackState


def headline(pack: PackRow) -> str:
    if pack.review:
        return waiting_at(pack.review, is_correcting=pack.is_correcting)
    return state_in_words(pack.state, pack.link_state)


def waiting_at(review: str, *, is_correcting: bool) -> str:
    if review == "blocked":
        return "blocked, in a correction" if is_correcting else "blocked"
    return f"waiting at the {review} review{' of a correction' if is_correcting else ''}"


def state_in_words(state: PackState, link: LinkState | None) -> str:
    if link is LinkState.UNKNOWN:
        return f"{state}, but it is unknown whether its buyers' link works"
    return f"{state}, but its buyers' link is dead" if link is LinkState.DEAD else state


def show_packs(packs: Sequence[PackRow]) -> None:
    width = max((len(pack.id) for pack in packs), default=0)
    for pack in packs:
        listed = f"  [{pack.listing_status}]" if pack.listing_status else ""
        show(f"{pack.id:<{width}}  {headline(pack)}  ({pack.theme}){listed}")
        if pack.pins_notice:
            show(f"{'':<{width}}  {pack.pins_notice}", colour="yellow")


async def packs_json(context: AppContext, packs: Sequence[PackRow]) -> list[dict[str, object]]:
    async with context.database.snapshot() as reading:
        findings = await reading.reviews.findings_by_pack()

    def as_json(pack: PackRow) -> dict[str, object]:
        kit = context.home.kits / pack.id
        return {
            "id": pack.id,
            "theme": pack.theme,
            "state": pack.state,
            "review": {"kind": pack.review, "revision": pack.revision} if pack.review else None,
            "kit": str(kit) if pack.state is not PackState.WORKING and kit.is_dir() else None,
            **findings[pack.id],
            "cost_usd": float(pack.cost),
            "etsy_listing_id": pack.listing_id,
            "listing_status": pack.listing_status,
            "batch": pack.batch,
            "has_dead_link": pack.link_state is LinkState.DEAD,
            "link_state": pack.link_state,
            "pins": pack.pins_notice,
            "error": pack.error,
        }

    return [as_json(pack) for pack in packs]
