"""Turns what happens to a pack into episodes.

Every error is recorded. A success is recorded only if it has a score or a verdict.
"""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import cast

from pydantic import JsonValue

from shopforge.gates.panel import mean_score
from shopforge.gates.visual import passes, weighted_score
from shopforge.listing.wording import clipped
from shopforge.messages.etsy.drafts import Draft
from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.learning.episodes import (
    ART_SCOPES,
    ARTWORK,
    SCORES,
    Episode,
    EpisodeType,
    Scope,
    Valence,
)
from shopforge.messages.pack.art import Artwork, Selection
from shopforge.messages.pack.decisions import Decision, DecisionResult
from shopforge.messages.pack.pack import ArtSource, Pack, PackState
from shopforge.messages.pack.plan import Take
from shopforge.messages.pack.reviews import Proposal, Review
from shopforge.pack.generation.takes import rounds_of

COPY, REFLEXION = "copy", "reflexion"
# The confidence of a model's opinion. The owner's decision or a measurement has 1.
MODEL_CONFIDENCE = 0.6
# Three of these fit in a summary.
PANEL_EXCERPT = 145
CONSOLIDATING_SKILLS = ("consolidate", "compile-template")

_IMAGE_GATES = (
    Gate.PROMPT_LINT,
    Gate.TECHNICAL_SPEC,
    Gate.CORNER_SIGNATURE,
    Gate.VISUAL_SCORE,
    Gate.PACK_PASS_RATE,
)
# What is behind these gates has an episode of its own, and a failure must count only once.
_RECORDED_ELSEWHERE = (Gate.VISUAL_SCORE, Gate.PACK_PASS_RATE, Gate.BUYER_PANEL)
_SCOPE_OF_GATE = {
    Gate.PACK_VARIETY: Scope.PLANNING,
    Gate.PACK_COHESION: Scope.PLANNING,
    Gate.LISTING_PHOTO_RESOLUTION: Scope.COMPOSITOR,
    Gate.GREEN_BLEED_BLOCKER: Scope.COMPOSITOR,
    Gate.FRAME_ASPECT_MISMATCH: Scope.COMPOSITOR,
    Gate.OPENING_MATCHES_ART: Scope.COMPOSITOR,
    Gate.HERO_DIVERSITY_BLOCKER: Scope.COMPOSITOR,
    Gate.PHOTO_LAYOUT: Scope.COMPOSITOR,
    Gate.SIZE_CLAIMS: Scope.COMPLIANCE,
    Gate.ETSY_COMPLIANCE: Scope.COMPLIANCE,
    Gate.BUYER_PANEL: Scope.COPY,
}


def scope_of_art(pack: Pack) -> Scope:
    """The scope of an episode about art. Only generated art can teach anything about prompts."""
    return Scope.PROMPTING if pack.brief.source is ArtSource.GEMINI else Scope.PLANNING


def scope_of_gate(pack: Pack, gate: Gate) -> Scope:
    if gate in _IMAGE_GATES:
        return scope_of_art(pack)
    return _SCOPE_OF_GATE.get(gate, Scope.OPERATIONS)


def of_findings(pack: Pack, proposal: Proposal) -> list[Episode]:
    """Records flags, blocks and the panel's reasons, once however many revisions repeat them."""
    found = (Verdict.FLAG, Verdict.BLOCK)
    findings = [_of_finding(pack, each) for each in proposal.answers if each.verdict in found]
    return findings + _of_panel(pack, proposal)


def outranked_findings(pack: Pack, proposal: Proposal, decided: Sequence[Episode]) -> list[str]:
    """Returns the ids of the gates' findings on each artwork that the owner has now ruled on."""
    numbers = [each.outcome["number"] for each in decided if each.category == ARTWORK]
    subjects = [artwork.subject for artwork in proposal.artworks if artwork.number in numbers]
    return [
        each.id
        for each in of_findings(pack, proposal)
        if each.scope in ART_SCOPES and each.outcome.get("subject") in subjects
    ]


def outranked_rounds(earlier: Iterable[Episode], decided: Sequence[Episode]) -> list[str]:
    """Returns the ids of the revision rounds that raised scores, with art the owner turned down."""
    turned_down = [
        (each.outcome["number"], each.outcome["prompt"])
        for each in decided
        if each.category == ARTWORK and each.valence is Valence.BAD
    ]
    return [
        each.id
        for each in earlier
        if each.category == REFLEXION and each.valence is Valence.GOOD
        for change in cast(list[dict[str, JsonValue]], each.outcome["changes"])
        if (change["number"], change["prompt"]) in turned_down
    ]


def _of_finding(pack: Pack, answer: GateAnswer) -> Episode:
    did = "blocked" if answer.verdict is Verdict.BLOCK else "flagged"
    return episode_of(
        pack,
        EpisodeType.QA,
        answer.name,
        answer.digest(),
        answer.model_dump(mode="json"),
        scope=scope_of_gate(pack, answer.name),
        valence=Valence.NEUTRAL if answer.name in _RECORDED_ELSEWHERE else Valence.BAD,
        summary=f"{answer.name.label_and_code} {did} {answer.subject}: {answer.reason}",
        confidence=MODEL_CONFIDENCE if answer.name is Gate.PACK_COHESION else 1,
    )


def of_decision(pack: Pack, signal_id: str, decision: Decision, result: DecisionResult) -> Episode:
    """Records a decision as it was sent. `owner_episodes.py` records what it teaches."""
    said = decision.model_dump(mode="json", exclude_defaults=True, exclude={"ticket"})
    outcome = {**said, "outcome": result.outcome}
    summary = f"The owner chose to {decision.signal}. {result.detail}"
    return episode_of(
        pack, EpisodeType.DECISION, decision.signal, signal_id, outcome, summary=summary
    )


def of_approved_kit(pack: Pack, review: Review) -> Episode:
    outcome: dict[str, JsonValue] = {
        "revision": review.revision,
        "kept": sum(artwork.kept for artwork in review.proposal.artworks),
    }
    kit, choices = review.proposal.kit, pack.choices
    is_edited = bool(choices.title or choices.description or choices.tags)
    copy = "their own copy" if is_edited else "the copy as written"
    return episode_of(
        pack,
        EpisodeType.PUBLISH,
        COPY,
        review.revision,
        outcome,
        scope=Scope.COPY,
        valence=Valence.NEUTRAL if is_edited else Valence.GOOD,
        summary=f'The owner approved {copy}, titled "{kit.listing.title if kit else pack.theme}".',
    )


def of_draft(pack: Pack, draft: Draft) -> Episode:
    outcome = draft.model_dump(mode="json", include={"listing_id", "state"})
    key, summary = f"draft-{draft.listing_id}", f"Etsy draft {draft.listing_id} was made."
    return episode_of(pack, EpisodeType.PUBLISH, "draft", key, outcome, summary=summary)


def of_failure(pack: Pack, failure_id: str, cause: str) -> Episode:
    outcome: dict[str, JsonValue] = {"error": cause}
    kind = EpisodeType.GENERATION
    return episode_of(pack, kind, "failure", failure_id, outcome, Valence.BAD, summary=cause)


def of_refusal(pack: Pack, take: Take, refusal: str) -> Episode:
    return episode_of(
        pack,
        EpisodeType.GENERATION,
        "refusal",
        f"refusal-{take.number}-{take.take}",
        {"prompt": take.prompt.text, "error": refusal},
        Valence.BAD,
        scope=Scope.PROMPTING,
        summary=f'The image model made nothing of "{take.prompt.title}". {refusal}',
    )


def of_scores(pack: Pack, artwork: Artwork, findings: Sequence[str], prompt: str = "") -> Episode:
    """Records the judge's scores. `prompt` must omit rules' words, which would unblind a trial."""
    assert artwork.scores and artwork.picture
    score, image = round(weighted_score(artwork.scores), 2), artwork.picture.master.sha256
    blocks = {answer.name for answer in artwork.answers if answer.verdict is Verdict.BLOCK}
    is_pass = passes(artwork.scores, pack.settings.gates) and Gate.VISUAL_SCORE not in blocks
    outcome = artwork.model_dump(mode="json", include={"name", "scores"})
    episode = episode_of(
        pack,
        EpisodeType.QA,
        SCORES,
        # So that judging the image again or renaming it adds no episode.
        image,
        outcome | {"image": image, "score": score, "findings": list(findings), "prompt": prompt},
        Valence.GOOD if is_pass else Valence.BAD,
        scope=scope_of_art(pack),
        summary=f'The judge scored "{artwork.name}" {score:g} of 5. {" ".join(findings)}',
        confidence=MODEL_CONFIDENCE,
    )
    # Good scores teach nothing if another gate has blocked the image, or the owner the pack.
    return episode.but(is_superseded=is_pass and (bool(blocks) or pack.state is PackState.REJECTED))


def _of_panel(pack: Pack, proposal: Proposal) -> list[Episode]:
    """Records what the buyer panel would change, of the first listing that it saw."""
    if not (opinions := proposal.kit.opinions if proposal.kit else ()):
        return []
    score = round(fmean(map(mean_score, opinions)), 2)
    changes = (clipped(each.change, PANEL_EXCERPT) for each in sorted(opinions, key=mean_score))
    episode = episode_of(
        pack,
        EpisodeType.QA,
        "buyer panel",
        "buyer-panel",
        {"score": score, "findings": [f"{each.reaction} {each.change}" for each in opinions]},
        Valence.GOOD if score >= pack.settings.gates.strong_panel_score else Valence.BAD,
        scope=Scope.COPY,
        summary=f"The buyer panel gave {score:g} of 5, and would change: {' / '.join(changes)}",
        confidence=MODEL_CONFIDENCE,
    )
    return [episode]


def of_reflexion(pack: Pack, takes: Sequence[Take], selection: Selection) -> list[Episode]:
    """Records what the latest round of prompt revision changed and gained, if there was one."""
    if not (latest := rounds_of(takes)):
        return []
    scores = {artwork.number: artwork.score for artwork in selection.artworks}
    revised = [take for take in takes if take.round == latest]
    changes: list[JsonValue] = [
        {
            "number": take.number,
            "change": take.change,
            "prompt": take.prompt.text,
            "score_before": take.score_before,
            "score_after": scores[take.number],
        }
        for take in revised
    ]
    raised = sum((scores[take.number] or 0) > (take.score_before or 0) for take in revised)
    tried = " ".join(dict.fromkeys(take.change for take in revised))
    episode = episode_of(
        pack,
        EpisodeType.GENERATION,
        REFLEXION,
        f"reflexion-{latest}",
        {"changes": changes},
        Valence.GOOD if raised * 2 >= len(revised) else Valence.BAD,
        scope=Scope.PROMPTING,
        summary=f"Revising the prompts raised {raised} of {len(revised)} scores. {tried}",
        confidence=MODEL_CONFIDENCE,
    )
    return [episode]


def of_broken_contract(pack: Pack | None, skill: str, key: str, error: str) -> Episode:
    is_consolidating = skill in CONSOLIDATING_SKILLS
    return episode_of(
        pack,
        EpisodeType.CONSOLIDATION if is_consolidating else EpisodeType.GENERATION,
        "broken contract",
        key,
        {"skill": skill, "error": error.replace("\0", "")},
        Valence.BAD,
        scope=Scope.CONSOLIDATION if is_consolidating else Scope.OPERATIONS,
        summary=f"A reply to {skill} could not be used. {error}",
    )


def of_failed_consolidation(key: str, cause: str) -> Episode:
    kind, scope = EpisodeType.CONSOLIDATION, Scope.CONSOLIDATION
    outcome: dict[str, JsonValue] = {"error": cause}
    return episode_of(None, kind, "failure", key, outcome, Valence.BAD, scope=scope, summary=cause)


def episode_of(
    pack: Pack | None,
    kind: EpisodeType,
    category: str,
    key: str,
    outcome: dict[str, JsonValue],
    valence: Valence = Valence.NEUTRAL,
    *,
    scope: Scope = Scope.OPERATIONS,
    summary: str = "",
    confidence: float = 1,
) -> Episode:
    about = {"theme", "style", "source", "count", "ai_used"}
    return Episode(
        id=f"{pack.id}/{kind}/{key}" if pack else f"{kind}/{key}",
        type=kind,
        category=category,
        scope=scope,
        valence=valence,
        summary=summary,
        pack_id=pack.id if pack else None,
        context=pack.brief.model_dump(mode="json", include=about) if pack else {},
        outcome=outcome,
        tags=tuple(filter(None, [pack.brief.direction.occasion])) if pack else (),
        confidence=confidence,
        is_evidence=pack is None or pack.brief.source is not ArtSource.PATTERNS,
    )
