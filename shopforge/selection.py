"""Settles which of a pack's artworks go into the listing."""

from collections.abc import Collection, Iterator, Sequence

from shopforge.gates.variety import Compared, check_variety
from shopforge.gates.waivers import with_waivers
from shopforge.messages.art import Artwork, KeptArt, Selection
from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.pack import Waiver
from shopforge.messages.reviews import ListedArtwork
from shopforge.names import slug

NOTHING_LEFT = GateAnswer(
    name=Gate.TECHNICAL_SPEC,
    subject="pack",
    verdict=Verdict.BLOCK,
    reason="No artwork is left to sell.",
    remedy="Reject the pack, and start one with other art.",
    waivable=False,
)


def select(
    artworks: Sequence[Artwork], dropped: Collection[int], waivers: Sequence[Waiver]
) -> Selection:
    """Leaves out what the owner dropped and what a gate blocks. The pack goes on with the rest."""
    listed = [
        ListedArtwork(number=number, name=artwork.name, kept=number not in dropped)
        for number, artwork in enumerate(artworks, start=1)
    ]
    candidates = [(entry, art) for entry, art in zip(listed, artworks, strict=True) if entry.kept]
    answers = with_waivers(
        (
            answer.model_copy(update={"subject": entry.subject})
            for entry, artwork in candidates
            for answer in artwork.answers
        ),
        waivers,
    )
    compared = [
        Compared(
            subject=entry.subject,
            fingerprint=art.picture.fingerprint,
            pixel_count=art.picture.width * art.picture.height,
        )
        for entry, art in candidates
        if art.picture and entry.subject not in _blocked(answers)
    ]
    answers += with_waivers(check_variety(compared), waivers) if compared else [NOTHING_LEFT]

    blocked = _blocked(answers)
    listed = [
        entry.model_copy(update={"kept": entry.kept and entry.subject not in blocked})
        for entry in listed
    ]
    return Selection(
        artworks=tuple(listed),
        kept=tuple(
            KeptArt(number=entry.number, title=art.title, slug=name, picture=art.picture)
            for entry, art, name in zip(listed, artworks, _slugs(artworks), strict=True)
            if entry.kept and art.picture
        ),
        # Of an artwork that is left out, only the reason matters.
        answers=tuple(a for a in answers if a.subject not in blocked or a.verdict is Verdict.BLOCK),
    )


def _blocked(answers: Sequence[GateAnswer]) -> set[str]:
    return {answer.subject for answer in answers if answer.verdict is Verdict.BLOCK}


def _slugs(artworks: Sequence[Artwork]) -> Iterator[str]:
    taken: set[str] = set()
    for number, artwork in enumerate(artworks, start=1):
        name = slug(artwork.title) or f"artwork-{number}"
        while name in taken:
            name = f"{name}-{number}"
        taken.add(name)
        yield name
