"""Reads how far each kind of review is trusted."""

from apps.operations.shop import Shop
from services import autonomy
from shopforge.messages.report import AutonomyStanding


async def autonomy_of(shop: Shop) -> AutonomyStanding:
    async with shop.database.snapshot() as reading:
        return await autonomy.standing(reading)
