"""Drops and proposals of the shirt store that wait for the owner."""

import zlib

from db.database import Transaction
from shopforge.merch.standing import fate_of
from shopforge.messages.merch_designs import Design, DesignState
from shopforge.messages.merch_operator import Move, MoveState
from shopforge.messages.waiting import Waiting

_UNFINISHED = (
    DesignState.PROPOSED,
    DesignState.SCREENED,
    DesignState.WAITING,
    DesignState.APPROVED,
)


async def waiting(reading: Transaction) -> list[Waiting]:
    designs = await reading.merch_designs.all(*_UNFINISHED)
    moves = await reading.merch_operator.moves(MoveState.ASKED, MoveState.TOLD)
    return [
        *(_of_design(each) for each in designs if each.trouble or not each.is_at_work),
        *map(_of_move, moves),
    ]


def _of_design(design: Design) -> Waiting:
    held = f"held/{zlib.crc32(design.trouble.encode())}"
    return Waiting(
        key=f"design/{design.number}/{held if design.trouble else design.revision}",
        kind="Held shirt" if design.trouble else "Shirt sign-off",
        title=design.concept.title,
        detail=design.trouble or " / ".join(design.concept.lines),
        path=f"/shirts/designs/{design.number}",
        since=design.created_at,
        pictures=(design.offer.mockup,) if design.offer else (),
        is_trouble=bool(design.trouble),
    )


def _of_move(move: Move) -> Waiting:
    return Waiting(
        key=f"move/{move.number}/{move.state}",
        kind="Shirt operator",
        title=f"{move.proposal.title} ({fate_of(move.proposal, move)})",
        detail=move.proposal.reason,
        path="/shirts/operator",
        since=move.at,
    )
