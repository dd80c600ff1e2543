"""`approve`, `edit` and `reject`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.invocation import command_name
from apps.cli.output import JsonFlag, say, show, show_json
from apps.cli.pack.framing_options import EVERY_ARTWORK, RATIOS_HELP, TRIM_HELP, read_framings
from apps.cli.pins.commands import at_pins_review
from apps.cli.shared import (
    Budget,
    KindName,
    NoWait,
    PackId,
    items_in,
    numbers_in,
    text_option,
    validated,
    with_context,
)
from shopforge.errors import UnusableInputError

if TYPE_CHECKING:
    from apps.cli.pins.report import PinsReport
    from apps.operations.context import AppContext
    from shopforge.messages.base import FileRef
    from shopforge.messages.pack.decisions import Decision


Revision = Annotated[
    str | None,
    text_option("CODE", "Go ahead only if it is unchanged since `status` gave this code."),
]
Drop = Annotated[list[str] | None, text_option("N,N", "Leave these artworks out.")]
Redo = Annotated[
    list[str] | None, text_option("N,N", "Generate these again. Add a note to say what to change.")
]
Note = Annotated[str | None, text_option("TEXT", "Your reason, which is kept with the decision.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only say what it would cost.")]


def approve(
    pack_id: PackId,
    revision: Revision = None,
    drop: Drop = None,
    redo: Redo = None,
    waive: Annotated[
        list[str] | None,
        text_option("CHECK", "Overrule a check, by the code beside its name. Needs --note."),
    ] = None,
    note: Note = None,
    dry_run: DryRun = False,
    no_wait: NoWait = False,
    as_json: JsonFlag = False,
) -> None:
    """Approve what a pack is showing you. After --drop, --redo or --waive it asks again."""
    from shopforge.messages.pack.decisions import Approval

    approval = validated(
        Approval,
        revision=revision or "",
        drop=numbers_in("--drop", drop),
        redo=numbers_in("--redo", redo),
        waive=[gate.upper() for gate in items_in(waive)],
        note=note,
    )
    if dry_run:
        _show_cost(pack_id, approval, as_json)
        return
    _send(pack_id, approval, as_json, takes_open_review=revision is None, wait=not no_wait)


def edit(
    options: typer.Context,
    pack_id: PackId,
    revision: Revision = None,
    theme: Annotated[
        str | None, text_option("TEXT", "The pack's name in the listing, photos and guide.")
    ] = None,
    kind: KindName = None,
    title: Annotated[
        str | None, text_option("TEXT", 'The title. "" goes back to the automatic one.')
    ] = None,
    description: Annotated[str | None, text_option("TEXT", "The description.")] = None,
    tags: Annotated[str | None, text_option("A,B", "Up to 13 tags, separated by commas.")] = None,
    price: Annotated[str | None, text_option("AMOUNT", "Such as 7.50, 4,90 or $30.")] = None,
    attribute: Annotated[
        list[str] | None,
        text_option("NAME=VALUE", "Such as Room=Nursery,Kids. A value may be none, or auto."),
    ] = None,
    link: Annotated[
        str | None, text_option("URL", "Where buyers find the full set of prints.")
    ] = None,
    drop: Drop = None,
    keep: Annotated[
        list[str] | None, text_option("N,N", "Bring back artworks that were left out.")
    ] = None,
    redo: Redo = None,
    focus: Annotated[
        list[str] | None, text_option("N:X,Y", "Crop artwork N round this point, each from 0 to 1.")
    ] = None,
    fit: Annotated[
        list[str] | None,
        text_option("N:HOW", "Fit artwork N, or all, by crop, border or auto."),
    ] = None,
    crop: Annotated[
        list[str] | None,
        text_option("N:R:X,Y", "Like --focus, for ratio R only, such as 3:4x5:0.5,0.2."),
    ] = None,
    trim: Annotated[
        list[str] | None, text_option("N:L,T,R,B", f"Trim artwork N, or all: {TRIM_HELP}.")
    ] = None,
    ratios: Annotated[
        list[str] | None,
        typer.Option("--ratio", metavar="R,R", help=f"Sell these, of {RATIOS_HELP}; or auto."),
    ] = None,
    detail: Annotated[
        str | None, text_option("N:X,Y", "Take the close-up from artwork N, round this point.")
    ] = None,
    prompt: Annotated[
        list[str] | None,
        text_option("N:TEXT", "Rewrite prompt N. If it has an image, a new one is made."),
    ] = None,
    take: Annotated[
        list[str] | None, text_option("N:K", "Go back to attempt K at artwork N.")
    ] = None,
    name: Annotated[
        list[str] | None, text_option("N:TEXT", "The title that buyers see for artwork N.")
    ] = None,
    artist: Annotated[
        list[str] | None,
        text_option("N:TEXT", "Who made artwork N. Leave the name out to clear it."),
    ] = None,
    year: Annotated[list[str] | None, text_option("N:TEXT", "When artwork N was made.")] = None,
    source: Annotated[
        list[str] | None, text_option("N:TEXT", "Where artwork N came from. Buyers never see it.")
    ] = None,
    upscale: Annotated[
        list[str] | None, text_option("N,N", "Upscale these: with --upscaler, or else by Gemini.")
    ] = None,
    no_upscale: Annotated[
        list[str] | None, text_option("N,N", "Stop upscaling these artworks.")
    ] = None,
    upscaler: Annotated[
        Path | None,
        text_option("FILE", "A Real-ESRGAN model file. Alone, it upscales all the art."),
    ] = None,
    budget: Budget = None,
    economy: Annotated[
        bool | None,
        typer.Option("--economy/--no-economy", help="Buy new images at half price, or at once."),
    ] = None,
    without_claude: Annotated[
        bool | None,
        typer.Option(
            "--without-claude/--with-claude",
            help="Finish without Claude: plain copy, and you judge the art.",
        ),
    ] = None,
    hero: Annotated[str | None, text_option("SCENE", "The scene of the first photo.")] = None,
    leads: Annotated[
        list[str] | None,
        typer.Option("--lead", metavar="N,N", help="The artworks to feature in the first photo."),
    ] = None,
    arrangement: Annotated[
        str | None, text_option("NAME", "How a gallery hangs: salon, rows, columns, grid or line.")
    ] = None,
    rooms: Annotated[
        str | None, text_option("A,B", 'The only scenes to use. "" lets ShopForge choose.')
    ] = None,
    scenes: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder of your own scenes to use.")
    ] = None,
    frame: Annotated[str | None, text_option("FINISH", "oak, walnut, black or gold.")] = None,
    photo_order: Annotated[
        str | None, text_option("A,B", "The photos after the first, such as room-2,detail-1.")
    ] = None,
    first_photo: Annotated[str | None, text_option("NAME", "Put this photo first.")] = None,
    drop_photo: Annotated[
        list[str] | None, text_option("NAME", "Remove a photo, such as room-2 or 04-room.jpg.")
    ] = None,
    keep_photo: Annotated[list[str] | None, text_option("NAME", "Bring a photo back.")] = None,
    add_photo: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Add a photo of your own.")
    ] = None,
    note: Note = None,
    dry_run: DryRun = False,
    no_wait: NoWait = False,
    as_json: JsonFlag = False,
) -> None:
    """Change a pack, at a review or after it is done. Only what changes is made again."""
    from shopforge.home import Home
    from shopforge.messages.pack.decisions import Edit
    from shopforge.messages.pack.editable import read_fields
    from shopforge.settings import load_settings

    currency = load_settings(Home.locate()).shop.currency if price else None
    framings = read_framings(focus or [], fit or [], trim or [], crop or [])
    changes: dict[str, object] = {
        # An option that has an editable field's name sets that field.
        **read_fields(_as_typed(options), currency),
        "attributes": _attributes(attribute),
        "prompts": _by_number("--prompt", "'3:A fern'", prompt),
        "names": _by_number("--name", "'3:Lady fern'", name),
        "credits": _credits(artist=artist, year=year, source=source) or None,
        "upscales": dict.fromkeys(numbers_in("--upscale", upscale) or (), True)
        | dict.fromkeys(numbers_in("--no-upscale", no_upscale) or (), False)
        or None,
        "upscaler": _stored_upscaler(upscaler) if upscaler else None,
        "takes": _by_number("--take", "3:1", take),
        "drop": numbers_in("--drop", drop),
        "keep": numbers_in("--keep", keep),
        "redo": numbers_in("--redo", redo),
        "framing": framings.pop(EVERY_ARTWORK, None),
        "framings": framings or None,
        "first_photo": first_photo,
        "drop_photos": items_in(drop_photo) or None,
        "keep_photos": items_in(keep_photo) or None,
        **_stored(add_photo, scenes),
    }
    if all(value is None for value in changes.values()):
        raise UnusableInputError("Say what to change. `edit --help` lists the options.")
    decision = validated(Edit, revision=revision or "", note=note, **changes)
    if dry_run:
        _show_cost(pack_id, decision, as_json)
        return
    _send(pack_id, decision, as_json, takes_open_review=revision is None, wait=not no_wait)


def reject(
    pack_id: PackId,
    reason: Annotated[str, text_option("TEXT", "Your reason, which is kept with the decision.")],
    as_json: JsonFlag = False,
) -> None:
    """Reject a pack, or give up a correction. Its art is kept, and `retry` brings it back."""
    from shopforge.messages.pack.decisions import ANY_REVISION, Rejection

    if not reason.strip():
        raise UnusableInputError("--reason is empty. Say why, in a few words.")
    rejection = validated(Rejection, revision=ANY_REVISION, reason=reason)
    _send(pack_id, rejection, as_json, takes_open_review=False, wait=False)


def _stored_upscaler(path: Path) -> "FileRef":
    from apps.operations.pack.upscaling import store_upscaler

    return with_context(lambda context: store_upscaler(context, path))


def _show_cost(pack_id: str, decision: "Decision", as_json: bool) -> None:
    from apps.operations.pack.decide import cost_of
    from apps.operations.pack.status import state_of

    status = with_context(lambda context: state_of(context, pack_id))
    notice = cost_of(status, decision) or "This costs nothing."
    if as_json:
        show_json({"cost": notice})
    else:
        show(notice)


def _send(
    pack_id: str, decision: "Decision", as_json: bool, *, takes_open_review: bool, wait: bool
) -> None:
    from apps.cli.pack.report import report, watch
    from apps.operations.pack.decide import cost_of, decide_on, open_review_of
    from apps.operations.pack.pack_list import batch_of
    from apps.operations.pack.status import PackStatus, state_of
    from shopforge.messages.pack.pack import PackState

    async def work(context: "AppContext") -> "PackStatus | PinsReport":
        before, addressed = await state_of(context, pack_id), decision
        is_done = before.pack.state is PackState.DONE
        if is_done and decision.signal == "edit":
            if takes_open_review and before.latest_review:
                addressed = decision.but(revision=before.latest_review.revision)
        elif is_done and (
            pins := await at_pins_review(context, pack_id, decision, takes_open_review)
        ):
            return pins
        elif takes_open_review:
            addressed = decision.but(revision=open_review_of(before).revision)
        if cost := cost_of(before, addressed):
            say(cost)
        say((await decide_on(context, before, addressed)).detail)
        after = await watch(context, pack_id, wait=wait)
        batch = await batch_of(context, pack_id) if after.batch and not after.open_review else None
        if batch and (waiting := batch.next_waiting(after=pack_id)):
            say(f"Next in its batch: {command_name()} status {waiting.id}")
        return after

    outcome = with_context(work)
    if isinstance(outcome, PackStatus):
        report(outcome, as_json)
    else:
        from apps.cli.pins.report import report_pins

        report_pins(outcome, as_json)


def _stored(photos: list[Path] | None, scenes: Path | None) -> dict[str, object]:
    """Stores the files that an edit brings, and returns its fields for them."""
    if not (photos or scenes):
        return {}
    from apps.operations.pack.own_photos import store_photos, store_scene_folder

    async def work(context: "AppContext") -> dict[str, object]:
        return {
            "add_photos": await store_photos(context, photos or ()),
            "scenes": await store_scene_folder(context, scenes, say) if scenes else (),
        }

    return with_context(work)


def _as_typed(options: typer.Context) -> dict[str, list[str]]:
    """Returns the text of each option that was given, once for each time that it was."""
    return {
        name: list(value) if isinstance(value, list | tuple) else [str(value)]
        for name, value in options.params.items()
        if value is not None
    }


def _attributes(values: list[str] | None) -> dict[str, list[str] | None] | None:
    from shopforge.messages.pack.attributes import read_attributes

    parts = [value.partition("=") for value in values or []]
    if not all(sign for _, sign, _ in parts):
        raise UnusableInputError("--attribute takes a name and a value, such as Room=Nursery.")
    return read_attributes((name, value) for name, _, value in parts) or None


def _credits(**options: list[str] | None) -> dict[str, dict[str, str]]:
    credits: dict[str, dict[str, str]] = {}
    for field, values in options.items():
        for number, text in (_by_number(f"--{field}", "3:TEXT", values) or {}).items():
            credits.setdefault(number, {})[field] = text
    return credits


def _by_number(option: str, example: str, values: list[str] | None) -> dict[str, str] | None:
    numbered = {}
    for value in values or []:
        if not (found := re.fullmatch(r"([0-9]+):(.*)", value, re.DOTALL)):
            raise UnusableInputError(f"{option} takes an artwork's number first, as in {example}.")
        numbered[found[1]] = found[2]
    return numbered or None
