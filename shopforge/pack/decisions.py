"""Reads the owner's decisions and works out what they change."""

import json
import re
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import TypeVar

from pydantic import ValidationError

from shopforge.errors import UnusableInputError
from shopforge.listing.wording import clipped
from shopforge.messages.gates import Verdict
from shopforge.messages.invalid import explain_invalid
from shopforge.messages.pack.credits import Credit
from shopforge.messages.pack.decisions import ANY_REVISION, Approval, Decision, Edit, Rejection
from shopforge.messages.pack.delivery import full_set_digest
from shopforge.messages.pack.editable import LISTING_WORDS, read_detail
from shopforge.messages.pack.kinds import Kind, count_fault, kind_named_in, ratio_fault
from shopforge.messages.pack.pack import (
    ArtSource,
    Choices,
    Naming,
    Pack,
    PackState,
    Waiver,
)
from shopforge.messages.pack.plan import Pick, PickChoice
from shopforge.messages.pack.prints import Framing
from shopforge.messages.pack.reviews import Proposal, Review, ReviewKind
from shopforge.pack.photo_choices import with_photo_choices
from shopforge.pack.upscaling import ONLY_FOR_AI_ART, is_wrongly_redrawn, with_upscales
from shopforge.remedies import Remedy

Sent = TypeVar("Sent", bound=Decision)

KINDS: dict[str, type[Approval | Edit | Rejection]] = {
    kind.signal: kind for kind in (Approval, Edit, Rejection)
}


MAX_THEME = 200


class RefusedError(UnusableInputError):
    """The decision was refused, and changed nothing."""


def read_decision(signal_name: str, arguments: str) -> Approval | Edit | Rejection:
    return read_signal(KINDS[signal_name], arguments)


def read_signal(kind: type[Sent], arguments: str) -> Sent:
    """Validates a signal. `arguments` is the JSON list of whatever it carried."""
    try:
        (sent,) = json.loads(arguments)
    except ValueError:
        sent = None
    if not isinstance(sent, dict):
        raise RefusedError(f'`{kind.signal}` takes one JSON object, such as {{"revision": "…"}}.')
    try:
        return kind.model_validate(sent)
    except ValidationError as error:
        raise RefusedError(explain_invalid(error)) from error


def why_not_open(pack_id: str, state: PackState) -> str:
    """Says why a decision found no review to apply to, and what the owner can do instead."""
    match state:
        case PackState.WAITING:
            return why_stale(pack_id)
        case PackState.WORKING:
            why = "is still working. Try again when it is ready: "
            advice = Remedy.WAIT_FOR_PACK(pack_id) + " tells you when."
        case PackState.DONE:
            why, advice = "is already approved. ", Remedy.CORRECT_PACK(pack_id) + " changes it."
        case _:
            why = "has failed. " if state is PackState.FAILED else f"was {state}. "
            advice = Remedy.RETRY_PACK(pack_id) + " takes it up again."
    return f"Nothing was changed, because pack {pack_id} {why}" + advice


def why_stale(pack_id: str) -> str:
    """Says that a decision named some revision other than the pack's latest."""
    return (
        f"Nothing was changed, because that is not the latest version of pack {pack_id}. See "
        + Remedy.SHOW_PACK(pack_id)
        + ", and then try again."
    )


def review_named(decision: Decision, pack: Pack, latest: Review | None) -> Review:
    """Returns the open review, or refuses a decision that is about another."""
    if not (latest and pack.state is PackState.WAITING and decision.revision == latest.revision):
        raise RefusedError(why_not_open(pack.id, pack.state))
    return latest


def check_rejection(rejection: Rejection, pack: Pack, latest: Review | None) -> None:
    if not (pack.state.is_live and rejection.revision == ANY_REVISION):
        review_named(rejection, pack, latest)


def asks_for_changes(decision: Approval | Edit) -> bool:
    return isinstance(decision, Edit) or bool(decision.drop or decision.redo or decision.waive)


def is_restyle(decision: Decision) -> bool:
    return isinstance(decision, Edit) and decision.style is not None


def changes_the_pack(decision: Approval | Edit) -> bool:
    """Says whether the decision asks for any change. The bare edit that `retry` sends does not."""
    return bool(changed_fields(decision))


def is_rewording(decision: Approval | Edit) -> bool:
    """Whether the decision changes the listing's words or price, and nothing else."""
    return set() < changed_fields(decision) <= LISTING_WORDS


def changed_fields(decision: Approval | Edit) -> set[str]:
    remarks = {"revision", "ticket", "note", "reasons"}
    given = decision.given_fields if isinstance(decision, Edit) else {}
    return {*given, *decision.model_dump(exclude_defaults=True, exclude=remarks)}


def allows_more_tries(shown: Proposal, decision: Approval | Edit) -> bool:
    """Whether a lost call may be paid for again. Only `retry` at its hold allows that."""
    is_told = shown.hold is not None and shown.hold.is_after_losses
    return is_told and isinstance(decision, Edit) and not changes_the_pack(decision)


def next_review(pack: Pack) -> ReviewKind:
    if pack.brief.source is not ArtSource.GEMINI or pack.choices.art_approved_at:
        return ReviewKind.LISTING
    return ReviewKind.ART if pack.choices.plan else ReviewKind.PLAN


def approved(pack: Pack, proposal: Proposal, now: datetime) -> Choices:
    """The pack's choices once its plan or its art is approved."""
    if blocks := proposal.open_blocks:
        raise RefusedError(f"It is still blocked by {blocks[0].name}: " + blocks[0].detail)
    if proposal.stage is ReviewKind.PLAN:
        return pack.choices.but(plan=proposal.prompts, dropped=())
    return pack.choices.but(art_approved_at=now, is_curating=True)


def amended(pack: Pack, proposal: Proposal, decision: Approval | Edit, now: datetime) -> Choices:
    """Returns the pack's choices with all the decision's changes, or refuses the decision."""
    edit = decision if isinstance(decision, Edit) else Edit(revision=decision.revision)
    remade = {*decision.redo, *edit.prompts, *edit.takes}
    _check_numbers(pack, proposal, decision, edit)
    kind = _kind_after(pack, proposal, decision, edit)
    _check_suits(kind, proposal, edit)
    upscaled = with_upscales(pack, proposal, edit)
    if any(is_wrongly_redrawn(upscaled, number) for number in edit.upscales):
        raise RefusedError(ONLY_FOR_AI_ART)
    choices = upscaled.choices
    waivers = [*choices.waivers, *_overrulings(pack, proposal, edit)]
    if isinstance(decision, Approval):
        waivers += _waivers(proposal, decision, kind.traits.counts[-1])
    # A waiver does not carry over to a new image, even if its finding reads the same.
    replaced = {artwork.subject for artwork in proposal.artworks if artwork.number in remade}
    waivers = [waiver for waiver in waivers if waiver.finding.subject not in replaced]
    attributes = choices.attributes | edit.attributes
    shown = {picture.number: picture.credit for picture in proposal.pictures} | choices.credits
    credits = {
        number: shown.get(number, Credit()).but(**credit.model_dump(exclude_unset=True))
        for number, credit in edit.credits.items()
    }
    choices = choices.but(
        **edit.given_fields,
        dropped=tuple(sorted({*choices.dropped, *decision.drop} - {*edit.keep, *remade})),
        waivers=tuple(waivers),
        names={n: name for n, name in choices.names.items() if n not in edit.prompts} | edit.names,
        attributes={name: values for name, values in attributes.items() if values is not None},
        is_restyled=edit.style is not None,
        is_reworded=is_rewording(decision) and proposal.kit is not None and not proposal.hold,
        framings=_framings(choices, proposal, edit),
        credits=choices.credits | credits,
        uploaded=_uploaded(choices, proposal, edit),
    ).but(kind=kind)
    try:
        choices = with_photo_choices(choices, proposal.kit, edit)
    except UnusableInputError as error:
        raise RefusedError(str(error)) from error
    if choices.naming and edit.names:
        # A single listing is called after its artwork.
        naming, theme = Naming(title=edit.names[1]), choices.theme
        if theme and "theme" not in edit.given_fields:
            theme = _with_new_name(theme, choices.naming.title, naming)
        choices = choices.but(naming=naming, theme=theme)
    if pack.brief.source is ArtSource.PATTERNS:
        return choices.but(takes=choices.takes | {n: choices.takes.get(n, 0) + 1 for n in remade})
    if proposal.stage is ReviewKind.PLAN:
        return choices.but(prompts=choices.prompts | edit.prompts)
    if pack.brief.source is ArtSource.GEMINI:
        return choices.but(
            is_curating=choices.is_curating or not proposal.hold,
            picks=(*choices.picks, *_picks(decision, edit.keep, remade, now)),
            # The owner has to see new art before anything is made from it.
            art_approved_at=None if remade or edit.keep else choices.art_approved_at,
        )
    return choices


def _framings(choices: Choices, proposal: Proposal, edit: Edit) -> dict[int, Framing]:
    framings = dict(choices.framings)
    everyone = {art.number for art in proposal.artworks} | {p.number for p in proposal.prompts}
    for_all = [(number, edit.framing) for number in sorted(everyone) if edit.framing]
    for number, change in (*for_all, *edit.framings.items()):
        framings[number] = framings.get(number, Framing()).changed_by(change)
    return framings


def _uploaded(choices: Choices, proposal: Proposal, edit: Edit) -> str:
    """Says which full set is behind the link: the one on show when the owner last gave the link.

    For a link that came with the pack, it is the first set that they were shown.
    """
    shown = full_set_digest(each for each in proposal.files if each.name.startswith("share/"))
    if edit.link:
        return shown or choices.uploaded
    return choices.link and (choices.uploaded or shown)


def _with_new_name(theme: str, old_name: str, naming: Naming) -> str:
    """Puts an artwork's new name in the theme that the owner wrote, in place of the old one."""
    if old_name and (old := re.search(rf"(?i)(?<!\w){re.escape(old_name)}(?!\w)", theme)):
        return clipped(theme[: old.start()] + naming.title + theme[old.end() :], MAX_THEME)
    return clipped(naming.under(theme), MAX_THEME)


def _picks(
    decision: Approval | Edit, kept: Collection[int], remade: Collection[int], now: datetime
) -> Iterator[Pick]:
    for number in sorted({*decision.drop, *kept, *remade}):
        choice: PickChoice = "redo" if number in remade else "keep" if number in kept else "drop"
        yield Pick(number=number, choice=choice, note=decision.note_on(number), at=now)


def _check_numbers(pack: Pack, proposal: Proposal, decision: Approval | Edit, edit: Edit) -> None:
    known = {art.number for art in proposal.artworks} | {p.number for p in proposal.prompts}
    known |= set() if proposal.hold else set(pack.choices.dropped)
    returning = {*edit.keep, *decision.redo, *edit.prompts, *edit.takes}
    named = {
        *edit.framings,
        *edit.names,
        *edit.credits,
        *edit.upscales,
        *decision.reasons,
        *edit.leads,
    }
    named |= {read_detail(edit.detail)[0]} if edit.detail else set()
    if unknown := {*decision.drop, *returning, *named} - known:
        raise RefusedError(f"There is no artwork {min(unknown)} at this review.")
    if both := set(decision.drop) & returning:
        raise RefusedError(f"Artwork {min(both)} cannot be dropped and also kept or redone.")
    if (edit.prompts or edit.takes) and pack.brief.source is not ArtSource.GEMINI:
        raise RefusedError("Only generated art has prompts and takes.")
    if both := edit.takes.keys() & {*decision.redo, *edit.prompts}:
        raise RefusedError(f"Artwork {min(both)} cannot go back to a take and also be redone.")
    if decision.redo and pack.brief.reused:
        raise RefusedError("Art from another pack cannot be redone. Drop it, or start a new pack.")
    if decision.redo and pack.brief.source is ArtSource.FOLDER:
        raise RefusedError("Your own art cannot be redone. Drop it, or start a new pack.")
    if (decision.redo or edit.takes) and proposal.stage is ReviewKind.PLAN:
        raise RefusedError(
            "Nothing has been made yet. Change a prompt with " + Remedy.EDIT_PROMPTS() + "."
        )


def _kind_after(pack: Pack, proposal: Proposal, decision: Approval | Edit, edit: Edit) -> Kind:
    """The pack's kind after a decision. Refuses one that leaves too few artworks, or too many."""
    kept = {artwork.number for artwork in proposal.artworks if artwork.kept}
    after = {*kept, *edit.keep, *decision.redo, *edit.prompts, *edit.takes} - set(decision.drop)
    if proposal.stage is ReviewKind.PLAN:
        after = {number for number in after if number <= pack.brief.count}  # The rest are spares.
    if decision.drop and not after:
        raise RefusedError("That would drop every artwork. To end the pack, reject it.")
    # A file that is too small comes back with an upscale, or as another kind, so it counts too.
    files = set(range(1, len(pack.brief.originals) + 1)) - {*pack.choices.dropped, *decision.drop}
    count = len(after | files)
    kind = edit.kind if "kind" in edit.given_fields else _newly_named(pack, edit.theme, count)
    if (after != kept or kind is not pack.kind) and (fault := count_fault(kind, count)):
        raise RefusedError(f"Nothing was changed: {fault}.")
    return kind


def _check_suits(kind: Kind, proposal: Proposal, edit: Edit) -> None:
    """Refuses a choice that this kind of listing would ignore."""
    if fault := ratio_fault(kind, edit.ratios):
        raise RefusedError(
            f"Nothing was changed: {fault}. " + Remedy.CHOOSE_KIND() + " changes its kind."
        )
    if edit.arrangement and not kind.traits.is_arranged:
        raise RefusedError(
            "Only a gallery wall has an arrangement. " + Remedy.CHOOSE_KIND() + " makes it one."
        )
    offered = [wall.arrangement for wall in proposal.kit.promise.walls] if proposal.kit else []
    if edit.arrangement and offered and edit.arrangement not in offered:
        raise RefusedError(
            f"These pieces do not hang well as {edit.arrangement}. "
            f"Choose from: {', '.join(offered)}."
        )


def _newly_named(pack: Pack, theme: str, count: int) -> Kind:
    """The kind that a new theme names, if the old one did not. Otherwise the pack's own."""
    before, now = kind_named_in(pack.theme), kind_named_in(theme)
    is_new = now and (not before or before[0] is not now[0])
    return now[0] if now and is_new and not count_fault(now[0], count) else pack.kind


def _overrulings(pack: Pack, proposal: Proposal, edit: Edit) -> Iterator[Waiver]:
    """Yields a waiver for each block on an artwork that the owner keeps anyway."""
    for artwork in proposal.artworks:
        if artwork.number in edit.keep and artwork.number not in pack.choices.dropped:
            blocks = [
                answer
                for answer in proposal.answers
                if answer.subject == artwork.subject and answer.verdict is Verdict.BLOCK
            ]
            if not blocks:
                raise RefusedError(f"Artwork {artwork.number} is already kept.")
            if firm := [block for block in blocks if not block.waivable]:
                raise RefusedError(f"Artwork {artwork.number} cannot be used: {firm[0].reason}")
            if not (reason := edit.note_on(artwork.number)):
                raise RefusedError(f"To overrule {blocks[0].name}, give your reason as a note.")
            yield from (Waiver(finding=block, reason=reason) for block in blocks)


def _waivers(proposal: Proposal, approval: Approval, most: int) -> Iterator[Waiver]:
    for gate in dict.fromkeys(approval.waive):
        blocks = [a for a in proposal.answers if a.name is gate and a.verdict is Verdict.BLOCK]
        if not blocks:
            raise RefusedError(
                f"{gate.label_and_code} blocks nothing, so there is nothing to waive."
            )
        waivable = [block for block in blocks if block.waivable]
        firm = [block for block in blocks if not block.waivable]
        if firm and (not waivable or set(firm) & set(proposal.open_blocks)):
            raise RefusedError(f"{gate.label_and_code} cannot be waived here: " + firm[0].detail)
        left_out = {artwork.subject for artwork in proposal.artworks if not artwork.kept}
        kept = len(proposal.artworks) - len(left_out - {block.subject for block in waivable})
        if kept > most:
            raise RefusedError(
                f"This pack holds at most {most} artworks. Use " + Remedy.KEEP_SOME_ART() + "."
            )
        if not approval.note:
            raise RefusedError("A waiver needs your reason, as a note.")
        yield from (Waiver(finding=block, reason=approval.note) for block in waivable)
