"""Turns a pack's kept art into a listing kit, and the kit into a proposal for the owner."""

import asyncio
from collections.abc import Awaitable

from temporalio import workflow
from temporalio.exceptions import ApplicationError

from workflows.common.calls import call
from workflows.common.vendors import CallsVendors
from workflows.pack.batch import advance_batch

with workflow.unsafe.imports_passed_through():
    from activities.pack.advice import AdviceActivities
    from activities.pack.delivery import DeliveryActivities
    from activities.pack.downloads import DownloadActivities
    from activities.pack.generation import GenerationActivities
    from activities.pack.kit import KitActivities
    from activities.pack.photos import PhotoActivities
    from activities.pack.prints import PrintActivities
    from activities.pack.wording import WordingActivities
    from shopforge.messages.base import ResultRef
    from shopforge.messages.pack.runs import (
        DeliveryInput,
        ItemInput,
        KitInput,
        KitParts,
        PlannedPrints,
        PrintInput,
        ProposalInput,
        RefInput,
        ShootInput,
    )

# A delivery is planned from estimated weights, whose sum may be 1% short. Each time the real files
# turn out too heavy, the next plan allows more for them.
WEIGHT_MARGINS = (1.01, 1.04, 1.1, 1.25, 1.6, 3.0, 10.0)


@workflow.defn(name="Kit")
class KitWorkflow(CallsVendors):
    @workflow.init
    def __init__(self, input: KitInput) -> None:
        super().__init__()
        self._pack_id = input.pack_id
        self._selection = input.art.selection
        self._kept = input.art.kept
        self._advised = input.art.advised
        self._to_upscale = input.art.to_upscale
        self._made = input.parts
        self._shares = input.shares
        self._batch = input.batch

    @workflow.run
    async def run(self, input: KitInput) -> ResultRef:
        proposal = ProposalInput(pack_id=self._pack_id, selection=self._selection, parts=None)
        if not self._kept:
            return await self._propose(proposal)
        if not self._advised:  # Without Claude, templates stage the photos and write the copy.
            parts = await self._make_photos(await self._make_files())
            return await self._propose(proposal.but(parts=parts))
        # The photos wait for the director, and the writer only for the files.
        directing = asyncio.create_task(self._direct_photos())
        try:
            files = await self._make_files()
            photographing = self._make_directed_photos(files, directing)
            wording, parts = await self._step_beside(
                "Writing the listing", self._write_listing(files), photographing
            )
        finally:
            directing.cancel()
        return await self._propose_with_advice(proposal.but(parts=parts, wording=wording))

    async def _make_files(self) -> ShootInput:
        """Makes the print files, and from them the files that a buyer downloads."""
        if self._made:
            delivery = self._made.delivery
        else:
            delivery = await self._make_delivery(await self._print_all())
            if self._shares:
                await self._share_full_set(delivery)
        return ShootInput(pack_id=self._pack_id, selection=self._selection, delivery=delivery)

    async def _print_all(self) -> tuple[ResultRef, ...]:
        art = self._input_on(self._selection)
        planning = call(PrintActivities.plan_prints, art, summary="Ratios, crops and borders")
        planned = await self._step("Laying out the prints", planning)
        printing = (self._make_prints(planned, number) for number in self._kept)
        return await self._step_each("Making print files", printing)

    async def _make_prints(self, planned: PlannedPrints, number: int) -> ResultRef:
        if number in planned.printed:
            return planned.printed[number]
        item, name, enlarged = self._item(self._selection, number), f"Artwork {number}", None
        if number in self._to_upscale:
            enlarged = await self._call_gemini(GenerationActivities.upscale, item, summary=name)
        input = PrintInput(**dict(item), plan=planned.plan, enlarged=enlarged)
        return await call(PrintActivities.make_prints, input, summary=name)

    async def _make_delivery(self, prints: tuple[ResultRef, ...]) -> ResultRef:
        for margin in WEIGHT_MARGINS:
            planned = await call(
                DeliveryActivities.plan_delivery,
                DeliveryInput(
                    pack_id=self._pack_id, selection=self._selection, prints=prints, margin=margin
                ),
                summary="Choose what fits in Etsy's five files",
            )
            hosting = (self._host_prints(planned.plan, number) for number in planned.to_host)
            await self._step_each("Making the buyer's files", hosting)
            bundling = call(
                DeliveryActivities.bundle_files,
                self._input_on(planned.plan),
                summary="ZIPs and the start-here guide",
            )
            delivery = await self._step("Packing the buyer's files", bundling)
            if delivery:
                return delivery
        raise ApplicationError("No plan fitted the buyer's files into Etsy's limits.")

    async def _host_prints(self, plan: ResultRef, number: int) -> None:
        item = self._item(plan, number)
        await call(DeliveryActivities.host_prints, item, summary=f"Artwork {number}")

    async def _share_full_set(self, delivery: ResultRef) -> None:
        input, summary = self._input_on(delivery), "The public bucket, if the pack needs it"
        sharing = self._call_vendor(DownloadActivities.share_full_set, input, summary=summary)
        await self._step("Finishing the buyer's files", sharing)

    async def _direct_photos(self) -> ResultRef | None:
        art = self._input_on(self._selection)
        return await self._call_claude(
            PhotoActivities.direct_photos, art, summary="Direct the photos"
        )

    async def _write_listing(self, input: ShootInput) -> ResultRef:
        return await self._call_claude(
            WordingActivities.write_listing, input, summary="Write, then check"
        )

    async def _make_directed_photos(
        self, files: ShootInput, directing: Awaitable[ResultRef | None]
    ) -> KitParts:
        direction = await self._step("Choosing the lead artworks and rooms", directing)
        return await self._make_photos(files.but(direction=direction))

    async def _make_photos(self, input: ShootInput) -> KitParts:
        plan = await call(
            PhotoActivities.plan_shoot, input, summary="Take a hero scene, plan the photos"
        )
        if self._batch:
            await advance_batch(self._batch)
        if self._made and self._made.shoot == plan.shoot:
            return self._made
        # The video takes longest, so it starts first.
        filming = call(PhotoActivities.make_video, self._input_on(plan.shoot), summary="Video")
        photographs = (
            call(PhotoActivities.make_photo, self._item(plan.shoot, n), summary=f"Photo {n}")
            for n in range(1, plan.photos + 1)
        )
        video, *photos = await self._step_each("Making photos and video", [filming, *photographs])
        return KitParts(
            delivery=input.delivery, shoot=plan.shoot, photos=tuple(photos), video=video
        )

    async def _propose_with_advice(self, input: ProposalInput) -> ResultRef:
        """Shows Claude the finished listing, and adds its advice to the proposal."""
        draft = self._input_on(await self._propose(input))
        advising = self._call_claude(
            AdviceActivities.advise, draft, summary="Photos and buyer panel"
        )
        advice = await self._step("Asking the buyer panel", advising)
        return await self._propose(input.but(advice=advice))

    async def _propose(self, input: ProposalInput) -> ResultRef:
        proposing = call(
            KitActivities.propose_listing, input, summary="Copy, compliance and claims"
        )
        return await self._step("Checking the listing", proposing)

    def _input_on(self, on: ResultRef) -> RefInput:
        return RefInput(pack_id=self._pack_id, on=on)

    def _item(self, on: ResultRef, number: int) -> ItemInput:
        return ItemInput(pack_id=self._pack_id, on=on, number=number)
