"""Where a shop's servers answer."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Endpoints:
    temporal_address: str
    temporal_namespace: str
    temporal_ui: str | None
    # Holds a password: never print it, and never put it on a command line.
    database_url: str = field(repr=False)
    # Where the local stack serves its pages.
    dashboard: str | None = None
    storefront: str | None = None
    # The local stack's processes by name. Empty when the servers are someone else's.
    pids: dict[str, int] = field(default_factory=dict)
