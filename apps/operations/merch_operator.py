"""Runs the store's operator, reads what it said, and answers it."""

from dataclasses import dataclass

from apps.operations.merch_drops import start_work, store_settings
from apps.operations.shop import Shop
from services.merch_operator import OperatorService, situation_of
from shopforge.merch.situation import Situation
from shopforge.merch.trust import CAPABILITIES, SHIRTS
from shopforge.messages.autonomy import Trust
from shopforge.messages.merch_operator import Briefing, Move, MoveState
from shopforge.settings import load_settings


@dataclass(frozen=True)
class Desk:
    # None until the operator has run.
    briefing: Briefing | None
    moves: dict[int, Move]
    ladder: list[Trust]

    @property
    def told(self) -> list[Move]:
        """What it did on earlier runs, and the owner has yet to answer."""
        listed = {each.move for each in self.briefing.ranked} if self.briefing else set()
        told = (move for move in self.moves.values() if move.state is MoveState.TOLD)
        return [move for move in told if move.number not in listed]


async def situation(shop: Shop) -> Situation:
    async with shop.database.snapshot() as reading:
        return await situation_of(reading, load_settings(shop.home), shop.environment)


async def desk(shop: Shop) -> Desk:
    async with shop.database.snapshot() as reading:
        return Desk(
            await reading.merch_operator.latest_briefing(),
            {move.number: move for move in await reading.merch_operator.moves()},
            [await reading.autonomy.trust_in(each, SHIRTS) for each in CAPABILITIES],
        )


async def run_now(shop: Shop) -> Desk:
    await start_work(shop, await _service(shop).run(), wait=False)
    return await desk(shop)


async def answer(shop: Shop, number: int, *, agrees: bool) -> Move:
    if agrees:
        await start_work(shop, await _service(shop).agree(number), wait=False)
    else:
        await _service(shop).overrule(number)
    async with shop.database.snapshot() as reading:
        return await reading.merch_operator.move(number)


def _service(shop: Shop) -> OperatorService:
    return OperatorService(shop.database, shop.environment, lambda: store_settings(shop.home))
