"""Writes the copy, runs the listing's gates and draws up the kit's manifest."""

from collections import Counter
from collections.abc import Iterator

from services.delivery import Delivery
from services.photos import Photo, Shoot
from shopforge.gates.claims import check_size_claims, texts_of
from shopforge.gates.compliance import check_compliance, discloses_ai
from shopforge.gates.publish import DISCLOSURE_PLACES, artworks_to_look_at, check_before_approval
from shopforge.gates.waivers import with_waivers
from shopforge.listing.copywriter import write_copy
from shopforge.listing.handoff import write_handoff
from shopforge.listing.planner import delivery_notes
from shopforge.messages.art import Selection
from shopforge.messages.base import FileRef, Message, NamedFile
from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.listing import ListedPhoto, Listing
from shopforge.messages.pack import ArtSource, Pack
from shopforge.messages.reviews import Kit, Proposal
from shopforge.store import FileStore

NO_PANEL = GateAnswer(
    name=Gate.BUYER_PANEL,
    subject="listing",
    verdict=Verdict.NOT_RUN,
    reason="No model has read the listing as a buyer would.",
)
PATTERNS_NOTE = "Built-in patterns are for trying ShopForge out: anyone can draw the same ones."


class Parts(Message):
    delivery: Delivery
    shoot: Shoot
    photos: tuple[Photo, ...]
    video: FileRef


class Proposing(Message):
    pack: Pack
    selection: Selection
    parts: Parts | None


def propose(inputs: Proposing, store: FileStore) -> Proposal:
    pack, selection, parts = inputs.pack, inputs.selection, inputs.parts
    proposal = Proposal(artworks=selection.artworks, answers=selection.answers)
    if parts:
        listing = _listing(pack, selection, parts)
        answers = with_waivers(_answers(pack, listing, parts), pack.choices.waivers)
        proposal = Proposal(
            artworks=selection.artworks,
            answers=(*selection.answers, *answers),
            notes=tuple(_notes(pack, selection, parts.delivery)),
            kit=Kit(
                listing=listing,
                promise=parts.delivery.promise,
                files=tuple(_manifest(listing, parts, store)),
                hero_scenes=parts.shoot.hero_scenes,
                disclosed_in=_disclosed_in(listing, parts),
            ),
        )
    return proposal.model_copy(
        update={
            "answers": (*proposal.answers, check_before_approval(proposal)),
            "to_look_at": artworks_to_look_at(proposal),
        }
    )


def _listing(pack: Pack, selection: Selection, parts: Parts) -> Listing:
    brief, choices, shop = pack.brief, pack.choices, pack.settings.shop
    colours = Counter(colour for art in selection.kept for colour in art.picture.colours)
    # A colour describes the pack only if half of its artworks show it.
    shared = [name for name, count in colours.most_common(3) if 2 * count >= len(selection.kept)]
    titles = [art.title for art in selection.kept]
    promise = parts.delivery.promise
    copy = write_copy(brief.theme, brief.style, titles, shared, promise, brief.ai_used, shop)
    return Listing(
        title=choices.title or copy.title,
        description=choices.description or copy.description,
        tags=choices.tags or copy.tags,
        materials=copy.materials,
        price=float(choices.price or shop.price),
        ai_used=brief.ai_used,
        photos=tuple(
            ListedPhoto(
                file=f"photos/{number:02}-{plan.kind.replace('_', '-')}.jpg",
                kind=plan.kind,
                alt_text=plan.alt_text,
            )
            for number, plan in enumerate(parts.shoot.photos, start=1)
        ),
    )


def _answers(pack: Pack, listing: Listing, parts: Parts) -> Iterator[GateAnswer]:
    delivery = parts.delivery
    yield from delivery.answers
    yield from parts.shoot.answers
    texts = texts_of(listing)
    for listed, photo in zip(listing.photos, parts.photos, strict=True):
        yield from (answer.model_copy(update={"subject": listed.file}) for answer in photo.answers)
        texts[listed.file] = "\n".join((*photo.texts, listed.alt_text))
    yield check_size_claims(texts, delivery.promise, delivery.measured, pack.settings.shop.name)
    yield from check_compliance(listing, pack.settings.denylists)
    yield NO_PANEL


def _disclosed_in(listing: Listing, parts: Parts) -> tuple[str, ...]:
    """Read from what was really drawn and bundled, not from what was planned."""
    disclosed = (
        discloses_ai(listing.description),
        any(discloses_ai(" ".join(photo.texts)) for photo in parts.photos),
        discloses_ai(parts.delivery.measured.guide_text),
    )
    return tuple(place for place, found in zip(DISCLOSURE_PLACES, disclosed, strict=True) if found)


def _notes(pack: Pack, selection: Selection, delivery: Delivery) -> Iterator[str]:
    planned = delivery.planned
    yield from delivery_notes(planned.weighed, planned.plan, pack.choices.link or None, pack.id)
    if any(art.picture.crops for art in selection.kept):
        yield "The kit's review/ folder shows each place where lettering was found."
    if pack.brief.source is ArtSource.PATTERNS:
        yield PATTERNS_NOTE


def _manifest(listing: Listing, parts: Parts, store: FileStore) -> Iterator[NamedFile]:
    def entry(name: str, file: FileRef) -> NamedFile:
        return NamedFile(name=name, file=file)

    delivery = parts.delivery
    handoff = write_handoff(listing, delivery.promise, [file.name for file in delivery.files])
    yield entry("listing.json", store.put(f"{listing.model_dump_json(indent=2)}\n".encode()))
    yield entry("listing.txt", store.put(handoff.encode()))
    yield entry("video.mp4", parts.video)
    for listed, photo in zip(listing.photos, parts.photos, strict=True):
        yield entry(listed.file, photo.file)
    for hosted in delivery.files:
        yield entry(f"files/{hosted.name}", hosted.file)
    for printed in delivery.planned.artworks:
        name, picture = printed.art.slug, printed.art.picture
        yield entry(f"masters/{name}{picture.suffix}", picture.master)
        for full in printed.prints.prints:
            yield entry(f"prints/{name}/{full.layout.ratio.file_stem}.jpg", full.file)
        for crop in picture.crops:
            yield entry(f"review/{name}-{crop.name}.jpg", crop.file)
