"""What models add once the listing is there to be looked at."""

import asyncio
from collections.abc import Iterator

from db.database import Database
from services.agents import Agents
from services.purchases import Payer
from services.recall import recall_for
from services.steps import Steps
from shopforge.agents import judging, panel, writing
from shopforge.learning.guidance import listing_confidence
from shopforge.messages.advice import Advice, Opinion
from shopforge.messages.base import NamedFile, Receipt
from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.listing import Listing, PhotoKind
from shopforge.messages.pack import Pack
from shopforge.messages.reviews import Proposal
from shopforge.messages.runs import Order

# What a buyer looks at before deciding: the first photo of each of these kinds.
SEEN_BY_BUYERS = (PhotoKind.HERO, PhotoKind.DETAIL, PhotoKind.CONTENTS, PhotoKind.SIZE_GUIDE)


class AdviceService:
    def __init__(self, database: Database, steps: Steps, agents: Agents) -> None:
        self._database = database
        self._steps = steps
        self._agents = agents

    async def advise(self, order: Order) -> Receipt:
        pack = await self._steps.pack(order.pack_id)
        proposal = await self._steps.result(Proposal, order.on)
        # Opinions of a listing that has to change anyway would be money wasted.
        if proposal.kit is None or proposal.open_blocks:
            return await self._steps.keep(Advice())
        payer, listing = Payer.of(pack), proposal.kit.listing
        files = {entry.name: entry.file for entry in proposal.files}
        photos = tuple(
            NamedFile(name=f"Photo {number}", file=files[photo.file])
            for number, photo in enumerate(listing.photos, start=1)
        )
        faults, opinions, handoff = await asyncio.gather(
            self._agents.ask(payer, judging.inspect_photos(listing.photos, photos)),
            self._convene_panel(pack, listing, photos),
            self._agents.ask(payer, writing.hand_off(proposal, listing)),
        )
        return await self._steps.keep(
            Advice(
                answers=tuple(_photo_answers(listing, faults)),
                opinions=opinions,
                handoff=handoff.note if handoff else "",
            )
        )

    async def _convene_panel(
        self, pack: Pack, listing: Listing, photos: tuple[NamedFile, ...]
    ) -> tuple[Opinion, ...]:
        kinds = [photo.kind for photo in listing.photos]
        seen = tuple(photos[kinds.index(kind)] for kind in SEEN_BY_BUYERS if kind in kinds)
        confidence = listing_confidence(await recall_for(self._database, pack))
        personas = pack.snapshot.personas[: panel.panel_size(confidence)]
        replies = await asyncio.gather(
            *(self._agents.ask(Payer.of(pack), panel.ask_buyer(p, listing, seen)) for p in personas)
        )
        return tuple(
            Opinion(persona=persona.name, **dict(reply))
            for persona, reply in zip(personas, replies, strict=True)
            if reply
        )


def _photo_answers(listing: Listing, reply: judging.PhotoFaults | None) -> Iterator[GateAnswer]:
    answer = Gate.PHOTO_LAYOUT.answer
    if reply is None:
        yield answer("photos", Verdict.NOT_RUN, "The model gave no usable check of the photos.")
    elif not reply.faults:
        yield answer("photos", Verdict.PASS, "A model looked at the photos and found no fault.")
    for found in reply.faults if reply else ():
        yield answer(
            listing.photos[found.photo - 1].file, Verdict.FLAG, f"A model saw: {found.fault}"
        )
