"""Prints the shirt store's status, and what its operator did on its last run."""

from collections.abc import Sequence

from apps.cli.output import local_time, show
from apps.operations.labels import AFTER_FIRST_SALE, OPERATOR_ACTIONS
from apps.operations.shirts.operator import OperatorView
from shopforge.messages.learning.autonomy import Trust
from shopforge.messages.shirts.operator import Move, MoveState, OperatorProposal
from shopforge.shirts.situation import Situation, describe
from shopforge.shirts.status_words import status_of_design, status_of_proposal
from shopforge.shirts.walls import is_owner_only


def status_json(s: Situation) -> dict[str, object]:
    return {
        "enabled": True,
        "parked": s.is_parked,
        "checkout": s.checkout,
        "on_sale": [product.design for product in s.on_sale],
        "waiting": [design.number for design in s.waiting],
        "held": [{"number": design.number, "trouble": design.trouble} for design in s.held],
        "shirts_30_days": sum(sale.quantity for sale in s.month_sales),
        "revenue_30_days": float(s.revenue),
        "profit_30_days": float(s.earnings.profit),
        "currency": s.settings.merch.currency,
        "alarms": [alarm.model_dump(mode="json") for alarm in s.alarms],
        "missing_keys": s.missing_keys,
    }


def show_status(s: Situation) -> None:
    for line in describe(s):
        show(line)
    for alarm in s.alarms:
        order = f"Order {alarm.order}: " if alarm.order else ""
        show(f"  {order}{alarm.reason} {alarm.remedy}", colour="red")
    for design in (*s.held, *s.waiting):
        step = design.trouble or f"`shopforge merch show {design.number}`"
        show(f"  Design {design.number} is {status_of_design(design)}: {step}", colour="yellow")
    if not s.designs:
        show("Begin with `shopforge merch drop`.")


def desk_json(desk: OperatorView) -> dict[str, object] | None:
    if (briefing := desk.briefing) is None:
        return None
    listed = [(each.proposal, desk.moves.get(each.move or 0)) for each in briefing.ranked]
    return {
        **briefing.model_dump(mode="json", exclude={"ranked"}),
        "decisions": [decision_json(*each) for each in listed],
        "told": [decision_json(move.proposal, move) for move in desk.told],
    }


def show_desk(desk: OperatorView) -> None:
    if (briefing := desk.briefing) is None:
        show("The operator has not run yet. `shopforge merch operator` runs it.")
        return
    _section(f"What it saw, {local_time(briefing.at)}", briefing.sensed)
    show("Decisions", bold=True)
    for rank, each in enumerate(briefing.ranked, start=1):
        _show_decision(f"{rank}.", each.proposal, desk.moves.get(each.move or 0))
    for move in desk.told:
        _show_decision("Earlier:", move.proposal, move)
    show("" if briefing.ranked else "  Nothing needs doing.\n")
    if briefing.dormant:
        show(f"{AFTER_FIRST_SALE}\n")
    _section("Looking back", briefing.reviewed)
    _section("Themes for the next drop", [f"{t.niche}: {t.reason}" for t in briefing.themes])


def ladder_json(ladder: Sequence[Trust]) -> list[dict[str, object]]:
    fields = {"capability", "level", "streak", "to_next"}
    return [t.model_dump(include=fields) | {"walled": is_owner_only(t.capability)} for t in ladder]


def show_ladder(ladder: Sequence[Trust]) -> None:
    show(f"{'Action':<34}{'For now':<12}{'Agreed in a row':>15}  To move up", bold=True)
    for trust in ladder:
        ahead = f"{trust.to_next} more" if trust.to_next else "at the top"
        ahead = "never: only you can" if is_owner_only(trust.capability) else ahead
        action = OPERATOR_ACTIONS[trust.capability]
        show(f"{action:<34}{trust.level:<12}{trust.streak:>15}  {ahead}")


def decision_json(proposal: OperatorProposal, move: Move | None) -> dict[str, object]:
    return proposal.model_dump(exclude={"subject"}) | {
        "price": proposal.price and float(proposal.price),
        "old_price": proposal.old_price and float(proposal.old_price),
        "move": move and move.number,
        "state": move and move.state,
    }


def _show_decision(label: str, proposal: OperatorProposal, move: Move | None) -> None:
    show(f"  {label} {proposal.title} ({status_of_proposal(proposal, move)})")
    show(f"     {proposal.reason}")
    if move and move.state in (MoveState.ASKED, MoveState.TOLD):
        number = move.number
        show(f"     `shopforge merch agree {number}` or `shopforge merch overrule {number}`")


def _section(heading: str, lines: Sequence[str]) -> None:
    if lines:
        show(heading, bold=True)
        show("".join(f"  {line}\n" for line in lines))
