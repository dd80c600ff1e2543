"""Turns a review's whole form into an edit of what was changed, or into an approval."""

from apps.operations.context import AppContext
from apps.operations.pack.decide import decide_on
from apps.operations.pack.status import state_of
from apps.operations.pack.watching import wait_briefly
from shopforge.messages.pack.decisions import Approval, DecisionResult, Edit
from shopforge.messages.pack.editable import EditableFields
from shopforge.messages.pack.pack import Pack, PackState
from shopforge.messages.pack.prints import Framing
from shopforge.messages.pack.reviews import Proposal, Review, ReviewKind
from shopforge.pack.decisions import (
    RefusedError,
    changes_the_pack,
    is_rewording,
    why_not_open,
    why_stale,
)
from shopforge.pack.generation.costs import cost_notice


async def submit_review(
    context: AppContext, pack_id: str, wanted: Edit, *, approve: bool
) -> DecisionResult:
    """Sends a form's changes as an edit. Only an unchanged form approves, so nothing goes unseen.

    `wanted` holds every field as it should be, but only the prompts that were rewritten.
    """
    status = await state_of(context, pack_id)
    is_correction = status.pack.state is PackState.DONE and not approve
    shown = status.latest_review if is_correction else status.open_review
    review = _as_seen(status.pack, shown, wanted)
    if changes := changes_in(wanted, status.pack, review.proposal):
        result = await decide_on(context, status, changes)
        if is_rewording(changes):
            await wait_briefly(context, pack_id)
        return result
    if not approve:
        raise RefusedError("You have changed nothing, so there is nothing to save.")
    return await decide_on(
        context, status, Approval(revision=wanted.revision, reasons=wanted.reasons)
    )


async def cost_of_review(context: AppContext, pack_id: str, wanted: Edit) -> str:
    """Says what saving the form would cost, or returns "" if it is free."""
    status = await state_of(context, pack_id)
    proposal = _as_seen(status.pack, status.latest_review, wanted).proposal
    changes = changes_in(wanted, status.pack, proposal)
    return cost_notice(status.pack, proposal, changes) if changes else ""


def changes_in(wanted: Edit, pack: Pack, proposal: Proposal) -> Edit | None:
    """Returns only what differs from the review, or None if nothing does.

    If an untouched title were sent, it would become the owner's and stop following the art.
    """
    kept = {artwork.number for artwork in proposal.artworks if artwork.kept}
    kept |= {prompt.number for prompt in proposal.prompts}
    titles = {picture.number: picture.title for picture in proposal.pictures}
    credits = {picture.number: picture.credit for picture in proposal.pictures}
    # What was typed for an artwork no longer counts once it is marked to go.
    gone = set(wanted.drop)
    if proposal.stage is not ReviewKind.PLAN and (both := wanted.prompts.keys() & {*wanted.keep}):
        raise RefusedError(
            f"Artwork {min(both)} is marked Keep, but its prompt is rewritten, which would pay for "
            "a new image. Mark it Redo, or put the prompt back."
        )
    shown = _as_shown(pack, proposal)
    edit = Edit(
        revision=wanted.revision,
        reasons=wanted.reasons,
        keep=tuple(n for n in wanted.keep if n not in kept),
        drop=tuple(n for n in wanted.drop if n in kept),
        redo=wanted.redo,
        drop_photos=wanted.drop_photos,
        keep_photos=wanted.keep_photos,
        takes={n: take for n, take in wanted.takes.items() if n not in gone},
        prompts={n: text for n, text in wanted.prompts.items() if n not in gone},
        names={n: name for n, name in wanted.names.items() if name != titles.get(n)},
        attributes=_attributes_changed(wanted, pack, proposal),
        credits={n: credit for n, credit in wanted.credits.items() if credit != credits.get(n)},
        framings={
            number: framing
            for number, framing in wanted.framings.items()
            if (own := pack.choices.framings.get(number, Framing())) != own.changed_by(framing)
        },
    ).but(**{name: new for name, new in wanted.given_fields.items() if new != getattr(shown, name)})
    return edit if changes_the_pack(edit) else None


def _attributes_changed(
    wanted: Edit, pack: Pack, proposal: Proposal
) -> dict[str, tuple[str, ...] | None]:
    shown = proposal.kit.listing.attributes if proposal.kit else {}
    return {
        name: values
        for name, values in wanted.attributes.items()
        if (
            name in pack.choices.attributes
            if values is None
            else {*values} != {*shown.get(name, ())}
        )
    }


def _as_shown(pack: Pack, proposal: Proposal) -> EditableFields:
    """Returns each field as the review shows it: the owner's choice, or else ShopForge's."""
    shown = pack.choices.but(budget=pack.budget, theme=pack.theme, leads=pack.choices.leads[:1])
    shown = shown.but(ratios=shown.ratios or proposal.ratios)
    if kit := proposal.kit:
        listed = {name: value for name, value in kit.listing if name in EditableFields.model_fields}
        shown = shown.but(**listed, hero=kit.hero_scene, photo_order=kit.photo_keys)
        shown = shown.but(arrangement=next((wall.arrangement for wall in kit.promise.walls), None))
    # Validation tidies it as it does typed text. A Mac's file name spells accents another way.
    return EditableFields.model_validate(dict(shown))


def _as_seen(pack: Pack, review: Review | None, wanted: Edit) -> Review:
    """The pack checks the revision again under its lock. This keeps the comparison true."""
    if review is None:
        raise RefusedError(why_not_open(pack.id, pack.state))
    if review.revision != wanted.revision:
        raise RefusedError(why_stale(pack.id))
    return review
