"""Times `status` in a shop of many paused packs, against the same shop with one.

python -m benchmarks.status [PACKS]
"""

import asyncio
import sys
import time

from apps.stack.control import ensure_running
from benchmarks.shop import Shop, running_shop
from db.database import Database
from shopforge.home import Home

PACKS = 1000
RUNS = 5
MOST_SECONDS = 1
COMMANDS = (("status",), ("status", "--json"), ("status", "first"))


def main(count: int) -> int:
    with running_shop() as shop:
        shop.run("start", "Arches", "--patterns", "--count", 3, "--id", "first")
        alone = [_best(shop, command) for command in COMMANDS]
        endpoints = ensure_running(Home(shop.home), print)
        asyncio.run(_copy_pack(endpoints.database_url, count - 1))
        among_many = [_best(shop, command) for command in COMMANDS]
    for command, one, many in zip(COMMANDS, alone, among_many, strict=True):
        ratio = f"{many / one:.2f}x of {one:.2f} s with one"
        print(f"{' '.join(command):<14} {many:.2f} s with {count} packs, {ratio}")
    print(f"Target: `status` in under {MOST_SECONDS} s")
    return 0 if among_many[0] < MOST_SECONDS else 1


async def _copy_pack(database_url: str, copies: int) -> None:
    """The copies have no runs, which a list never asks about for a pack that is paused."""
    async with Database.open(database_url) as database, database.transaction() as transaction:
        pack = await transaction.packs.get("first")
        review = await transaction.reviews.latest(pack.id)
        assert review, "it waits at its listing review"
        for number in range(copies):
            await transaction.packs.add(pack.model_copy(update={"id": f"copy-{number}"}))
            await transaction.reviews.add(f"copy-{number}", review)


def _best(shop: Shop, command: tuple[str, ...]) -> float:
    def seconds() -> float:
        started = time.perf_counter()
        shop.run(*command)
        return time.perf_counter() - started

    return min(seconds() for _ in range(RUNS))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else PACKS))
