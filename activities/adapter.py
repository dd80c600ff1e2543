"""What every activity does round its service: heartbeat, and say whether to try again."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from temporalio import activity
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory

from shopforge.errors import HoldError, OutageError, ShopForgeError, UnusableInputError, WaitError

BENIGN = ApplicationErrorCategory.BENIGN
HEARTBEAT_SECONDS = 2
# An error that we did not foresee is probably a fault in the code, and will not go away.
ATTEMPTS_WITHOUT_OUTAGE = 3


@asynccontextmanager
async def adapted() -> AsyncIterator[None]:
    """Use as `@adapted()` under `@activity.defn`."""
    beating = asyncio.create_task(_beat())
    try:
        yield
    except Exception as error:
        raise _classified(error) from error
    finally:
        beating.cancel()


async def _beat() -> None:
    while True:
        await asyncio.sleep(HEARTBEAT_SECONDS)
        activity.heartbeat()


def _classified(error: Exception) -> ApplicationError:
    kind = type(error).__name__
    message = str(error) if isinstance(error, ShopForgeError) else f"{kind}: {error}"
    # The workflow acts on these two, so Temporal must not retry them.
    if isinstance(error, HoldError):
        return ApplicationError(message, error.hold, type=kind, non_retryable=True, category=BENIGN)
    if isinstance(error, WaitError):
        return ApplicationError(message, error.wait, type=kind, non_retryable=True, category=BENIGN)
    if isinstance(error, OutageError):
        return ApplicationError(message, type=kind)
    final = (
        isinstance(error, UnusableInputError) or activity.info().attempt >= ATTEMPTS_WITHOUT_OUTAGE
    )
    return ApplicationError(message, type=kind, non_retryable=final)
