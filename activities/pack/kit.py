"""Builds the proposals that the owner reviews, and writes the kit's folder."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from activities.common.queues import Queue, activity
from db.database import Database
from services.common.limits import under_todays_limits
from services.common.step_cache import StepCache
from services.files.kit_folder import KitFolder
from services.pack import corrections
from shopforge.files.store import FileStore, LostFileError
from shopforge.gates.budget import within_budget
from shopforge.gates.pictures import check_pictures, pairs_to_compare
from shopforge.gates.publish import artworks_to_look_at
from shopforge.home import Home
from shopforge.learning.agreement import spot_check_of
from shopforge.messages.base import FileRef, NamedFile, ResultRef
from shopforge.messages.gates import GateAnswer
from shopforge.messages.holds import Hold
from shopforge.messages.pack.advice import Advice
from shopforge.messages.pack.art import Selection
from shopforge.messages.pack.pack import Pack
from shopforge.messages.pack.plan import Take, latest_of
from shopforge.messages.pack.reviews import ListedArtwork, Proposal, ReviewKind
from shopforge.messages.pack.runs import (
    HoldInput,
    KitContents,
    KitParts,
    PackInput,
    ProposalInput,
    RefInput,
    Selected,
)
from shopforge.messages.settings import Settings
from shopforge.pack.decisions import next_review
from shopforge.pack.generation.retakes import notes_on_rounds, with_retakes
from shopforge.pack.steps.delivery import Delivery
from shopforge.pack.steps.photos import COMPARE, Photo, Shoot
from shopforge.pack.steps.proposal import PROPOSE, ListingWording, Parts, ProposalJob
from shopforge.remedies import Remedy

SPOT_CHECK = "To test the judge, take " + Remedy.SPOT_CHECK() + " before you look at the art."
EARLIER_TAKES = (
    Remedy.SEE_EARLIER_TAKES()
    + " holds the takes that were replaced. "
    + Remedy.USE_EARLIER_TAKE()
    + " goes back to one."
)


def propose_art(selection: Selection, takes: Sequence[Take], budget: GateAnswer) -> Proposal:
    """Builds the art review, which the owner sees before any print is made."""
    latest = latest_of(takes)
    earlier = _files_of("earlier", (take for take in takes if take is not latest[take.number]))
    proposal = Proposal(
        stage=ReviewKind.ART,
        artworks=tuple(with_retakes(selection.artworks, takes)),
        pictures=selection.pictures(),
        answers=(*selection.answers, budget),
        files=(*_manifest(selection), *earlier),
        notes=(*notes_on_rounds(takes), *[EARLIER_TAKES] * bool(earlier)),
    )
    return proposal.but(to_look_at=artworks_to_look_at(proposal))


def propose_hold(pack: Pack, takes: Sequence[Take], hold: Hold) -> Proposal:
    """Builds the review of a held pack. It lists the artworks, so that one can be dropped."""
    names = {number: take.prompt.title for number, take in latest_of(takes).items()}
    names |= {number: each.name for number, each in enumerate(pack.brief.originals, start=1)}
    stage = next_review(pack)
    return Proposal(
        stage=stage,
        hold=hold,
        answers=(hold.answer,) if hold.answer else (),
        artworks=tuple(
            ListedArtwork(number=number, name=name, kept=number not in pack.choices.dropped)
            for number, name in sorted(names.items())
        ),
        # What has been paid for is the owner's, even if they end the pack here.
        files=_files_of("art", takes) if stage is ReviewKind.ART else (),
    )


def _files_of(folder: str, takes: Iterable[Take]) -> tuple[NamedFile, ...]:
    return tuple(
        NamedFile(name=f"{folder}/{take.number:02}-take-{take.take}{made.suffix}", file=made.image)
        for take in takes
        if (made := take.generated) and made.image
    )


def _manifest(selection: Selection) -> Iterator[NamedFile]:
    for folder, artworks in (("art", selection.kept), ("left-out", selection.left_out)):
        for art in artworks:
            name, picture = f"{art.number:02}-{art.slug}", art.picture
            yield NamedFile(name=f"{folder}/{name}{picture.suffix}", file=picture.master)
            for crop in picture.crops:
                yield NamedFile(name=f"review/{name}-{crop.name}.jpg", file=crop.file)


class KitActivities:
    def __init__(
        self,
        home: Home,
        database: Database,
        store: FileStore,
        steps: StepCache,
        settings: Callable[[], Settings] = Settings,
    ) -> None:
        self._home = home
        self._database = database
        self._store = store
        self._steps = steps
        self._settings = settings

    @activity(Queue.MAIN)
    async def propose_art(self, input: RefInput) -> ResultRef:
        async with self._database.snapshot() as reading:
            pack = under_todays_limits(await reading.packs.get(input.pack_id), self._settings)
            spent = (await reading.ledger.spend_of(pack.id)).total
            takes = await reading.takes.all(pack.id)
            unchecked = spot_check_of(await reading.reports.judged_images(pack.id))
        selection = await self._steps.result(Selection, input.on)
        proposal = propose_art(selection, takes, within_budget(spent, pack.budget))
        if unchecked and not pack.choices.is_curating:
            proposal = proposal.but(notes=(SPOT_CHECK, *proposal.notes))
        return await self._steps.keep(proposal)

    @activity(Queue.MAIN)
    async def propose_listing(self, input: ProposalInput) -> ResultRef:
        async with self._database.snapshot() as reading:
            pack = under_todays_limits(await reading.packs.get(input.pack_id), self._settings)
            takes = await reading.takes.all(pack.id)
            spent = (await reading.ledger.spend_of(pack.id)).total
        inputs = ProposalJob(
            pack=pack,
            selection=await self._steps.result(Selection, input.selection),
            parts=await self._parts(input.parts) if input.parts else None,
            wording=await self._steps.result(ListingWording, input.wording)
            if input.wording
            else None,
            advice=await self._steps.result(Advice, input.advice) if input.advice else Advice(),
            takes=tuple(takes),
            spent=spent,
        )
        if inputs.parts and inputs.parts.delivery.received:
            inputs = inputs.but(pictures=await self._check_pictures(inputs.parts))
        # No pack is named, so that after an upgrade the listing must pass the new gates.
        ref, _ = await self._steps.run(PROPOSE, inputs)
        if input.parts:
            kept = tuple(art.number for art in inputs.selection.kept)
            art = Selected(selection=input.selection, kept=kept, advised=pack.brief.advised)
            await self._steps.remember(
                pack.without_words(), KitContents(art=art, parts=input.parts)
            )
            async with self._database.transaction() as transaction:
                await corrections.note_delivery(transaction, pack.id, input.parts.delivery)
        return ref

    @activity(Queue.MAIN)
    async def find_last_kit(self, input: PackInput) -> KitContents | None:
        """Returns what the last kit was made of, if it is whole and only its words have changed."""
        async with self._database.snapshot() as reading:
            pack = under_todays_limits(await reading.packs.get(input.pack_id), self._settings)
            review = await reading.reviews.latest(pack.id)
        files = {entry.file for entry in review.proposal.files} if review else set()
        if await asyncio.to_thread(self._store.lacking, files):
            return None
        return await self._steps.recall(KitContents, pack.without_words())

    @activity(Queue.MAIN)
    async def propose_hold(self, input: HoldInput) -> ResultRef:
        async with self._database.snapshot() as reading:
            hold, pack = input.hold, await reading.packs.get(input.pack_id)
            latest = await reading.reviews.latest(pack.id)
            takes = await reading.takes.all(pack.id)
        if latest and latest.is_final_approval:
            # The approved kit stays in view, and in its folder.
            held = latest.proposal.but(hold=hold, answers=latest.answers)
            return await self._steps.keep(held)
        return await self._steps.keep(propose_hold(pack, takes, hold))

    @activity(Queue.MAIN)
    async def write_kit(self, input: RefInput) -> None:
        """Writes the kit's folder if the worker shares the owner's home. If not, the CLI does."""
        files = (await self._steps.result(Proposal, input.on)).files
        if files and self._store.is_inside(self._home):
            folder = KitFolder(self._home, input.pack_id)
            async with folder.lock():
                # The review opens all the same, and mends or names the file when it is shown.
                with suppress(LostFileError):
                    await asyncio.to_thread(folder.write, files, self._store)

    async def _check_pictures(self, parts: Parts) -> GateAnswer:
        shown = parts.shown
        pairs = pairs_to_compare(shown, parts.delivery.received)
        compared = await self._steps.run_each(COMPARE, [*pairs.values()])
        alike = {each for each, (_, found) in zip(pairs, compared, strict=True) if found.is_alike}
        return check_pictures(shown, alike)

    async def _parts(self, refs: KitParts) -> Parts:
        return Parts(
            delivery=await self._steps.result(Delivery, refs.delivery),
            shoot=await self._steps.plan(Shoot, refs.shoot),
            photos=await self._steps.results(Photo, refs.photos),
            video=await self._steps.result(FileRef, refs.video),
        )
