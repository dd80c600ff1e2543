"""Turns a pack's kept art into a listing kit, and the kit into a proposal for the owner."""

from temporalio import workflow
from temporalio.exceptions import ApplicationError

from workflows.calls import call, call_imaging
from workflows.progress import ReportsProgress

with workflow.unsafe.imports_passed_through():
    from activities.delivery import DeliveryActivities
    from activities.kit import KitActivities
    from activities.photos import PhotoActivities
    from activities.prints import PrintActivities
    from shopforge.messages.base import Receipt
    from shopforge.messages.runs import (
        BundleOrder,
        DeliveryOrder,
        ItemOrder,
        KitOrder,
        KitParts,
        Order,
        ProposalOrder,
        ShootOrder,
    )

# A delivery is planned from estimated weights. Each time the real files turn out too heavy, the
# next plan allows this much more for them.
WEIGHT_MARGINS = (1.0, 1.04, 1.1, 1.25, 1.6, 3.0, 10.0)


@workflow.defn(name="Kit")
class KitWorkflow(ReportsProgress):
    @workflow.init
    def __init__(self, order: KitOrder) -> None:
        super().__init__()
        self._pack_id = order.pack_id
        self._selection = order.art.selection
        self._kept = order.art.kept

    @workflow.run
    async def run(self, order: KitOrder) -> Receipt:
        if not self._kept:
            return await self._propose(None)
        prints = await self._make_prints()
        delivery = await self._deliver(prints)
        shoot, video, photos = await self._shoot(delivery)
        return await self._propose(
            KitParts(delivery=delivery, shoot=shoot, photos=photos, video=video)
        )

    async def _make_prints(self) -> tuple[Receipt, ...]:
        return await self._step_each(
            "Making print files",
            (
                call_imaging(
                    PrintActivities.make_prints, self._item(self._selection, n), f"Artwork {n}"
                )
                for n in self._kept
            ),
        )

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

    async def _shoot(self, delivery: Receipt) -> tuple[Receipt, Receipt, tuple[Receipt, ...]]:
        plan = await call(
            PhotoActivities.plan_shoot,
            ShootOrder(pack_id=self._pack_id, selection=self._selection, delivery=delivery),
            "Take a hero scene and plan the photos",
        )
        # The video takes longest, so it starts first.
        filming = call_imaging(PhotoActivities.make_video, self._order(plan.shoot), "Video")
        photographs = (
            call_imaging(PhotoActivities.make_photo, self._item(plan.shoot, n), f"Photo {n}")
            for n in range(1, plan.photos + 1)
        )
        video, *photos = await self._step_each("Making photos and video", [filming, *photographs])
        return plan.shoot, video, tuple(photos)

    async def _propose(self, parts: KitParts | None) -> Receipt:
        order = ProposalOrder(pack_id=self._pack_id, selection=self._selection, parts=parts)
        proposal = await self._step(
            "Writing and checking the listing",
            call(KitActivities.propose_listing, order, "Copy, compliance and claims"),
        )
        await call(KitActivities.write_kit, self._order(proposal), "The kit's folder")
        return proposal

    def _order(self, on: Receipt) -> Order:
        return Order(pack_id=self._pack_id, on=on)

    def _item(self, on: Receipt, number: int) -> ItemOrder:
        return ItemOrder(pack_id=self._pack_id, on=on, number=number)
