"""Reads what the owner sends to a pack's pins."""

from shopforge.messages.pack.decisions import ANY_REVISION
from shopforge.messages.pins.pins import (
    Pin,
    PinDecision,
    PinExport,
    PinPick,
    PinRedo,
    PinRejection,
    PinRetry,
    PinSet,
)
from shopforge.pack.decisions import RefusedError, read_signal
from shopforge.remedies import Remedy

KINDS: dict[str, type[PinDecision]] = {
    kind.signal: kind for kind in (PinPick, PinRedo, PinRejection, PinExport, PinRetry)
}


def read_pin_decision(signal_name: str, arguments: str) -> PinDecision:
    return read_signal(KINDS[signal_name], arguments)


def check_revision(decision: PinDecision, pin_set: PinSet) -> None:
    """Refuses a stale revision. A pick must name the exact one, so no unseen pin is posted."""
    if decision.revision == ANY_REVISION and not isinstance(decision, PinPick):
        return
    if pin_set.revision is None:
        raise RefusedError(f"The pins of {pin_set.pack_id} are not drawn yet.")
    if decision.revision != pin_set.revision:
        raise RefusedError(
            f"Nothing was changed, because those are not the latest pins of {pin_set.pack_id}. "
            "Look at them again."
        )


def check_signalled(decision: PinDecision, pin_set: PinSet) -> None:
    """Refuses a `redo` signal without the open revision: it spends, and can change the link."""
    is_secret = pin_set.is_in_review and decision.revision != ANY_REVISION
    if isinstance(decision, PinRedo) and not is_secret:
        raise RefusedError(
            "The signal `redo` needs the revision of an open review. "
            + Remedy.REDO_PINS(pin_set.pack_id)
            + " works at other times too."
        )


def picked_by(pick: PinPick, pin_set: PinSet) -> list[Pin]:
    """Returns the picked pins, in the order that the owner named them."""
    if pin_set.proposal is None or pin_set.is_decided:
        raise RefusedError(
            f"Nothing was changed, because the pins review of {pin_set.pack_id} is closed. "
            + Remedy.REDO_PINS(pin_set.pack_id)
            + " draws another set."
        )
    pins = {pin.number: pin for pin in pin_set.proposal.pins}
    if unknown := {*(pick.pick or ()), *pick.drop} - set(pins):
        raise RefusedError(f"There is no pin {min(unknown)}. They run from 1 to {len(pins)}.")
    numbers = [number for number in dict.fromkeys(pick.pick or pins) if number not in pick.drop]
    if not numbers:
        raise RefusedError("That would drop every pin. To have none, reject them.")
    return [pins[number] for number in numbers]
