"""`pins`, and what `approve` and `reject` do at a pins review."""

import re
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.output import JsonFlag, say
from apps.cli.shared import NoWait, text_option, validated, with_context
from shopforge.errors import UnusableInputError

if TYPE_CHECKING:
    from apps.cli.pins.report import PinsReport
    from apps.operations.context import AppContext
    from shopforge.messages.pack.decisions import Decision
    from shopforge.messages.pins.pins import PinDecision, PinSet


def _flag(name: str, help_text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, help=help_text)
    return option


def _day(name: str, help_text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        name, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=help_text
    )
    return option


def pins(
    pack_id: Annotated[
        str | None, typer.Argument(metavar="ID", help="One pack. Without it, the calendar.")
    ] = None,
    listing: Annotated[
        str | None, text_option("URL", "The listing, if you uploaded it by hand.")
    ] = None,
    pick: Annotated[list[str] | None, text_option("N,N", "Send out these pins, or all.")] = None,
    first_day: Annotated[datetime | None, _day("--from", "The first day for picked pins.")] = None,
    last_day: Annotated[datetime | None, _day("--until", "Their last day.")] = None,
    revision: Annotated[
        str | None,
        text_option("CODE", "Go ahead only if they are unchanged since `pins` gave this code."),
    ] = None,
    redo: Annotated[bool, _flag("--redo", "Draw another set.")] = False,
    reject: Annotated[bool, _flag("--reject", "Close the review with no pin picked.")] = False,
    cancel: Annotated[
        bool, _flag("--cancel", "Cancel the pins that have not been posted.")
    ] = False,
    reason: Annotated[str | None, text_option("TEXT", "Why you reject or cancel them.")] = None,
    export: Annotated[bool, _flag("--export", "Upload the picked pins yourself.")] = False,
    image_url: Annotated[
        str | None, text_option("URL", "A public folder that you will put exported images in.")
    ] = None,
    retry: Annotated[bool, _flag("--retry", "Try held or refused pins again.")] = False,
    no_wait: NoWait = False,
    as_json: JsonFlag = False,
) -> None:
    """Draw Pinterest pins for a published pack, pick them, and see when they go out."""
    from apps.cli.pins.report import report_calendar, report_pins
    from apps.operations.pins.status import pin_calendar
    from shopforge.messages.pack.decisions import ANY_REVISION
    from shopforge.messages.pins.pins import PinExport, PinPick, PinRedo, PinRejection, PinRetry
    from shopforge.pins.links import image_folder_address, listing_address

    exports = export or image_url is not None
    verbs = {
        "--pick": pick is not None,
        "--redo": redo,
        "--reject": reject,
        "--cancel": cancel,
        "--export": exports and pick is None,
        "--retry": retry,
    }
    given = [verb for verb, is_given in verbs.items() if is_given]
    if len(given) > 1:
        raise UnusableInputError(f"{given[0]} and {given[1]} cannot be done at once.")
    if reason is not None and not (reject or cancel):
        raise UnusableInputError("--reason goes with --reject or --cancel.")
    if (first_day or last_day) and pick is None:
        raise UnusableInputError("--from and --until go with --pick.")
    if revision is not None and not given:
        raise UnusableInputError("--revision goes with a decision, such as --pick 1,3.")
    if pack_id is None:
        if given or listing is not None:
            raise UnusableInputError("Say which pack: `pins ID`. `status` lists the packs.")
        report_calendar(with_context(pin_calendar), as_json)
        return

    address = None if listing is None else listing_address(listing)
    images_at = None if image_url is None else image_folder_address(image_url)
    named = ANY_REVISION if revision is None else revision
    decision: PinDecision | None = None
    if pick is not None:
        decision = validated(
            PinPick,
            revision=named,
            pick=_numbers(pick),
            export=exports,
            first_day=first_day,
            last_day=last_day,
        )
    elif redo:
        decision = validated(PinRedo, revision=named, listing=address)
    elif reject or cancel:
        decision = validated(PinRejection, revision=named, reason=reason)
    elif exports:
        decision = validated(PinExport, revision=named)
    elif retry:
        decision = validated(PinRetry, revision=named)

    async def work(context: "AppContext") -> "PinsReport":
        pin_set = await _begun(context, pack_id, address, decision)
        if reject and pin_set.is_decided:
            raise UnusableInputError("The review is closed. --cancel calls off picked pins.")
        if decision:
            return await _decide(
                context, pin_set, decision, revision is None, not no_wait, images_at
            )
        return await _watch(context, pack_id, wait=not no_wait)

    report_pins(with_context(work), as_json)


async def at_pins_review(
    context: "AppContext", pack_id: str, decision: "Decision", takes_open_review: bool
) -> "PinsReport | None":
    """Passes `approve` or `reject` on to the pack's pins. None if they have no review open."""
    from apps.operations.pins.review import find_pins
    from shopforge.messages.pack.decisions import Approval, Rejection
    from shopforge.messages.pins.pins import PinPick, PinRejection

    pin_set = await find_pins(context, pack_id)
    if pin_set is None or not pin_set.is_in_review:
        return None
    passed: PinDecision
    if isinstance(decision, Rejection):
        passed = PinRejection(revision=decision.revision, reason=decision.reason)
    elif isinstance(decision, Approval) and takes_open_review:
        # This review opens by itself, so a bare approval may be meant for the listing.
        raise UnusableInputError(
            f"Pack {pack_id} is done, and its pins wait for you. `pins {pack_id}` shows them."
        )
    elif isinstance(decision, Approval) and not (decision.redo or decision.waive):
        passed = PinPick(revision=decision.revision, drop=decision.drop, note=decision.note)
    else:
        raise UnusableInputError(
            f"Pack {pack_id} is done, and the open review is that of its pins. "
            f"`pins {pack_id}` shows them, and `pins {pack_id} --redo` draws others."
        )
    return await _decide(context, pin_set, passed, takes_open_review, wait=False, images_at=None)


async def _begun(
    context: "AppContext", pack_id: str, address: str | None, decision: "PinDecision | None"
) -> "PinSet":
    from apps.operations.pins.review import find_pins, start_pins

    pin_set = await find_pins(context, pack_id)
    is_redo = decision is not None and decision.signal == "redo"
    if pin_set and address not in (None, pin_set.listing_url) and not is_redo:
        raise UnusableInputError(
            f"The pins of {pack_id} lead to {pin_set.listing_url}. "
            "Add --redo to draw a set that leads elsewhere."
        )
    if decision is None:
        return await start_pins(context, pack_id, address)
    if pin_set is None:
        raise UnusableInputError(f"Pack {pack_id} has no pins yet. `pins {pack_id}` draws them.")
    return pin_set


async def _decide(
    context: "AppContext",
    pin_set: "PinSet",
    decision: "PinDecision",
    takes_open_review: bool,
    wait: bool,
    images_at: str | None,
) -> "PinsReport":
    from apps.operations.pins.review import decide_pins
    from services.common.connections import Connections
    from shopforge.messages.holds import Vendor
    from shopforge.messages.pins.pins import PinExport, PinPick

    if takes_open_review and pin_set.revision:
        decision = decision.but(revision=pin_set.revision)
    exports = isinstance(decision, PinExport) or (isinstance(decision, PinPick) and decision.export)
    connections = Connections(context.database, context.environment)
    falls_back = False
    if isinstance(decision, PinPick) and not exports:
        falls_back = not await connections.is_connected(Vendor.PINTEREST)
        decision = decision.but(export=True) if falls_back else decision
    say((await decide_pins(context, pin_set, decision)).detail)
    if falls_back:
        say("Pinterest is not connected, so they are exported for you to upload.")
    return await _watch(
        context, pin_set.pack_id, wait=wait, exports=exports or falls_back, images_at=images_at
    )


async def _watch(
    context: "AppContext",
    pack_id: str,
    *,
    wait: bool,
    exports: bool = False,
    images_at: str | None = None,
) -> "PinsReport":
    from apps.cli.pins.report import PinsReport
    from apps.cli.progress import showing_progress
    from apps.operations.pins.review import wait_until_drawn
    from apps.operations.pins.status import pins_status, write_export, write_review_folder

    if wait:
        with showing_progress() as on_progress:
            await wait_until_drawn(context, pack_id, on_progress)
    status = await pins_status(context, pack_id)
    export = await write_export(context, status, images_at) if exports else None
    return PinsReport(status, await write_review_folder(context, status.pin_set), export)


def _numbers(values: list[str]) -> list[int] | None:
    """None stands for all of them."""
    items = [item.strip().lower() for value in values for item in value.split(",") if item.strip()]
    if items == ["all"]:
        return None
    if not items or not all(re.fullmatch("[0-9]{1,6}", item) for item in items):
        raise UnusableInputError("--pick takes pin numbers, such as --pick 1,3,4, or --pick all.")
    return [int(item) for item in items]
