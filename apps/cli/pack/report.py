"""Prints a pack, for the owner or as JSON."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

import typer

from apps.cli.etsy.report import (
    correction_json,
    etsy_json,
    link_json,
    show_correction,
    show_draft,
    show_link,
)
from apps.cli.invocation import command_name
from apps.cli.output import (
    describe_progress,
    gate_json,
    show,
    show_gate,
    show_json,
    verdict_in_words,
)
from apps.cli.pack.pack_list import state_in_words, waiting_at
from apps.cli.repair import use_json
from apps.operations.context import AppContext
from apps.operations.pack.status import PackStatus, follow, status_of
from shopforge.gates.panel import mean_score
from shopforge.messages.gates import GateAnswer, Verdict
from shopforge.messages.money import money
from shopforge.messages.pack.attributes import ATTRIBUTES
from shopforge.messages.pack.batches import ListingStatus
from shopforge.messages.pack.pack import ArtSource, PackState
from shopforge.messages.pack.reviews import Kit, Proposal, Review, ReviewKind

USUAL_EDITS = {
    ReviewKind.PLAN: "[--prompt N:TEXT] [--drop N,N] [--budget USD]",
    ReviewKind.ART: "[--drop N,N] [--redo N,N --note TEXT] [--keep N,N --note TEXT]",
    ReviewKind.LISTING: "[--title TEXT] [--drop N,N] [--link URL]",
}
SET_ASIDE = (
    "Files that were changed in the kit have been moved to {folder}, and the right ones put back. "
    "Take what you want from that folder, and delete it."
)


async def watch(context: AppContext, pack_id: str, *, wait: bool) -> PackStatus:
    if not wait:
        return await status_of(context, pack_id)
    from apps.cli.progress import showing_progress

    with showing_progress() as on_progress:
        return await follow(context, pack_id, on_progress)


def report(status: PackStatus, as_json: bool) -> None:
    """Exits with 1 if the pack has failed or is blocked."""
    if as_json:
        show_json(pack_json(status))
    else:
        _show_pack(status)
    review = status.open_review
    if status.pack.error or status.lost_files or (review and review.kind is ReviewKind.BLOCKED):
        raise typer.Exit(1)


def pack_json(status: PackStatus) -> dict[str, object]:
    pack, review, latest = status.pack, status.open_review, status.latest_review
    proposal = status.proposal
    return {
        "id": pack.id,
        "theme": pack.theme,
        "state": pack.state,
        "progress": describe_progress(status.progress) if status.progress else None,
        "review": {"kind": review.kind, "revision": review.revision} if review else None,
        "kit": str(status.kit_path) if status.kit_path else None,
        "missing_files": list(map(use_json, status.lost_files)),
        "set_aside": str(status.set_aside) if status.set_aside else None,
        "artworks": [artwork.model_dump() for artwork in status.artworks],
        "gates": [gate_json(answer) for answer in latest.answers] if latest else [],
        "to_look_at": list(review.proposal.to_look_at) if review else [],
        "notes": list(latest.proposal.notes) if latest else [],
        "prompts": [prompt.model_dump(mode="json") for prompt in proposal.prompts],
        "estimate_usd": {k.removesuffix("_usd"): float(v) for k, v in proposal.estimate}
        if proposal.estimate
        else None,
        "buyer_panel": [each.model_dump() for each in proposal.kit.opinions]
        if proposal.kit
        else [],
        "cost_usd": float(status.cost),
        "etsy_listing_id": status.listing_id,
        "listing_status": status.listing_status,
        "etsy_draft": etsy_json(status),
        "memory": status.memory.model_dump(mode="json") if status.memory else None,
        "batch": status.batch,
        "correction": correction_json(status),
        "link": link_json(status),
        "pins": status.pins_notice,
        "error": _trouble(status),
        "temporal_ui": status.temporal_link,
        "next": next(_next_commands(status), None),
    }


def _headline(status: PackStatus) -> str:
    if review := status.open_review:
        return waiting_at(review.kind, is_correcting=status.is_correcting)
    return state_in_words(status.pack.state, status.link_check.state if status.link_check else None)


def _trouble(status: PackStatus) -> str | None:
    hold = status.open_review.proposal.hold if status.open_review else None
    hold = status.lost_files_hold or hold
    return status.pack.error or (hold.detail if hold else None)


def _show_pack(status: PackStatus) -> None:
    pack = status.pack
    show(f"\nPack {pack.id} ({pack.theme}) is {_headline(status)}.", bold=True)
    if status.progress:
        show(f"{describe_progress(status.progress)}.")
    if trouble := _trouble(status):
        show(trouble, colour="red")
    if kit := status.proposal.kit:
        _show_listing(kit, pack.settings.shop.currency)
    if (review := status.open_review) and not review.proposal.hold:
        _show_review(review)
    if status.memory:
        heading, *rules = status.memory.lines
        show(f"\n{heading}", bold=True)
        for rule in rules:
            show(f"  - {rule}")
    if status.pins_notice:
        show(f"\n{status.pins_notice}", colour="yellow")
    if status.set_aside:
        show(f"\n{SET_ASIDE.format(folder=status.set_aside)}", colour="yellow")
    show_link(status)
    show_correction(status)
    show_draft(status)
    show()
    if status.cost:
        show(f"Spent:        {money(status.cost)} of {money(pack.budget)}")
    if estimate := status.proposal.estimate:
        least, most = money(estimate.least_usd), money(estimate.most_usd)
        show(f"Estimate:     {least} more, or up to {most} if many images fail")
    if status.kit_path:
        show(f"{'Kit:' if status.proposal.kit else 'Art:':<14}{status.kit_path}")
    if status.listing_status:
        tied = f", as listing {status.listing_id}" if status.listing_id else ""
        is_kit = status.listing_status is ListingStatus.KIT
        show(f"Listing:      {'not on Etsy yet' if is_kit else status.listing_status}{tied}")
    if review and review.proposal.hold:
        # At any other review, the commands below carry it.
        show(f"Version:      {review.revision}")
    if (
        pack.state is PackState.DONE
        and status.kit_path
        and not status.lost_files
        and not (status.listing_id or status.pins_notice)
    ):
        show("Next:         follow listing.txt in the kit.", bold=True)
        if pack.brief.source is not ArtSource.PATTERNS:
            show(f"  or          {command_name()} send {pack.id}, with Etsy connected")
    for index, command in enumerate(_next_commands(status)):
        show(f"{'  or' if index else 'Next:':<14}{command}", bold=not index)


def _show_listing(kit: Kit, currency: str) -> None:
    listing, promise = kit.listing, kit.promise
    sizes = ", ".join(f"{size.ratio} to {size.label}" for size in promise.sizes)
    show(f"\n  Title  {listing.title}")
    show(f"  Price  {money(listing.price, currency)}")
    show(f"  Kind   {promise.kind.traits.noun}")
    show(f"  Sizes  {sizes or 'none'}{' (by the link)' if promise.by_link else ''}")
    if promise.walls:
        wall, *others = promise.walls
        other_ways = ", ".join(other.arrangement for other in others) or "none"
        show(f"  Wall   {wall.arrangement}, {wall.width:g} in wide (--arrangement: {other_ways})")
    of_the_art = (name for name in ATTRIBUTES if name in listing.attributes)
    if described := [f"{name}: {', '.join(listing.attributes[name])}" for name in of_the_art]:
        show(f"  Attributes  {'; '.join(described)}")


def _show_review(review: Review) -> None:
    proposal = review.proposal
    if proposal.stage is ReviewKind.PLAN:
        _show_prompts(proposal)
    else:
        _show_artworks(proposal)
    _show_gates(review.answers)
    if proposal.kit and proposal.kit.opinions:
        show("\nBuyer panel (a model's opinion)", bold=True)
        for opinion in proposal.kit.opinions:
            show(f"  {opinion.persona}, {mean_score(opinion):.1f}: {opinion.reaction}")
            show(f"    Would change: {opinion.change}")
    if review.proposal.notes:
        show("\nNotes", bold=True)
        for note in review.proposal.notes:
            show(f"  - {note}")


def _show_prompts(proposal: Proposal) -> None:
    show("\nPrompts", bold=True)
    for prompt in proposal.prompts:
        show(
            f"  {prompt.number:>2}  {prompt.title}{'  [spare]' if prompt.spare else ''}", bold=True
        )
        show(f"      {prompt.text}")


def _show_artworks(proposal: Proposal) -> None:
    marks = {
        "left out": proposal.left_out,
        "flagged": proposal.flagged,
        "unjudged": () if proposal.is_all_unjudged else proposal.unjudged,
    }
    show("\nArtworks", bold=True)
    for artwork in proposal.artworks:
        mark = ", ".join(name for name, numbers in marks.items() if artwork.number in numbers)
        score = f"  {artwork.score:.2f}" if artwork.score else ""
        show(f"  {artwork.number:>2}  {artwork.name}{score}{f'  [{mark}]' if mark else ''}")
        for remark in artwork.remarks:
            show(f"        {remark}")
    if proposal.stage is ReviewKind.ART:
        show("  The art is in the folder below, numbered as here.")
    if proposal.is_all_unjudged:
        show("  No model has judged the art, so look at each one before you approve.")


def _show_gates(answers: Sequence[GateAnswer]) -> None:
    counts = Counter(answer.verdict for answer in answers)
    tally = ", ".join(
        f"{counts[verdict]} {verdict_in_words(verdict)}" for verdict in Verdict if counts[verdict]
    )
    show(f"\nChecks: {tally}", bold=True)
    for verdict in (Verdict.BLOCK, Verdict.FLAG):
        for answer in answers:
            if answer.verdict is verdict:
                show_gate(answer)
    if not_run := dict.fromkeys(a.name for a in answers if a.verdict is Verdict.NOT_RUN):
        show(f"  not run {', '.join(gate.label_and_code for gate in not_run)}")


def _next_commands(status: PackStatus) -> Iterator[str]:
    pack, review = status.pack, status.open_review

    def command(verb: str, options: str = "") -> str:
        return f"{command_name()} {verb} {shlex.quote(pack.id)} {options}".strip()

    if hold := status.lost_files_hold:
        yield f"{command_name()} {hold.command}"
    elif status.pins_notice and not status.is_correcting:
        yield command("pins")
    elif pack.state is PackState.DONE and status.listing_id:
        yield f"{command_name()} sync"
        yield command("pins")
    elif pack.state is PackState.WORKING:
        yield command("status", "--wait")
    elif pack.state in (PackState.FAILED, PackState.REJECTED):
        yield command("retry")
    elif review and (hold := review.proposal.hold):
        ways = [command("edit", "--budget USD") if hold.is_own_budget else command("retry")]
        if hold.command:
            ways.insert(0, f"{command_name()} {hold.command}")
        if status.is_being_sent:
            ways.append(command("send", "--by-hand"))
        yield from dict.fromkeys(ways)
        yield command("reject", "--reason TEXT")
    elif review:
        revision = f"--revision {review.revision}"
        blocks = review.proposal.open_blocks
        if not blocks:
            yield command("approve", revision)
        yield command("edit", f"{revision} {USUAL_EDITS[review.proposal.stage]} …")
        if waivable := dict.fromkeys(block.name for block in blocks if block.waivable):
            waivers = " ".join(f"--waive {gate}" for gate in waivable)
            yield command("approve", f"{revision} {waivers} --note REASON")
        yield command("reject", "--reason TEXT")
