"""The shop's own Temporal: the development server, with its UI and a database file."""

import subprocess
from pathlib import Path

from apps.stack.child import Child, Launch
from apps.stack.install import program
from apps.stack.ports import LOOPBACK
from apps.stack.processes import listening_ports, server_environment

NAMESPACE = "default"
RETENTION_DAYS = 365
# Relative to the supervisor's folder: SQLite would misread a path that holds ?, # or %.
DATABASE_FILE = "temporal.db"
OWN_SETTINGS_ONLY = ["--disable-config-file", "--disable-config-env"]


class Temporal(Child):
    name = "temporal"
    stop_patience = 3.0

    @property
    def _address(self) -> str:
        return f"{LOOPBACK}:{self.ports['temporal'].number}"

    @property
    def _unfinished(self) -> Path:
        """Exists until the first start succeeds. Temporal never completes a half-made database."""
        return self.home.stack / "temporal.unfinished"

    def prepare(self) -> Launch:
        if self._unfinished.exists() or not (self.home.stack / DATABASE_FILE).exists():
            self._unfinished.touch()
            for part in self.home.stack.glob(f"{DATABASE_FILE}*"):
                part.unlink()
        self.ports["temporal"].move_if_taken()
        self.ports["temporal_ui"].move_if_taken()
        command = [
            *(program("temporal"), "server", "start-dev", *OWN_SETTINGS_ONLY),
            f"--ip={LOOPBACK}",
            f"--port={self.ports['temporal'].number}",
            f"--ui-port={self.ports['temporal_ui'].number}",
            f"--db-filename={DATABASE_FILE}",
            # Each write is on the disk before it is acknowledged, at the cost of one sync.
            "--sqlite-pragma=journal_mode=WAL",
            "--sqlite-pragma=synchronous=FULL",
            "--sqlite-pragma=fullfsync=ON",
            "--dynamic-config-value=frontend.enableServerVersionCheck=false",
        ]
        return Launch(command, self._environment())

    def answers(self, pid: int) -> bool:
        if not (self._listens(pid) and self._set_retention()):
            return False
        self._unfinished.unlink(missing_ok=True)
        return True

    def _listens(self, pid: int) -> bool:
        """Makes sure that the server on our ports is this process, before anything talks to it."""
        ours = {self.ports["temporal"].number, self.ports["temporal_ui"].number}
        return ours <= listening_ports(pid)

    def _set_retention(self) -> bool:
        command = [
            *(program("temporal"), "operator", "namespace", "update", *OWN_SETTINGS_ONLY),
            f"--address={self._address}",
            f"--namespace={NAMESPACE}",
            f"--retention={RETENTION_DAYS}d",
            "--command-timeout=5s",
        ]
        return subprocess.run(command, env=self._environment(), capture_output=True).returncode == 0

    def _environment(self) -> dict[str, str]:
        # Temporal looks in HOME for the settings of the user's other servers.
        return {**server_environment(), "HOME": str(self.home.stack)}
