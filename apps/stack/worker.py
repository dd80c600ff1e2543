"""The shop's own worker, replaced whenever a new one would differ from it."""

import logging

from apps.stack.child import Child, Launch
from apps.stack.fingerprint import fingerprint
from apps.stack.ports import LOOPBACK
from apps.stack.postgres import database_url
from apps.stack.processes import module_command
from apps.stack.state import Request
from apps.stack.temporal import NAMESPACE

log = logging.getLogger(__name__)


class Worker(Child):
    name = "worker"
    # It ends within seconds unless it is waiting for a reply that has been paid for.
    stop_patience = 330.0

    request: Request | None = None
    fingerprint: str | None = None
    _server_ports: tuple[int, int] | None = None

    def follow(self, request: Request) -> None:
        self.request = request
        latest = fingerprint(self.home, request)
        if latest != self.fingerprint:
            if self.fingerprint is not None:
                log.info("The code, keys or settings changed. Replacing the worker.")
            self.fingerprint = latest
            self.retire()
            self.try_afresh()

    def tend(self, may_start: bool) -> None:
        if self._server_ports != self._current_ports():
            self.retire()
        super().tend(may_start and self.request is not None)

    def prepare(self) -> Launch:
        assert self.request is not None
        self.fingerprint = fingerprint(self.home, self.request)
        temporal_port, postgres_port = self._server_ports = self._current_ports()
        environment = {
            **self.request.environment,
            "TEMPORAL_ADDRESS": f"{LOOPBACK}:{temporal_port}",
            "TEMPORAL_NAMESPACE": NAMESPACE,
            "TEMPORAL_UI_URL": f"http://{LOOPBACK}:{self.ports['temporal_ui'].number}",
            "DATABASE_URL": database_url(self.home, postgres_port),
        }
        return Launch(module_command("apps.worker", self.request.python), environment)

    def answers(self, pid: int) -> bool:
        """Work waits in Temporal, so nobody needs to wait for the worker's imports."""
        return True

    def _current_ports(self) -> tuple[int, int]:
        return self.ports["temporal"].number, self.ports["postgres"].number
