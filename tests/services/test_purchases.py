import asyncio
import subprocess
import sys
from datetime import timedelta
from decimal import Decimal

import pytest

from services import holders
from services.purchases import Payer, Purchases
from services.vendor_health import FAILURES_BEFORE_HOLD
from shopforge.errors import HoldError, WaitError
from shopforge.messages.base import Receipt
from shopforge.messages.holds import Vendor
from shopforge.messages.settings import Settings
from shopforge.vendors.errors import RateLimitedError, ReplyLostError, SetupError, VendorDownError

BOUGHT = Receipt(key="bought")
SETTINGS = Settings(vendors={"pause_seconds": 1e-9}, budget={"per_day_usd": 8})


class Shopper:
    def __init__(self, database, account="pack", budget=5):
        self.database, self.purchases = database, Purchases(database)
        self.payer = Payer(account, Decimal(budget), SETTINGS)
        self.calls = 0

    def call(self, purpose):
        return self.payer.call("generate", purpose, Vendor.GEMINI, "model", Decimal(1))

    async def buy(self, purpose="one", costs="1", error=None, until=None):
        async def make():
            self.calls += 1
            await (until.wait() if until else asyncio.sleep(0.02))
            if error:
                raise error
            return BOUGHT, Decimal(costs)

        return await self.purchases.buy(self.payer, self.call(purpose), Receipt, make)

    async def buy_when_possible(self, purpose, **options):
        while True:
            try:
                return await self.buy(purpose, **options)
            except WaitError:
                await asyncio.sleep(0.01)

    async def spent(self):
        async with self.database.snapshot() as reading:
            return (await reading.ledger.spend_of(self.payer.account)).total


@pytest.fixture
def shopper(database):
    return Shopper(database)


async def test_a_result_is_never_bought_twice(shopper, database):
    assert await asyncio.gather(shopper.buy(costs="0.4"), shopper.buy(costs="0.4")) == [BOUGHT] * 2
    penniless = Shopper(database, budget=0)
    assert await penniless.buy() == BOUGHT
    assert (shopper.calls, penniless.calls, await shopper.spent()) == (1, 0, Decimal("0.4"))


async def test_the_budget_holds_under_parallel_calls_from_several_workers(database):
    workers = [Shopper(database) for _ in range(3)]
    wishes = (workers[n % 3].buy_when_possible(str(n), costs="0.5") for n in range(20))
    outcomes = await asyncio.gather(*wishes, return_exceptions=True)
    # Each reserves 1 and costs 0.5, so a tenth could take it past 5.
    assert outcomes.count(BOUGHT) == sum(worker.calls for worker in workers) == 9
    assert {o.hold.answer.subject for o in outcomes if o != BOUGHT} == {"pack"}


async def test_the_daily_budget_counts_every_pack(database):
    for number in range(8):
        await Shopper(database, f"pack-{number}").buy()
    with pytest.raises(HoldError, match="daily budget"):
        await Shopper(database, "ninth").buy()


async def test_a_cancelled_activity_still_stores_what_it_paid_for(shopper):
    replying = asyncio.Event()
    buying = asyncio.create_task(shopper.buy(until=replying))
    while not shopper.calls:
        await asyncio.sleep(0.01)
    buying.cancel()
    replying.set()
    await shopper.purchases.drain()
    assert await shopper.purchases.already_paid(shopper.call("one"), Receipt) == BOUGHT


async def test_a_lease_is_waited_out_unless_its_holder_is_known_dead(shopper, database):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        dead = f"{holders.this_process().rpartition('/')[0]}/{ended.pid}"
    async with database.transaction() as transaction:
        await transaction.ledger.reserve(shopper.call("far"), "elsewhere/1", timedelta(hours=1))
        await transaction.ledger.reserve(shopper.call("late"), "elsewhere/1", timedelta(0))
        await transaction.ledger.reserve(shopper.call("dead"), dead, timedelta(hours=1))
    with pytest.raises(WaitError, match="another worker"):
        await shopper.buy("far")
    assert await shopper.buy("late") == await shopper.buy("dead") == BOUGHT
    assert (shopper.calls, await shopper.spent()) == (2, 5)


async def test_lost_replies_count_as_spent_and_then_go_to_the_owner(shopper):
    with pytest.raises(HoldError, match="3 times"):
        await shopper.buy_when_possible("one", error=ReplyLostError("Lost."))
    assert await shopper.spent() == 3
    assert await shopper.buy_when_possible("one") == BOUGHT


async def test_a_rate_limit_pauses_every_pack_for_as_long_as_the_vendor_says(shopper, database):
    with pytest.raises(WaitError) as limited:
        await shopper.buy(error=RateLimitedError("the limit", 53))
    other = Shopper(database, "other")
    with pytest.raises(WaitError, match="the limit"):
        await other.buy()
    assert (limited.value.wait.seconds, other.calls, await shopper.spent()) == (53, 0, 0)


async def test_a_vendor_that_keeps_failing_is_given_up_on_and_a_bad_key_at_once(shopper):
    with pytest.raises(HoldError, match="keeps failing"):
        await shopper.buy_when_possible("one", error=VendorDownError("503"))
    assert shopper.calls == FAILURES_BEFORE_HOLD
    with pytest.raises(HoldError, match="Bad key") as held:
        await shopper.buy(error=SetupError("Bad key.", "Mend it."))
    assert (held.value.hold.vendor, await shopper.spent()) == (Vendor.GEMINI, 0)
