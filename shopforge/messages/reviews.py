"""What the owner is shown at a review."""

from enum import StrEnum, auto

from shopforge.messages.base import Message, NamedFile
from shopforge.messages.gates import GateAnswer, Verdict
from shopforge.messages.listing import Listing, Promise


class ReviewKind(StrEnum):
    LISTING = auto()
    BLOCKED = auto()


class Outcome(StrEnum):
    APPROVED = auto()
    CHANGED = auto()
    REJECTED = auto()


class ListedArtwork(Message):
    number: int
    name: str
    kept: bool

    @property
    def subject(self) -> str:
        """What the gates call it."""
        return f"artwork {self.number} ({self.name})"


class Kit(Message):
    listing: Listing
    promise: Promise
    # The manifest: each name is a path in the kit's folder.
    files: tuple[NamedFile, ...]
    hero_scenes: tuple[str, ...]
    # Of the description, a photo and the guide, those that really disclose the use of AI.
    disclosed_in: tuple[str, ...]


class Proposal(Message):
    """All that a review shows. Its hash is part of the revision."""

    artworks: tuple[ListedArtwork, ...]
    answers: tuple[GateAnswer, ...]
    # Kept artworks that a gate flagged or that no judge has seen.
    to_look_at: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    # None when no artwork is left to make one from.
    kit: Kit | None = None

    @property
    def open_blocks(self) -> tuple[GateAnswer, ...]:
        """A blocked artwork is left out, so it does not hold the pack up."""
        left_out = {artwork.subject for artwork in self.artworks if not artwork.kept}
        return tuple(
            answer
            for answer in self.answers
            if answer.verdict is Verdict.BLOCK and answer.subject not in left_out
        )


class Review(Message):
    sequence: int
    kind: ReviewKind
    revision: str
    proposal: Proposal
    # None while it is open.
    outcome: Outcome | None = None
    # PUBLISH_GATE's answer to an approval.
    clearance: GateAnswer | None = None

    @property
    def answers(self) -> tuple[GateAnswer, ...]:
        shown = self.proposal.answers
        if self.clearance is None:
            return shown
        return (*(each for each in shown if each.name is not self.clearance.name), self.clearance)
