"""Turns a pack's kept art into a listing kit, and the kit into a proposal for the owner."""

from temporalio import workflow
from temporalio.exceptions import ApplicationError

from workflows.calls import call, call_imaging
from workflows.vendors import CallsVendors

with workflow.unsafe.imports_passed_through():
    from activities.advice import AdviceActivities
    from activities.delivery import DeliveryActivities
    from activities.downloads import DownloadActivities
    from activities.generation import GenerationActivities
    from activities.kit import KitActivities
    from activities.photos import PhotoActivities
    from activities.prints import PrintActivities
    from activities.wording import WordingActivities
    from shopforge.messages.base import Receipt
    from shopforge.messages.runs import (
        BundleOrder,
        DeliveryOrder,
        ItemOrder,
        KitOrder,
        KitParts,
        Order,
        PrintOrder,
        ProposalOrder,
        ShootOrder,
    )

# A delivery is planned from estimated weights. Each time the real files turn out too heavy, the
# next plan allows this much more for them.
WEIGHT_MARGINS = (1.0, 1.04, 1.1, 1.25, 1.6, 3.0, 10.0)


@workflow.defn(name="Kit")
class KitWorkflow(CallsVendors):
    @workflow.init
    def __init__(self, order: KitOrder) -> None:
        super().__init__()
        self._pack_id = order.pack_id
        self._selection = order.art.selection
        self._kept = order.art.kept
        self._advised = order.art.advised
        self._upscaled = order.art.upscaled
        self._shares = order.shares

    @workflow.run
    async def run(self, order: KitOrder) -> Receipt:
        proposing = ProposalOrder(pack_id=self._pack_id, selection=self._selection, parts=None)
        if not self._kept:
            return await self._propose(proposing)
        if not self._advised:
            parts = await self._shoot(await self._make_files())
            return await self._propose(proposing.but(parts=parts))
        direction, shooting = await self._step_beside(
            "Choosing the lead artworks and rooms", self._direct(), self._make_files()
        )
        directed = shooting.but(direction=direction)
        wording, parts = await self._step_beside(
            "Writing the listing", self._write(shooting), self._shoot(directed)
        )
        return await self._advise(proposing.but(parts=parts, wording=wording))

    async def _make_files(self) -> ShootOrder:
        prints = await self._step_each("Making print files", map(self._print, self._kept))
        delivery = await self._deliver(prints)
        if self._shares:
            await self._share(delivery)
        return ShootOrder(pack_id=self._pack_id, selection=self._selection, delivery=delivery)

    async def _print(self, number: int) -> Receipt:
        item, name, enlarged = self._item(self._selection, number), f"Artwork {number}", None
        if self._upscaled:
            enlarged = await self._call_gemini(GenerationActivities.upscale, item, name)
        order = PrintOrder(**dict(item), enlarged=enlarged)
        return await call_imaging(PrintActivities.make_prints, order, name)

    async def _deliver(self, prints: tuple[Receipt, ...]) -> Receipt:
        for margin in WEIGHT_MARGINS:
            plan = await call(
                DeliveryActivities.plan_delivery,
                DeliveryOrder(
                    pack_id=self._pack_id, selection=self._selection, prints=prints, margin=margin
                ),
                "Choose what fits in Etsy's five files",
            )
            hosted = await self._step_each(
                "Making the buyer's files",
                (
                    call_imaging(
                        DeliveryActivities.host_prints, self._item(plan, n), f"Artwork {n}"
                    )
                    for n in self._kept
                ),
            )
            delivery = await call_imaging(
                DeliveryActivities.bundle_files,
                BundleOrder(pack_id=self._pack_id, on=plan, hosted=hosted),
                "ZIPs and the start-here guide",
            )
            if delivery:
                return delivery
        raise ApplicationError("No plan fitted the buyer's files into Etsy's limits.")

    async def _share(self, delivery: Receipt) -> None:
        order, summary = self._order(delivery), "The public bucket, if the pack needs it"
        sharing = self._call_patiently(DownloadActivities.share_full_set, order, summary)
        await self._step("Finishing the buyer's files", sharing)

    async def _direct(self) -> Receipt | None:
        art = self._order(self._selection)
        return await self._call_claude(PhotoActivities.direct_photos, art, "Direct the photos")

    async def _write(self, order: ShootOrder) -> Receipt:
        return await self._call_claude(WordingActivities.write_listing, order, "Write, then check")

    async def _shoot(self, order: ShootOrder) -> KitParts:
        plan = await call(PhotoActivities.plan_shoot, order, "Take a hero scene, plan the photos")
        # The video takes longest, so it starts first.
        filming = call_imaging(PhotoActivities.make_video, self._order(plan.shoot), "Video")
        photographs = (
            call_imaging(PhotoActivities.make_photo, self._item(plan.shoot, n), f"Photo {n}")
            for n in range(1, plan.photos + 1)
        )
        video, *photos = await self._step_each("Making photos and video", [filming, *photographs])
        return KitParts(
            delivery=order.delivery, shoot=plan.shoot, photos=tuple(photos), video=video
        )

    async def _advise(self, order: ProposalOrder) -> Receipt:
        draft = self._order(await self._propose(order))
        advising = self._call_claude(AdviceActivities.advise, draft, "Photos and buyer panel")
        advice = await self._step("Asking the buyer panel", advising)
        return await self._propose(order.but(advice=advice))

    async def _propose(self, order: ProposalOrder) -> Receipt:
        proposing = call(KitActivities.propose_listing, order, "Copy, compliance and claims")
        return await self._step("Checking the listing", proposing)

    def _order(self, on: Receipt) -> Order:
        return Order(pack_id=self._pack_id, on=on)

    def _item(self, on: Receipt, number: int) -> ItemOrder:
        return ItemOrder(pack_id=self._pack_id, on=on, number=number)
