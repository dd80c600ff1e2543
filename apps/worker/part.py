"""What one part of the product gives a worker, and what it is given to build that with."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from apps.operations.shop import Shop
from services.agents import Agents
from services.connections import Connections
from services.painter import Painter
from services.purchases import Purchases
from services.steps import Steps
from shopforge.messages.settings import Settings
from shopforge.settings import load_settings
from shopforge.vendors.clients import Clients

# By task queue.
Activities = dict[str, list[Callable[..., Any]]]


@dataclass(frozen=True)
class Tools:
    shop: Shop
    steps: Steps
    purchases: Purchases
    clients: Clients
    agents: Agents
    painter: Painter
    connections: Connections

    def settings(self) -> Settings:
        """As `shop.toml` is now, for work that belongs to no pack."""
        return load_settings(self.shop.home)


@dataclass(frozen=True)
class Recurring:
    id: str
    # The name of a workflow that takes no argument.
    workflow: str
    every: timedelta
    # Otherwise it stays paused, and leaves no runs in Temporal.
    is_wanted: Callable[[Shop], bool] = lambda _: True


@dataclass(frozen=True)
class Part:
    workflows: tuple[type, ...]
    activities: Callable[[Tools], Activities]
    schedules: tuple[Recurring, ...] = ()
