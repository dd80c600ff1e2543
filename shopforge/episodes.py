"""Turns what happens to a pack into episodes."""

from pydantic import JsonValue

from shopforge.messages.decisions import Decision, Ruling
from shopforge.messages.episodes import Episode, EpisodeType
from shopforge.messages.gates import Verdict
from shopforge.messages.pack import ArtSource, Pack
from shopforge.messages.reviews import Proposal, Review


def of_findings(pack: Pack, proposal: Proposal) -> list[Episode]:
    """A finding that several revisions repeat is one episode."""
    return [
        _episode(pack, EpisodeType.QA, answer.name, answer.digest(), answer.model_dump(mode="json"))
        for answer in proposal.answers
        if answer.verdict in (Verdict.FLAG, Verdict.BLOCK)
    ]


def of_decision(pack: Pack, signal_id: str, decision: Decision, ruling: Ruling) -> Episode:
    said = decision.model_dump(mode="json", exclude_defaults=True, exclude={"ticket"})
    outcome = {**said, "outcome": ruling.outcome}
    return _episode(pack, EpisodeType.DECISION, decision.signal, signal_id, outcome)


def of_approved_kit(pack: Pack, review: Review) -> Episode:
    outcome: dict[str, JsonValue] = {
        "revision": review.revision,
        "kept": sum(artwork.kept for artwork in review.proposal.artworks),
    }
    return _episode(pack, EpisodeType.PUBLISH, "kit", review.revision, outcome)


def of_failure(pack: Pack, failure_id: str, cause: str) -> Episode:
    return _episode(pack, EpisodeType.GENERATION, "failure", failure_id, {"error": cause})


def _episode(
    pack: Pack, kind: EpisodeType, category: str, key: str, outcome: dict[str, JsonValue]
) -> Episode:
    return Episode(
        id=f"{pack.id}/{kind}/{key}",
        type=kind,
        category=category,
        pack_id=pack.id,
        context=pack.brief.model_dump(mode="json", exclude={"originals", "scenes"}),
        outcome=outcome,
        is_evidence=pack.brief.source is not ArtSource.PATTERNS,
    )
