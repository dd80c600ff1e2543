"""Calls that wait out a vendor on durable timers, and stop together when the owner is needed."""

import asyncio
from contextlib import suppress
from typing import TypeVar

from temporalio import workflow
from temporalio.exceptions import ActivityError, ApplicationError, FailureError

from workflows.calls import Activity, Given, call_vendor
from workflows.names import WAKE_SIGNAL
from workflows.progress import ReportsProgress

with workflow.unsafe.imports_passed_through():
    from shopforge.errors import HoldError, WaitError
    from shopforge.messages.holds import Hold, Wait
    from shopforge.messages.money import CALLS_AT_ONCE

Made = TypeVar("Made")

# With ten calls waiting, this keeps a history far below Temporal's limit.
MAX_WAITS = 1500


class CallsVendors(ReportsProgress):
    def __init__(self) -> None:
        super().__init__()
        self._gemini_turns = asyncio.Semaphore(CALLS_AT_ONCE)
        self._claude_turns = asyncio.Semaphore(CALLS_AT_ONCE)
        self._waits = 0
        self._wakings = 0
        self._stopped_by: FailureError | None = None

    @workflow.signal(name=WAKE_SIGNAL, description="Ask again now. A pause in force still holds.")
    def wake(self, *_: object) -> None:
        self._wakings += 1

    async def _call_gemini(
        self, activity: Activity[Given, Made], order: Given, summary: str
    ) -> Made:
        async with self._gemini_turns:
            return await self._call_patiently(activity, order, summary)

    async def _call_claude(
        self, activity: Activity[Given, Made], order: Given, summary: str
    ) -> Made:
        async with self._claude_turns:
            return await self._call_patiently(activity, order, summary)

    async def _call_patiently(
        self, activity: Activity[Given, Made], order: Given, summary: str
    ) -> Made:
        while self._stopped_by is None:
            try:
                return await call_vendor(activity, order, summary)
            except ActivityError as error:
                if (details := _details_of(error, WaitError)) is None:
                    self._stopped_by = self._stopped_by or error
                    raise
                await self._wait(Wait.model_validate(details))
        raise self._stopped_by

    async def _wait(self, wait: Wait) -> None:
        self._waits += 1
        if self._waits > MAX_WAITS:
            hold = Hold(reason=f"It has waited too often for {wait.reason}.", remedy="Run `retry`.")
            self._stopped_by = failure_for(hold)
            return
        until = workflow.now().timestamp() + wait.seconds
        self._progress = self._progress.model_copy(
            update={"waiting_for": wait.reason, "until": until}
        )
        wakings = self._wakings
        with suppress(TimeoutError):
            await workflow.wait_condition(
                lambda: self._stopped_by is not None or self._wakings > wakings,
                timeout=wait.seconds,
                timeout_summary=wait.reason,
            )
        self._progress = self._progress.model_copy(update={"waiting_for": None})


def failure_for(hold: Hold) -> ApplicationError:
    return ApplicationError(hold.detail, hold, type=HoldError.__name__)


def hold_in(error: BaseException) -> Hold | None:
    details = _details_of(error, HoldError)
    return None if details is None else Hold.model_validate(details)


def _details_of(error: BaseException | None, kind: type[Exception]) -> object:
    while isinstance(error, FailureError):
        if isinstance(error, ApplicationError):
            return error.details[0] if error.type == kind.__name__ and error.details else None
        error = error.cause
    return None
