"""What the owner sees of generated art before any print is made from it."""

from collections.abc import Iterator

from shopforge.gates.publish import artworks_to_look_at
from shopforge.messages.art import Selection
from shopforge.messages.base import NamedFile
from shopforge.messages.gates import GateAnswer
from shopforge.messages.reviews import Proposal, ReviewKind

WHERE_TO_LOOK = "The art is in the folder below, numbered as here. Look at each one."


def propose_art(selection: Selection, budget: GateAnswer) -> Proposal:
    proposal = Proposal(
        stage=ReviewKind.ART,
        artworks=selection.artworks,
        answers=(*selection.answers, budget),
        files=tuple(_manifest(selection)),
        notes=(WHERE_TO_LOOK,),
    )
    return proposal.model_copy(update={"to_look_at": artworks_to_look_at(proposal)})


def _manifest(selection: Selection) -> Iterator[NamedFile]:
    for folder, artworks in (("art", selection.kept), ("left-out", selection.left_out)):
        for art in artworks:
            name, picture = f"{art.number:02}-{art.slug}", art.picture
            yield NamedFile(name=f"{folder}/{name}{picture.suffix}", file=picture.master)
            for crop in picture.crops:
                yield NamedFile(name=f"review/{name}-{crop.name}.jpg", file=crop.file)
