"""The step that writes the copy, runs the listing's gates and lists the kit's files."""

from collections.abc import Iterator
from decimal import Decimal

from shopforge.files.store import FileStore
from shopforge.gates.budget import within_budget
from shopforge.gates.claims import check_size_claims, texts_of
from shopforge.gates.compliance import check_compliance
from shopforge.gates.delivery import check_upload
from shopforge.gates.panel import check_panel
from shopforge.gates.pictures import Shown, check_borders_told
from shopforge.gates.publish import DISCLOSURE_PLACES, artworks_to_look_at, check_before_approval
from shopforge.gates.technical import undisclosed_ai
from shopforge.gates.waivers import with_waivers
from shopforge.imaging.colours import shared_colours
from shopforge.listing.art_attributes import art_attributes, notes_on_unknown_values
from shopforge.listing.art_descriptions import describing_the_art
from shopforge.listing.attributes import attribute_values
from shopforge.listing.copywriter import write_copy
from shopforge.listing.etsy_rules import ROOMS_NOTICE
from shopforge.listing.headings import heading_of
from shopforge.listing.listing_file import write_handoff
from shopforge.listing.naming import OTHERS_WORK_NOTE, caption_of, may_be_others_work
from shopforge.listing.notices import Notices
from shopforge.listing.photo_order import photo_keys
from shopforge.listing.planner import delivery_notes
from shopforge.listing.search_terms import SearchTerms
from shopforge.listing.undrawn import notes_on_undrawn_words
from shopforge.listing.variants import notes_on, result_of
from shopforge.messages.base import FileRef, Message, NamedFile
from shopforge.messages.gates import GateAnswer
from shopforge.messages.learning.experiments import Factor
from shopforge.messages.pack.advice import Advice
from shopforge.messages.pack.art import Selection
from shopforge.messages.pack.listing import ClaudesWords, Copy, ListedPhoto, Listing, Promise
from shopforge.messages.pack.pack import ArtSource, Pack
from shopforge.messages.pack.pictures import ReviewedPicture
from shopforge.messages.pack.plan import Take
from shopforge.messages.pack.reviews import Kit, Proposal
from shopforge.messages.pack.scenes import OwnScene
from shopforge.pack.generation.authorship import write_authorship
from shopforge.pack.layouts import notes_on_forced_crops, notes_on_framing
from shopforge.pack.photo_list import list_photos
from shopforge.pack.restyle import claudes_words_in
from shopforge.pack.reuse import write_reused_authorship
from shopforge.pack.steps.delivery import Delivery
from shopforge.pack.steps.photos import Photo, Shoot
from shopforge.remedies import ProseField, Remedy
from shopforge.steps.step import Step


class ListingWording(Message):
    words: Copy
    written: ClaudesWords | None = None
    answers: tuple[GateAnswer, ...] = ()
    notes: tuple[ProseField, ...] = ()


def template_copy(
    pack: Pack, selection: Selection, delivery: Delivery, written: ClaudesWords | None = None
) -> Copy:
    """The copy, with any words of Claude's in it. Sizes and notices always come from code."""
    return write_copy(search_terms(pack, selection, delivery.promise), pack.settings, written)


def description_of(pack: Pack, shown: Proposal) -> str:
    """The description that the pack's style would give the kit that a review shows."""
    assert shown.kit, "only a kit has a description"
    terms = search_terms(pack, shown, shown.kit.promise.but(units=pack.settings.listing.units))
    return write_copy(terms, pack.settings, claudes_words_in(shown, pack)).description


def search_terms(pack: Pack, art: Selection | Proposal, promise: Promise) -> SearchTerms:
    kept = {artwork.number: artwork.name for artwork in art.artworks if artwork.kept}
    pictures = art.pictures() if isinstance(art, Selection) else art.pictures
    return SearchTerms(
        theme=pack.theme,
        style=pack.brief.style,
        captions=[caption_of(pack, number, name) for number, name in kept.items()],
        colours=shared_colours([each.colours for each in pictures if each.number in kept], most=3),
        promise=promise,
        ai_used=pack.brief.ai_used,
    )


def with_owners_edits(copy: Copy, pack: Pack) -> Copy:
    chosen = pack.choices
    return copy.but(
        title=chosen.title or copy.title,
        description=chosen.description or copy.description,
        tags=chosen.tags or copy.tags,
    )


PATTERNS_NOTE = "Built-in patterns are for trying ShopForge out: anyone can draw the same ones."


class Parts(Message):
    delivery: Delivery
    shoot: Shoot
    photos: tuple[Photo, ...]
    video: FileRef

    @property
    def shown(self) -> list[Shown]:
        """Each appearance of an artwork, in a photo, the video or the guide."""
        plans = self.shoot.photos
        keys = photo_keys(plan.kind for plan in plans)
        places = [
            *((f"the photo {key}", plan.artworks) for key, plan in zip(keys, plans, strict=True)),
            ("the video", self.shoot.video.artworks),
            ("the guide", self.delivery.shown),
        ]
        return [Shown(place=place, art=art) for place, arts in places for art in arts]


class ProposalJob(Message):
    pack: Pack
    selection: Selection
    parts: Parts | None
    wording: ListingWording | None
    advice: Advice
    takes: tuple[Take, ...]
    spent: Decimal
    # Whether the pictures show what the buyer gets.
    pictures: GateAnswer | None = None


def propose(inputs: ProposalJob, store: FileStore) -> Proposal:
    pack, selection, parts = inputs.pack, inputs.selection, inputs.parts
    proposal = Proposal(artworks=selection.artworks, answers=selection.answers)
    if parts:
        hero = parts.shoot.photos[0]
        listed = list_photos(parts.shoot.photos, parts.photos, pack.choices)
        parts = parts.but(shoot=parts.shoot.but(photos=listed.plans), photos=listed.photos)
        wording = inputs.wording or ListingWording(
            words=with_owners_edits(template_copy(pack, selection, parts.delivery), pack)
        )
        listing = _listing(inputs, wording, parts)
        answers = (*_answers(inputs, listing, parts), *wording.answers, *inputs.advice.answers)
        proposal = Proposal(
            artworks=selection.artworks,
            answers=(*selection.answers, *with_waivers(answers, pack.choices.waivers)),
            files=(*_documents(inputs, listing, parts, store), *_pictures(listing, parts)),
            notes=(
                *notes_on(parts.shoot.variants, _usual_price(pack, parts)),
                *_notes(inputs, parts),
                *parts.shoot.notes,
                *wording.notes,
            ),
            kit=Kit(
                listing=listing,
                promise=parts.delivery.promise,
                hero_scenes=parts.shoot.hero_scenes,
                disclosed_in=_disclosed_in(listing, parts, Notices.of(pack.settings.listing)),
                written=wording.written,
                hero_scene=hero.scene_name,
                photo_keys=listed.keys,
                frame=hero.frame,
                made_photos=listed.made,
                scenes=parts.shoot.scenes,
                scene_notes=parts.shoot.scene_notes,
                opinions=inputs.advice.opinions,
                variants=parts.shoot.variants,
                link=parts.delivery.link,
                in_bucket=parts.delivery.in_bucket,
            ),
        )
    return proposal.but(
        pictures=tuple(_with_prints(each, parts) for each in selection.pictures()),
        answers=(*proposal.answers, check_before_approval(proposal)),
        to_look_at=artworks_to_look_at(proposal),
    )


def _with_prints(picture: ReviewedPicture, parts: Parts | None) -> ReviewedPicture:
    printed = (
        zip(parts.delivery.planned.artworks, parts.delivery.shown, strict=True) if parts else ()
    )
    for each, shown in printed:
        if each.art.number == picture.number:
            layouts = tuple(one.layout for one in each.prints.prints)
            return picture.but(layouts=layouts, printed_from=shown.master, shown=shown.preview)
    return picture


def _listing(inputs: ProposalJob, wording: ListingWording, parts: Parts) -> Listing:
    pack, copy = inputs.pack, wording.words
    claudes = wording.written.attributes if wording.written else ()
    of_the_art = art_attributes(pack, inputs.selection.kept, claudes)
    rooms = (plan.scene for plan in parts.shoot.photos)
    shows_ai_rooms = any(isinstance(room, OwnScene) and room.ai_made for room in rooms)
    needs_notice = shows_ai_rooms and ROOMS_NOTICE not in copy.description
    shows = {art.number: art.shows for art in inputs.selection.kept}
    variants = parts.shoot.variants
    experiments_price = result_of(Factor.PRICE, variants)
    return Listing(
        title=result_of(Factor.TITLE, variants) or copy.title,
        description=f"{copy.description}\n\n{ROOMS_NOTICE}" if needs_notice else copy.description,
        tags=copy.tags,
        materials=copy.materials,
        kind=pack.kind,
        price=pack.choices.price or Decimal(experiments_price or _usual_price(pack, parts)),
        ai_used=pack.brief.ai_used,
        photos=tuple(
            ListedPhoto(
                file=f"photos/{number:02}-{plan.kind.replace('_', '-')}.jpg",
                kind=plan.kind,
                alt_text=describing_the_art(
                    plan.alt_text, (shows[art.number] for art in plan.artworks), pack.brief.ai_used
                ),
            )
            for number, plan in enumerate(parts.shoot.photos, start=1)
        ),
        attributes=attribute_values(of_the_art, parts.delivery.promise),
    )


def _usual_price(pack: Pack, parts: Parts) -> Decimal:
    return pack.settings.shop.price_for(parts.delivery.promise.artworks)


def _answers(inputs: ProposalJob, listing: Listing, parts: Parts) -> Iterator[GateAnswer]:
    pack, delivery = inputs.pack, parts.delivery
    subjects = {artwork.number: artwork.subject for artwork in inputs.selection.artworks}
    for printed in delivery.planned.artworks:
        subject = subjects[printed.art.number]
        yield from (answer.but(subject=subject) for answer in printed.prints.answers)
    yield from delivery.answers
    if pack.choices.link:
        yield from check_upload(delivery.to_share, pack.choices.uploaded)
    yield from parts.shoot.answers
    texts = texts_of(listing)
    for listed, photo in zip(listing.photos, parts.photos, strict=True):
        yield from (answer.but(subject=listed.file) for answer in photo.answers)
        texts[listed.file] = "\n".join((*photo.texts, listed.alt_text))
    yield check_size_claims(texts, delivery.promise, delivery.measured, pack.settings.shop.name)
    if inputs.pictures:
        yield inputs.pictures
    yield from check_borders_told(listing.description, delivery.promise)
    notices, currency = Notices.of(pack.settings.listing), pack.settings.shop.currency
    yield from check_compliance(listing, pack.settings.denylists, notices, currency)
    marked = [subjects[art.number] for art in inputs.selection.kept if art.picture.is_marked_as_ai]
    if marked and not pack.brief.ai_used:
        yield undisclosed_ai(marked)
    yield check_panel(inputs.advice.opinions, pack.settings.gates)
    if inputs.spent:
        yield within_budget(inputs.spent, pack.budget)


def _disclosed_in(listing: Listing, parts: Parts, notices: Notices) -> tuple[str, ...]:
    """Lists where AI use is disclosed, by reading the finished files and not their plans."""
    disclosed = (
        notices.discloses_ai(listing.description),
        any(notices.discloses_ai(" ".join(photo.texts)) for photo in parts.photos),
        notices.discloses_ai(parts.delivery.measured.guide_text),
    )
    return tuple(place for place, found in zip(DISCLOSURE_PLACES, disclosed, strict=True) if found)


def _notes(inputs: ProposalJob, parts: Parts) -> Iterator[str]:
    pack, selection, delivery = inputs.pack, inputs.selection, parts.delivery
    planned = delivery.planned
    if inputs.advice.handoff:
        yield f"A model's summary: {inputs.advice.handoff}"
    yield from delivery_notes(
        planned.weighed, planned.plan, delivery.link or None, pack.id, in_bucket=delivery.in_bucket
    )
    layouts = {
        each.art.number: [one.layout for one in each.prints.prints] for each in planned.artworks
    }
    yield from notes_on_framing(layouts)
    yield from notes_on_forced_crops(pack, layouts)
    if any(art.picture.crops for art in selection.kept):
        yield Remedy.SEE_LETTERING() + " shows each place where lettering was found."
    on_photos = " ".join(text for photo in parts.photos for text in photo.texts)
    yield from notes_on_undrawn_words(
        pack.settings,
        pack.brief.ai_used,
        heading_of(pack.theme, [art.caption for art in selection.kept], pack.brief.ai_used),
        [art.title for art in selection.kept],
        delivery.measured.guide_text,
        on_photos,
    )
    yield from notes_on_unknown_values(pack.choices.attributes)
    if not pack.brief.ai_used and may_be_others_work(pack, [art.credit for art in selection.kept]):
        yield OTHERS_WORK_NOTE
    if pack.brief.source is ArtSource.PATTERNS:
        yield PATTERNS_NOTE


def _documents(
    inputs: ProposalJob, listing: Listing, parts: Parts, store: FileStore
) -> Iterator[NamedFile]:
    hosted = [file.name for file in parts.delivery.files]
    texts = {
        "listing.json": f"{listing.model_dump_json(indent=2)}\n",
        "listing.txt": write_handoff(
            listing,
            hosted,
            inputs.pack.settings.shop.currency,
            by_own_link=bool(inputs.pack.choices.link),
        ),
    }
    if inputs.takes:
        texts["authorship.json"] = write_authorship(inputs.pack, inputs.takes, inputs.selection)
    elif inputs.pack.brief.reused:
        texts["authorship.json"] = write_reused_authorship(inputs.pack, inputs.selection, store.get)
    return (NamedFile(name=name, file=store.put(text.encode())) for name, text in texts.items())


def _pictures(listing: Listing, parts: Parts) -> Iterator[NamedFile]:
    def entry(name: str, file: FileRef) -> NamedFile:
        return NamedFile(name=name, file=file)

    delivery = parts.delivery
    yield entry("video.mp4", parts.video)
    for listed, photo in zip(listing.photos, parts.photos, strict=True):
        yield entry(listed.file, photo.file)
    for hosted in delivery.files:
        yield entry(f"files/{hosted.name}", hosted.file)
    for shared in delivery.to_share:
        yield entry(f"share/{shared.name}", shared.file)
    for printed in delivery.planned.artworks:
        name, picture = printed.art.slug, printed.art.picture
        yield entry(f"masters/{name}{picture.suffix}", picture.master)
        for full in printed.prints.prints:
            yield entry(f"prints/{name}/{full.layout.ratio.file_stem}.jpg", full.file)
        for crop in picture.crops:
            yield entry(f"review/{name}-{crop.name}.jpg", crop.file)


PROPOSE = Step("propose listing", ProposalJob, Proposal, propose, holds_images=False)
