"""Says what each stored file is for, so that a lost one can be named to the owner."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from shopforge.listing.wording import series
from shopforge.messages.base import FileRef, files_in
from shopforge.messages.holds import Hold
from shopforge.messages.pack.pack import ArtSource, Pack, PackState
from shopforge.messages.pack.plan import Take, latest_of
from shopforge.messages.pack.reviews import Proposal
from shopforge.messages.pins.pins import PinSet
from shopforge.remedies import Remedy

MOST_NAMED = 6
SUPPLY = "Supply the same file, or a backup that has it, with " + Remedy.SUPPLY_FILES() + "."


@dataclass(frozen=True)
class FileUse:
    file: FileRef
    # Such as "artwork 2 (fern.jpg)" or "photos/01-hero.jpg".
    name: str
    # Such as "pack ferns" or "design 3".
    owner: str
    pack_id: str | None = None
    # Set if the file is no longer needed once this artwork is dropped.
    artwork: int | None = None
    # False for art that was dropped, replaced or rejected, and is kept only as a record.
    is_needed: bool = True
    # Whether a new revision of the pack would make it again.
    is_derived: bool = False
    # How many artworks its pack has left.
    artworks: int = 0


def uses_in_pack(
    pack: Pack, takes: Sequence[Take], proposals: Iterable[Proposal], pins: PinSet | None
) -> list[FileUse]:
    """Lists each file that the pack uses, once, under its most descriptive name."""

    def use(file: FileRef, name: str, artwork: int | None = None) -> FileUse:
        is_needed = pack.state is not PackState.REJECTED and artwork not in pack.choices.dropped
        left = pack.brief.count - len(pack.choices.dropped)
        return FileUse(file, name, f"pack {pack.id}", pack.id, artwork, is_needed, artworks=left)

    def derived(file: FileRef, name: str, artwork: int | None = None) -> FileUse:
        return replace(use(file, name, artwork), is_derived=True)

    latest = latest_of(takes)
    uses = [use(*source) for source in _sources(pack, latest.values())]
    # An artwork that is there twice is needed unless both are dropped.
    uses.sort(key=lambda each: not each.is_needed)
    for take in takes:
        if take.image and take is not latest[take.number]:
            earlier = use(take.image, f"take {take.take} of artwork {take.number}")
            uses.append(replace(earlier, is_needed=False))
    for proposal in proposals:
        if pack.brief.source is ArtSource.PATTERNS:
            uses += (derived(p.master, f"artwork {p.number}", p.number) for p in proposal.pictures)
        uses += (derived(entry.file, entry.name) for entry in proposal.files)
        for picture in proposal.pictures:
            number = picture.number
            if picture.printed_from:
                uses.append(use(picture.printed_from, f"the upscale of artwork {number}", number))
            uses += (
                derived(file, f"a preview of artwork {number}", number)
                for file in files_in(picture)
            )
    uses += (replace(use(file, "a pin"), is_needed=False) for file in files_in(pins))
    return list({each.file: each for each in reversed(uses)}.values())[::-1]


def _sources(pack: Pack, takes: Iterable[Take]) -> Iterator[tuple[FileRef, str, int | None]]:
    """What the pack is made from: a file, its name, and the artwork that it belongs to."""
    brief, snapshot = pack.brief, pack.snapshot
    for number, original in enumerate(brief.originals, start=1):
        yield original.file, f"artwork {number} ({original.name})", number
    for take in takes:
        if take.image:
            yield take.image, f"artwork {take.number} ({take.prompt.title})", take.number
    for number, reused in enumerate(brief.reused, start=1):
        yield reused.authorship, f"the authorship record of artwork {number}", number
        for file in files_in(reused.enlarged):
            yield file, f"the upscale of artwork {number}", number
    for place, file in enumerate(brief.direction.references, start=1):
        yield file, f"reference image {place}", None
    for scene in pack.scenes:
        yield scene.file, f"the scene {scene.name}", None
    for photo in pack.choices.own_photos:
        yield photo.file, f"the photo {photo.name}", None
    yield snapshot.heading_font, "the heading font", None
    yield snapshot.body_font, "the body font", None
    if snapshot.logo:
        yield snapshot.logo, "the logo", None
    for model in filter(None, (snapshot.upscaler, pack.choices.upscaler)):
        yield model, "the upscaler's model", None


def listed(uses: Iterable[FileUse]) -> str:
    """Names the files for the owner, grouped by what they belong to.

    Such as "artwork 2 (fern.jpg) and video.mp4 of pack ferns; the mockup of design 3".
    """
    return "; ".join(
        f"{series(dict.fromkeys(each.name for each in group), MOST_NAMED)} of {owner}"
        for owner, group in groupby(uses, lambda each: each.owner)
    )


def hold_for(lost: Sequence[FileUse], *, can_edit: bool) -> Hold:
    """Builds the hold for lost files. It names lost originals in preference to derived files."""
    causes = [each for each in lost if not each.is_derived] or lost
    remedy, pack_id = SUPPLY, causes[0].pack_id
    if can_edit and all(each.artwork and not each.is_derived for each in causes):
        numbers = dict.fromkeys(str(each.artwork) for each in causes)
        if len(numbers) != causes[0].artworks:
            drop = Remedy.DROP_LOST_ART(pack_id, ",".join(numbers))
            remedy += " Or go on without it: " + drop + "."
    elif can_edit and causes[0].is_derived:
        remedy += " Any edit to the pack also makes it again."
    return Hold(
        reason=f"Missing or damaged, with no other copy in the shop's home: {listed(causes)}.",
        remedy=remedy,
        command=Remedy.SUPPLY_FILES.command(),
        lacks_files=True,
    )
