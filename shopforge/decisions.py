"""Reads the owner's decisions and works out what they change."""

import json
from collections.abc import Iterator

from pydantic import ValidationError

from shopforge.errors import UnusableInputError
from shopforge.messages.decisions import ANY_REVISION, Approval, Decision, Edit, Rejection
from shopforge.messages.gates import Verdict
from shopforge.messages.pack import ArtSource, Choices, Pack, PackState, Waiver
from shopforge.messages.reviews import Proposal, Review
from shopforge.messages.text import explain_invalid

KINDS = {kind.signal: kind for kind in (Approval, Edit, Rejection)}
COPY_FIELDS = ("title", "description", "tags", "price", "link", "hero")


class RefusedError(UnusableInputError):
    """The decision changes nothing."""


def read_decision(signal_name: str, arguments: str) -> Approval | Edit | Rejection:
    """`arguments` is the JSON list of whatever the signal carried."""
    try:
        (sent,) = json.loads(arguments)
    except ValueError:
        sent = None
    if not isinstance(sent, dict):
        raise RefusedError(f'`{signal_name}` takes one JSON object, such as {{"revision": "…"}}.')
    try:
        return KINDS[signal_name].model_validate(sent)
    except ValidationError as error:
        raise RefusedError(explain_invalid(error)) from error


def review_named(decision: Decision, pack: Pack, latest: Review | None) -> Review:
    """The open review, provided that the decision is about it."""
    if latest is None or pack.state is not PackState.WAITING:
        raise RefusedError(f"Pack {pack.id} is {pack.state}, with no review open.")
    if decision.revision != latest.revision:
        raise RefusedError(
            f"Revision {decision.revision!r} is not the open one, which is {latest.revision}."
        )
    return latest


def check_rejection(rejection: Rejection, pack: Pack, latest: Review | None) -> None:
    if not (pack.state.is_live and rejection.revision == ANY_REVISION):
        review_named(rejection, pack, latest)


def asks_for_changes(decision: Approval | Edit) -> bool:
    return isinstance(decision, Edit) or bool(decision.drop or decision.redo or decision.waive)


def amended(pack: Pack, proposal: Proposal, decision: Approval | Edit) -> Choices:
    """The pack's choices with the decision's changes, all of them or none."""
    choices = pack.choices
    restored = decision.keep if isinstance(decision, Edit) else ()
    _check_artworks(pack, proposal, decision, restored)
    changes: dict[str, object] = {
        "dropped": tuple(sorted({*choices.dropped, *decision.drop} - {*restored, *decision.redo})),
        "takes": choices.takes | {n: choices.takes.get(n, 0) + 1 for n in decision.redo},
    }
    if isinstance(decision, Approval):
        changes["waivers"] = (*choices.waivers, *_waivers(proposal, decision))
    else:
        _check_hero(proposal, decision)
        changes |= decision.model_dump(include=set(COPY_FIELDS), exclude_none=True)
        changes["framings"] = choices.framings | {
            number: choices.framings.get(number, framing).model_copy(
                update=framing.model_dump(exclude_unset=True)
            )
            for number, framing in decision.framings.items()
        }
    return choices.model_copy(update=changes)


def _check_artworks(
    pack: Pack, proposal: Proposal, decision: Approval | Edit, restored: tuple[int, ...]
) -> None:
    reframed = decision.framings if isinstance(decision, Edit) else ()
    for number in (*decision.drop, *decision.redo, *restored, *reframed):
        if not 1 <= number <= pack.brief.count:
            raise RefusedError(f"There is no artwork {number}: they run to {pack.brief.count}.")
    if both := set(decision.drop) & {*restored, *decision.redo}:
        raise RefusedError(f"Artwork {min(both)} cannot be dropped and also kept or redone.")
    if decision.redo and pack.brief.source is ArtSource.FOLDER:
        raise RefusedError("Your own art cannot be redone. Drop it, or start a new pack.")
    if never_dropped := set(restored) - set(pack.choices.dropped):
        raise RefusedError(f"Artwork {min(never_dropped)} is not one that you dropped.")
    kept = {artwork.number for artwork in proposal.artworks if artwork.kept}
    if decision.drop and not {*kept, *restored, *decision.redo} - set(decision.drop):
        raise RefusedError("That would drop every artwork. To end the pack, reject it.")


def _check_hero(proposal: Proposal, edit: Edit) -> None:
    scenes = proposal.kit.hero_scenes if proposal.kit else ()
    if edit.hero and edit.hero not in scenes:
        raise RefusedError(f"{edit.hero!r} is not a hero scene. Choose from: {', '.join(scenes)}.")


def _waivers(proposal: Proposal, approval: Approval) -> Iterator[Waiver]:
    for gate in dict.fromkeys(approval.waive):
        blocks = [a for a in proposal.answers if a.name is gate and a.verdict is Verdict.BLOCK]
        if not blocks:
            raise RefusedError(f"{gate} blocks nothing, so there is nothing to waive.")
        waivable = [block for block in blocks if block.waivable]
        firm = [block for block in blocks if not block.waivable]
        if firm and (not waivable or set(firm) & set(proposal.open_blocks)):
            raise RefusedError(f"This block by {gate} cannot be waived: {firm[0].detail}")
        if not approval.note:
            raise RefusedError("A waiver needs your reason, as a note.")
        yield from (Waiver(finding=block, reason=approval.note) for block in waivable)
