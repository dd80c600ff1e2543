"""Prints a pack's pins and the shop's calendar, for the owner or as JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path

import typer

from apps.cli.invocation import command_name
from apps.cli.output import gate_json, show, show_gate, show_json
from apps.operations.pins.status import (
    CAPTIONS,
    OVERVIEW,
    ExportedPins,
    Pause,
    PinCalendar,
    PinsStatus,
)
from shopforge.messages.pins.pins import PickedPin, Pin, PinProposal, PinState
from shopforge.messages.pins.runs import PinsStage

STATES = {
    PinsStage.DRAFTING: "working",
    PinsStage.IN_REVIEW: "waiting",
    PinsStage.POSTING: "posting",
    PinsStage.HELD: "held",
    PinsStage.DONE: "done",
}
UNDATED = (PinState.REFUSED, PinState.CANCELLED)


@dataclass(frozen=True)
class PinsReport:
    status: PinsStatus
    folder: Path | None
    export: ExportedPins | None


def report_pins(report: PinsReport, as_json: bool) -> None:
    """Exits with 1 if the pins are held, or Pinterest has refused some."""
    if as_json:
        show_json(_pins_json(report))
    else:
        _show_pins(report)
    if _trouble(report.status):
        raise typer.Exit(1)


def report_calendar(calendar: PinCalendar, as_json: bool) -> None:
    if as_json:
        show_json(
            {
                "pins": [_picked_json(each) for each in calendar.pins],
                "waiting": [_summary_json(each) for each in calendar.waiting],
                "pause": _pause_json(calendar.pause),
            }
        )
        return
    _show_pause(calendar.pause)
    width = max((len(each.pack_id) for each in calendar.pins), default=0)
    for day, pins in groupby(calendar.pins, lambda each: f"{each.slot.astimezone():%A %d %B}"):
        show(day, bold=True)
        for each in pins:
            name = f"{each.pack_id:<{width}} {each.pin.number:>2}"
            show(
                f"  {each.slot.astimezone():%H:%M}  {each.state:<8}  {name}  {each.pin.words.title}"
            )
    if not calendar.pins:
        show(f"No pins are due. `{command_name()} pins ID` draws a published pack's.")
    if calendar.waiting:
        show("\nWaiting for you", bold=True)
    for status in calendar.waiting:
        why = _trouble(status) or status.deferral or "Pick its pins."
        show(f"  {command_name()} pins {status.pin_set.pack_id}  ({why})")


def _summary_json(status: PinsStatus) -> dict[str, object]:
    is_open = status.stage is PinsStage.IN_REVIEW
    return {
        "id": status.pin_set.pack_id,
        "state": STATES[status.stage],
        "review": {"kind": "pins", "revision": status.pin_set.revision} if is_open else None,
        "error": _trouble(status),
    }


def _pins_json(report: PinsReport) -> dict[str, object]:
    status, export, proposal = report.status, report.export, report.status.pin_set.proposal
    return _summary_json(status) | {
        "listing": status.pin_set.listing_url,
        "folder": str(report.folder) if report.folder else None,
        "pins": [_pin_json(pin) for pin in proposal.pins] if proposal else [],
        "picked": [_picked_json(each) for each in status.picked],
        "gates": [gate_json(answer) for answer in proposal.answers] if proposal else [],
        "notes": list(proposal.notes) if proposal else [],
        "pause": _pause_json(status.pause),
        "export": export and {"folder": str(export.folder), "csv": export.csv and str(export.csv)},
        "next": next(_next_commands(report), None),
    }


def _pin_json(pin: Pin) -> dict[str, object]:
    return {
        **pin.model_dump(include={"number", "kind", "board", "link", "ai_label"}),
        **pin.words.model_dump(include={"title", "description", "alt_text"}),
        "file": pin.file_name,
    }


def _picked_json(picked: PickedPin) -> dict[str, object]:
    return {
        "pack": picked.pack_id,
        "take": picked.take,
        "number": picked.pin.number,
        "title": picked.pin.words.title,
        "state": picked.state,
        "at": None if picked.state in UNDATED else picked.slot.isoformat(),
        "url": _address(picked),
        "detail": picked.detail,
    }


def _pause_json(pause: Pause | None) -> dict[str, str] | None:
    return {"reason": pause.reason, "until": pause.until.isoformat()} if pause else None


def _address(picked: PickedPin) -> str | None:
    return picked.pinterest_id and f"https://www.pinterest.com/pin/{picked.pinterest_id}/"


def _trouble(status: PinsStatus) -> str | None:
    if hold := status.pin_set.hold:
        return hold.detail
    troubled = (*status.in_state(PinState.REFUSED), *status.in_state(PinState.UNKNOWN))
    return next((each.detail for each in troubled), None)


def _show_pins(report: PinsReport) -> None:
    status, pin_set = report.status, report.status.pin_set
    ended = "exported, for you to upload" if status.exported else "done"
    if status.deferral:
        ended = "partly exported" if status.in_state(PinState.EXPORTED) else "not exported yet"
    headline = {
        PinsStage.DRAFTING: "being drawn",
        PinsStage.IN_REVIEW: "waiting for you to pick",
        PinsStage.POSTING: "going out",
        PinsStage.DONE: "stopped" if _trouble(status) else ended,
    }.get(status.stage, status.stage)
    show(f"\nThe pins of {pin_set.pack_id} are {headline}.", bold=True)
    if trouble := _trouble(status):
        show(trouble, colour="red")
    _show_pause(status.pause)
    if status.deferral:
        show(status.deferral, colour="yellow")
    show()
    if pin_set.proposal and pin_set.is_in_review:
        _show_proposal(pin_set.proposal)
    elif status.picked:
        _show_picked(status)
    show(f"Listing:      {pin_set.listing_url}")
    if report.export:
        _show_export(report.export, status.exported)
    elif report.folder:
        show(f"Pins:         {report.folder}")
        if pin_set.is_in_review:
            show(f"              {OVERVIEW} shows them together, and {CAPTIONS} has their words.")
    for index, command in enumerate(_next_commands(report)):
        show(f"{'  or' if index else 'Next:':<14}{command}", bold=not index)


def _show_proposal(proposal: PinProposal) -> None:
    for pin in proposal.pins:
        show(f"  {pin.number:>2}  {pin.kind:<10}  {pin.words.title}")
    for answer in proposal.answers:
        show_gate(answer)
    for note in proposal.notes:
        show(f"  - {note}")
    show()


def _show_picked(status: PinsStatus) -> None:
    for each in (picked for picked in status.picked if picked.take == status.pin_set.take):
        is_held = status.stage is PinsStage.HELD and each.state.is_pending
        when = "" if is_held or each.state in UNDATED else _when(each.slot)
        show(f"  {each.pin.number:>2}  {each.state:<9}  {when:<16}  {each.pin.words.title}")
        if (more := _address(each) or each.detail) and more != _trouble(status):
            show(f"      {more}")
    show()


def _show_pause(pause: Pause | None) -> None:
    if pause:
        show(f"{pause.reason} No pin goes out until {_when(pause.until)}.", colour="red")


def _show_export(export: ExportedPins, exported: list[PickedPin]) -> None:
    show(f"Export:       {export.folder}")
    if export.csv is None:
        show(f"              Upload each image at pinterest.com, with its words in {CAPTIONS}.")
        return
    if export.upload_to:
        show(f"              First copy its images to {export.upload_to}")
    show(f"              Upload {export.csv.name} at pinterest.com: Settings, Import content.")
    show(f"              Do so by {_when(exported[0].slot)}, or export again for later dates.")


def _when(moment: datetime) -> str:
    return f"{moment.astimezone():%a %d %b %H:%M}"


def _next_commands(report: PinsReport) -> Iterator[str]:
    status = report.status

    def command(options: str = "") -> str:
        return f"{command_name()} pins {status.pin_set.pack_id} {options}".strip()

    if report.export:
        if report.export.csv is None:
            yield command("--export --image-url URL") + "  # for one CSV in place of each upload"
    elif status.in_state(PinState.REFUSED):
        yield from map(command, ("--export", "--retry"))
    elif status.in_state(PinState.UNKNOWN):
        yield from map(command, ("--retry", "--cancel"))
    elif status.stage is PinsStage.HELD:
        yield command("--retry")
        yield command("--export" if status.pin_set.is_decided else "--reject")
    elif status.stage is PinsStage.IN_REVIEW:
        yield command(f"--revision {status.pin_set.revision} --pick N,N")
        yield from map(command, ("--pick all", "--redo", "--reject"))
    elif status.stage is PinsStage.DRAFTING:
        yield command()
    elif status.is_export_due:
        yield command("--export")
    elif status.exported:
        yield command("--export") + "  # if you have yet to upload them"
