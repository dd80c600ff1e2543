"""Turns what happens to a pack into episodes."""

from collections.abc import Sequence

from pydantic import JsonValue

from shopforge.generation.takes import rounds_of
from shopforge.messages.art import Artwork, Selection
from shopforge.messages.decisions import Decision, Ruling
from shopforge.messages.drafts import Draft
from shopforge.messages.episodes import Episode, EpisodeType
from shopforge.messages.gates import Verdict
from shopforge.messages.pack import ArtSource, Pack
from shopforge.messages.plan import Take
from shopforge.messages.reviews import Proposal, Review


def of_findings(pack: Pack, proposal: Proposal) -> list[Episode]:
    """A finding that several revisions repeat is one episode."""
    return [
        episode_of(
            pack, EpisodeType.QA, answer.name, answer.digest(), answer.model_dump(mode="json")
        )
        for answer in proposal.answers
        if answer.verdict in (Verdict.FLAG, Verdict.BLOCK)
    ]


def of_decision(pack: Pack, signal_id: str, decision: Decision, ruling: Ruling) -> Episode:
    said = decision.model_dump(mode="json", exclude_defaults=True, exclude={"ticket"})
    outcome = {**said, "outcome": ruling.outcome}
    return episode_of(pack, EpisodeType.DECISION, decision.signal, signal_id, outcome)


def of_approved_kit(pack: Pack, review: Review) -> Episode:
    outcome: dict[str, JsonValue] = {
        "revision": review.revision,
        "kept": sum(artwork.kept for artwork in review.proposal.artworks),
    }
    return episode_of(pack, EpisodeType.PUBLISH, "kit", review.revision, outcome)


def of_draft(pack: Pack, draft: Draft) -> Episode:
    outcome = draft.model_dump(mode="json", include={"listing_id", "state"})
    return episode_of(pack, EpisodeType.PUBLISH, "draft", f"draft-{draft.listing_id}", outcome)


def of_failure(pack: Pack, failure_id: str, cause: str) -> Episode:
    return episode_of(pack, EpisodeType.GENERATION, "failure", failure_id, {"error": cause})


def of_scores(pack: Pack, artwork: Artwork, findings: Sequence[str]) -> Episode:
    outcome = artwork.model_dump(mode="json", include={"name", "scores"})
    outcome["findings"] = list(findings)
    return episode_of(pack, EpisodeType.QA, "scores", artwork.digest(), outcome)


def of_reflexion(pack: Pack, takes: Sequence[Take], selection: Selection) -> list[Episode]:
    """What the latest round of revision changed and gained, if there has been one."""
    latest = rounds_of(takes)
    scores = {artwork.number: artwork.score for artwork in selection.artworks}
    changes: list[JsonValue] = [
        {
            "number": take.number,
            "change": take.change,
            "prompt": take.prompt.text,
            "score_before": take.score_before,
            "score_after": scores[take.number],
        }
        for take in takes
        if take.round == latest
    ]
    kind, key = EpisodeType.GENERATION, f"reflexion-{latest}"
    return [episode_of(pack, kind, "reflexion", key, {"changes": changes})] if latest else []


def of_broken_contract(pack: Pack | None, skill: str, key: str, error: str) -> Episode:
    outcome: dict[str, JsonValue] = {"skill": skill, "error": error.replace("\0", "")}
    return episode_of(pack, EpisodeType.GENERATION, "broken contract", key, outcome)


def episode_of(
    pack: Pack | None, kind: EpisodeType, category: str, key: str, outcome: dict[str, JsonValue]
) -> Episode:
    if pack is None:
        return Episode(id=f"{kind}/{key}", type=kind, category=category, outcome=outcome)
    brief = pack.brief
    return Episode(
        id=f"{pack.id}/{kind}/{key}",
        type=kind,
        category=category,
        pack_id=pack.id,
        context=brief.model_dump(
            mode="json", include={"theme", "style", "source", "count", "ai_used"}
        ),
        outcome=outcome,
        is_evidence=brief.source is not ArtSource.PATTERNS,
    )
