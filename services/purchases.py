"""Every paid call goes through here: reserved first, stored at once, and never bought twice."""

import asyncio
import hashlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any, Self, TypeVar

from db.database import Database, Transaction
from services import holders, vendor_health
from shopforge.errors import HoldError, OutageError, WaitError
from shopforge.gates.budget import over_day_budget, over_pack_budget
from shopforge.messages.base import Message
from shopforge.messages.holds import Hold, Vendor, Wait
from shopforge.messages.money import Attempt, Call, CallState
from shopforge.messages.pack import Pack
from shopforge.messages.settings import Settings
from shopforge.vendors.errors import ReplyLostError, VendorError

Result = TypeVar("Result", bound=Message)
Kept = TypeVar("Kept")

LEASE_POLL_SECONDS = 15
RESERVATION_POLL_SECONDS = 5
# A call whose reply is lost this many times in a row goes to the owner.
LOST_REPLIES_BEFORE_HOLD = 3


@dataclass(frozen=True)
class Payer:
    account: str
    budget: Decimal
    settings: Settings
    pack: Pack | None = None

    @classmethod
    def of(cls, pack: Pack) -> Self:
        return cls(pack.id, pack.budget, pack.settings, pack)

    def call(self, step: str, purpose: str, vendor: Vendor, model: str, usd: Decimal) -> Call:
        """`purpose` leaves the model out, so a change of model does not buy anything again."""
        key = hashlib.sha256(f"{self.account}\n{step}\n{purpose}".encode()).hexdigest()
        return Call(
            purpose=key, account=self.account, step=step, vendor=vendor, model=model, usd=usd
        )


class Purchases:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._holder = holders.this_process()
        self._under_way: dict[str, asyncio.Task[Any]] = {}

    async def buy(
        self,
        payer: Payer,
        call: Call,
        kind: type[Result],
        make: Callable[[], Awaitable[tuple[Result, Decimal]]],
    ) -> Result:
        """`make` calls the vendor, and returns the result and what it cost."""
        task = self._under_way.get(call.purpose)
        if task is None:
            task = asyncio.create_task(self._buy(payer, call, kind, make))
            self._under_way[call.purpose] = task
            task.add_done_callback(lambda done: self._forget(call.purpose, done))
        # A cancelled activity leaves the call running, because its result is already paid for.
        result: Result = await asyncio.shield(task)
        return result

    async def already_paid(self, call: Call, kind: type[Result]) -> Result | None:
        async with self._database.snapshot() as reading:
            return _paid_among(await reading.ledger.attempts(call.purpose), kind)

    async def drain(self) -> None:
        await asyncio.gather(*self._under_way.values(), return_exceptions=True)

    def _forget(self, purpose: str, task: asyncio.Task[Any]) -> None:
        del self._under_way[purpose]
        if not task.cancelled():
            # Marks the error as seen, for when nobody waits for it any more.
            task.exception()

    async def _buy(
        self,
        payer: Payer,
        call: Call,
        kind: type[Result],
        make: Callable[[], Awaitable[tuple[Result, Decimal]]],
    ) -> Result:
        timeout = payer.settings.vendors.timeout_seconds
        lease = timedelta(seconds=holders.lease_seconds(timeout))
        async with self._database.transaction() as transaction:
            await transaction.ledger.lock()
            attempts = await transaction.ledger.attempts(call.purpose)
            if paid := _paid_among(attempts, kind):
                return paid
            await self._write_off_abandoned(transaction, attempts)
            await vendor_health.require_unpaused(transaction, call.vendor)
            # Returned and not raised, so that what was written off stays written off.
            obstacle = await _budget_obstacle(transaction, payer, call)
            if obstacle is None:
                attempt_id = await transaction.ledger.reserve(call, self._holder, lease)
        if obstacle:
            raise obstacle

        try:
            result, usd = await make()
        except VendorError as error:
            failure = error
            raise await patiently(lambda: self._fail(payer, call, attempt_id, failure)) from None
        await patiently(lambda: self._settle(call, attempt_id, usd, result))
        return result

    async def _write_off_abandoned(self, transaction: Transaction, attempts: list[Attempt]) -> None:
        for attempt in attempts:
            if attempt.state is CallState.RESERVED:
                left = (attempt.leased_until - await transaction.ledger.now()).total_seconds()
                # One of this process's own would be among the calls under way.
                is_over = attempt.holder == self._holder or holders.is_known_dead(attempt.holder)
                if left > 0 and not is_over:
                    seconds = min(left, LEASE_POLL_SECONDS)
                    raise WaitError(Wait(seconds=seconds, reason="a call by another worker"))
                await transaction.ledger.mark_lost(attempt.id)

    async def _settle(self, call: Call, attempt_id: int, usd: Decimal, result: Message) -> None:
        async with self._database.transaction() as transaction:
            await transaction.ledger.mark_paid(attempt_id, usd, result)
            await vendor_health.note_success(transaction, call.vendor)

    async def _fail(
        self, payer: Payer, call: Call, attempt_id: int, error: VendorError
    ) -> HoldError | WaitError:
        async with self._database.transaction() as transaction:
            await transaction.ledger.lock()
            if isinstance(error, ReplyLostError):
                await transaction.ledger.mark_lost(attempt_id)
                attempts = await transaction.ledger.attempts(call.purpose)
                lost = sum(attempt.state is CallState.LOST for attempt in attempts)
                if lost % LOST_REPLIES_BEFORE_HOLD == 0:
                    reason = f"{error} That is {lost} times for one call, each counted as spent."
                    return HoldError(Hold(reason=reason, remedy="Run `retry` to try it again."))
            else:
                await transaction.ledger.mark_refused(attempt_id)
            settings = payer.settings.vendors
            return await vendor_health.note_failure(transaction, call.vendor, error, settings)


def _paid_among(attempts: list[Attempt], kind: type[Result]) -> Result | None:
    paid = (each.result for each in attempts if each.state is CallState.PAID)
    return next(map(kind.model_validate, paid), None)


async def patiently(keep: Callable[[], Awaitable[Kept]], seconds: float = 300) -> Kept:
    """Outlasts an outage, for a result that exists only in this process and has been paid for."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return await keep()
        except OutageError:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(1)


async def _budget_obstacle(
    transaction: Transaction, payer: Payer, call: Call
) -> HoldError | WaitError | None:
    per_day = payer.settings.budget.per_day_usd
    limits = (
        (await transaction.ledger.spend_of(payer.account), payer.budget, over_pack_budget),
        (await transaction.ledger.spend_of_last_day(), per_day, over_day_budget),
    )
    for spend, limit, blocked in limits:
        if spend.settled + call.usd > limit:
            answer = blocked(spend.settled, call.usd, limit)
            return HoldError(Hold(reason=answer.reason, remedy=answer.remedy, answer=answer))
    if any(spend.total + call.usd > limit for spend, limit, _ in limits):
        return WaitError(Wait(seconds=RESERVATION_POLL_SECONDS, reason="other calls to settle"))
    return None
