from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from apps.cli.shared import Result, in_shop

if TYPE_CHECKING:
    from apps.operations.shop import Shop


def in_store(work: Callable[["Shop"], Awaitable[Result]]) -> Result:
    """Refuses before any server is started, if the shirt store is off."""
    from apps.operations.merch_drops import store_settings
    from shopforge.home import Home

    store_settings(Home.locate())
    return in_shop(work)
