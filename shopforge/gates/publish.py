"""PUBLISH_GATE: the last check before a kit may leave the shop. It cannot be waived."""

from collections.abc import Iterator
from functools import partial

from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.pack.reviews import Proposal, Review

DISCLOSURE_PLACES = ("the description", "a listing photo", "the buyer's PDF")

_answer = partial(Gate.PUBLISH_GATE.answer, "listing", waivable=False)


def artworks_to_look_at(proposal: Proposal) -> tuple[int, ...]:
    """Lists the kept artworks that a gate flagged or could not judge."""
    return tuple(sorted({*proposal.flagged, *proposal.unjudged}))


def check_before_approval(proposal: Proposal) -> GateAnswer:
    """Checks the kit before its review. It never passes, as that needs the owner's approval."""
    if faults := list(_faults_of_kit(proposal)):
        return _blocked(faults)
    return _answer(Verdict.NOT_RUN, "It waits for your approval.")


def check_approval(review: Review, approved_revision: str) -> GateAnswer:
    proposal = review.proposal
    faults = list(_faults_of_kit(proposal))
    if approved_revision != review.revision:
        faults.append("this version is not the one that you approved")
    if blocking := sorted({answer.name.label_and_code for answer in proposal.open_blocks}):
        faults.append(f"it is still blocked by {' and '.join(blocking)}")
    if not proposal.kit or not _files_are_valid(proposal):
        faults.append("there are no valid files for the buyer")
    if unlisted := sorted(set(artworks_to_look_at(proposal)) - set(proposal.to_look_at)):
        faults.append(f"the review did not ask you to look at artwork {unlisted[0]}")
    if faults:
        return _blocked(faults)
    return _answer(Verdict.PASS, "You approved this version, and nothing blocks it.")


def _faults_of_kit(proposal: Proposal) -> Iterator[str]:
    if proposal.kit and proposal.kit.listing.ai_used:
        for place in DISCLOSURE_PLACES:
            if place not in proposal.kit.disclosed_in:
                yield f"{place} does not disclose the use of AI"


def _files_are_valid(proposal: Proposal) -> bool:
    verdicts = {each.verdict for each in proposal.answers if each.name is Gate.DELIVERY_LIMITS}
    return bool(verdicts) and verdicts <= {Verdict.PASS, Verdict.FLAG}


def _blocked(faults: list[str]) -> GateAnswer:
    return _answer(Verdict.BLOCK, f"The kit cannot go out: {'; '.join(faults)}.")
