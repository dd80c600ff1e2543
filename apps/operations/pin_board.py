"""Pins as a screen shows them: a calendar of weeks, and an export to download."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from apps.operations.kit_files import Entries
from apps.operations.shop import Shop
from services.connections import Connections
from services.kit_folder import KitFolder
from shopforge.errors import UnusableInputError
from shopforge.messages.holds import Vendor
from shopforge.messages.pins import PickedPin, PinSet

WEEK = 7


@dataclass(frozen=True)
class Day:
    date: date
    pins: list[PickedPin]


def in_weeks(pins: Sequence[PickedPin], today: date) -> list[list[Day]]:
    """This week and each that has a pin, from Monday, by this machine's time zone."""
    dated = [(each.slot.astimezone().date(), each) for each in pins]
    days = {today, *(day for day, _ in dated)}
    return [
        [
            Day(day, [each for its_day, each in dated if its_day == day])
            for day in (monday + timedelta(days=n) for n in range(WEEK))
        ]
        for monday in sorted({day - timedelta(days=day.weekday()) for day in days})
    ]


async def can_post(shop: Shop) -> bool:
    return await Connections(shop.database, shop.environment).is_connected(Vendor.PINTEREST)


def exported_files(shop: Shop, pin_set: PinSet) -> Entries:
    """As `write_export` last left them."""
    folder = KitFolder(shop.home, f"{pin_set.pack_id}.pins-export").path
    if not folder.is_dir():
        raise UnusableInputError("These pins have no export on this machine. Export them again.")
    return [(path.name, path.read_bytes()) for path in sorted(folder.iterdir()) if path.is_file()]
