"""Gathers a pack's finished parts into a proposal, and writes the kit's folder."""

import asyncio

from services.delivery import Delivery
from services.kit_folder import KitFolder
from services.photos import Photo, Shoot
from services.proposal import Parts, Proposing, propose
from services.steps import Step, Steps
from shopforge.home import Home
from shopforge.messages.art import Selection
from shopforge.messages.base import FileRef, Receipt
from shopforge.messages.pack import PackState
from shopforge.messages.reviews import Proposal
from shopforge.messages.runs import KitParts, Order, ProposalOrder
from shopforge.store import FileStore

PROPOSE = Step("propose listing", 1, Proposal, propose, holds_images=False)


class KitService:
    def __init__(self, home: Home, store: FileStore, steps: Steps) -> None:
        self._home = home
        self._store = store
        self._steps = steps

    async def propose_listing(self, order: ProposalOrder) -> Receipt:
        pack = await self._steps.pack(order.pack_id)
        inputs = Proposing(
            pack=pack.model_copy(update={"state": PackState.WORKING}),
            selection=await self._steps.result(Selection, order.selection),
            parts=await self._parts(order.parts) if order.parts else None,
        )
        receipt, _ = await self._steps.run(PROPOSE, inputs)
        return receipt

    async def write_kit(self, order: Order) -> None:
        """Only on the owner's own machine. Elsewhere the CLI writes it, when it is asked for."""
        kit = (await self._steps.result(Proposal, order.on)).kit
        if kit and self._store.is_inside(self._home):
            folder = KitFolder(self._home, order.pack_id)
            async with folder.lock():
                await asyncio.to_thread(folder.write, kit, self._store)

    async def _parts(self, receipts: KitParts) -> Parts:
        return Parts(
            delivery=await self._steps.result(Delivery, receipts.delivery),
            shoot=await self._steps.result(Shoot, receipts.shoot),
            photos=await self._steps.results(Photo, receipts.photos),
            video=await self._steps.result(FileRef, receipts.video),
        )
