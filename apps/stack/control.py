"""What a command calls to find, start or stop a shop's servers."""

import hashlib
import os
import secrets
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock

from apps.cli.invocation import command_name
from apps.stack.endpoints import Endpoints, external_endpoints, load_environment
from apps.stack.fingerprint import PACKAGES, code_fingerprint, fingerprint, supervisor_version
from apps.stack.install import ensure_servers
from apps.stack.logs import last_words, open_log
from apps.stack.lost_database import had_database, ways_out
from apps.stack.ports import LOOPBACK
from apps.stack.postgres import database_url, require_data
from apps.stack.processes import (
    CODE_ROOT,
    MARK_VARIABLE,
    end_marked,
    is_running,
    mark_of,
    module_command,
    module_environment,
)
from apps.stack.state import Request, State
from apps.stack.supervisor import CHILDREN, SERVERS, end_orphans
from apps.stack.temporal import NAMESPACE
from shopforge.environment import Environment
from shopforge.errors import ShopForgeError, UnusableInputError
from shopforge.home import Home
from shopforge.settings import write_example_settings

SITES = ("dashboard", "storefront")
START_TIMEOUT_SECONDS = 120
# After this a command goes ahead, while the last worker still waits for its paid replies.
HANDOVER_TIMEOUT_SECONDS = 15
STOP_TIMEOUT_SECONDS = sum(kind.stop_timeout for kind in CHILDREN) + 10


def ensure_running(home: Home, say: Callable[[str], None]) -> Endpoints:
    """Returns servers that answer. Unless they are the owner's own, a current worker runs too."""
    home.create()
    environment = load_environment(home)
    with _explaining_file_errors():
        write_example_settings(home)
        if external := external_endpoints(home, environment):
            return external
        require_data(home)
        request = _request(home)
        state = live_state(home)
        if state is None or not _satisfies(home, state, request):
            state = _launch(home, request, say)
        if trouble := worker_trouble(home):
            say(trouble)
        return _local_endpoints(home, state)


def running(home: Home) -> Endpoints | None:
    """The owner's own servers, or the local ones if they are up. Starts nothing."""
    if external := external_endpoints(home, load_environment(home)):
        return external
    state = live_state(home)
    with _explaining_file_errors():
        require_data(home)
        return _local_endpoints(home, state) if state and _servers_answer(home, state) else None


def stop(home: Home) -> bool:
    """Ends every local process of the shop, and says if there was one."""
    with _explaining_file_errors():
        if not home.stack.is_dir():
            return False
        with _turn(home):
            return _end_everything(home)


def live_state(home: Home) -> State | None:
    """What the supervisor reports, provided that it is still running."""
    state = State.read(home)
    return state if state and is_running(state.supervisor, mark_of(home, "supervisor")) else None


def await_sites(home: Home) -> dict[str, str]:
    """Waits until the local stack serves its pages. Returns why not, by name, for any that fail."""
    deadline = time.monotonic() + START_TIMEOUT_SECONDS
    while state := live_state(home):
        wanted = {n: child for n, child in state.children.items() if n in SITES and child.is_wanted}
        absent = [name for name in wanted if not _is_up(home, state, name)]
        if all(wanted[name].keeps_dying for name in absent) or time.monotonic() > deadline:
            return {name: f"The {name} does not start. {last_words(home, name)}" for name in absent}
        time.sleep(0.05)
    return {}


def worker_trouble(home: Home) -> str | None:
    """Says why packs stand still, if the local worker dies each time it starts."""
    state = live_state(home)
    if state is None or not state.children["worker"].keeps_dying:
        return None
    return f"The worker keeps stopping, so packs make no progress. {last_words(home, 'worker')}"


def _request(home: Home) -> Request:
    keys = sorted(
        (name, value)
        for name, value in os.environ.items()
        if name.lower() in Environment.model_fields
    )
    return Request(
        id=secrets.token_hex(8),
        python=sys.executable,
        code=[str(CODE_ROOT / package) for package in PACKAGES],
        libraries=sysconfig.get_path("purelib"),
        keys_digest=hashlib.sha256(repr(keys).encode()).hexdigest(),
        environment=module_environment(home),
    )


def _satisfies(home: Home, state: State, request: Request) -> bool:
    current = (supervisor_version(), fingerprint(home, code_fingerprint(request)))
    return (state.version, state.fingerprint) == current and _all_up(home, state)


def _all_up(home: Home, state: State) -> bool:
    # A broken worker must not lock the owner out of the commands that only read.
    worker_settled = _is_up(home, state, "worker") or state.children["worker"].keeps_dying
    return worker_settled and _servers_answer(home, state)


def _servers_answer(home: Home, state: State) -> bool:
    return all(_is_up(home, state, server.name) for server in SERVERS)


def _is_up(home: Home, state: State, name: str) -> bool:
    child = state.children[name]
    return child.ready and is_running(child.pid, mark_of(home, name))


def _launch(home: Home, request: Request, say: Callable[[str], None]) -> State:
    ensure_servers(home, say)
    home.stack.mkdir(mode=0o700, exist_ok=True)
    with _turn(home):
        earlier = live_state(home)
        if earlier is None or earlier.version != supervisor_version():
            return _start_afresh(home, request, say)
        # Another command may have done the work while this one waited for its turn.
        if _satisfies(home, earlier, request):
            return earlier
        request.send(home)
        supervisor = mark_of(home, "supervisor")
        state = _wait(home, request, lambda: is_running(earlier.supervisor, supervisor))
        if state is None:
            return _start_afresh(home, request, say)
        if state.fingerprint != earlier.fingerprint:
            say("Restarted the worker: the code, keys or settings changed.")
        return state


def _start_afresh(home: Home, request: Request, say: Callable[[str], None]) -> State:
    _end_everything(home)
    request.send(home)
    with open_log(home, "supervisor") as output:
        supervisor = subprocess.Popen(
            module_command("apps.stack.supervisor"),
            env={**request.environment, MARK_VARIABLE: mark_of(home, "supervisor")},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    # Collects it when it ends, should this process live that long.
    watcher = threading.Thread(target=supervisor.wait, daemon=True)
    watcher.start()
    try:
        state = _wait(home, request, watcher.is_alive)
        if state is None:
            raise ShopForgeError(f"The local servers stopped. {last_words(home, 'supervisor')}")
    except ShopForgeError:
        _end_everything(home)
        raise
    say(f"Started the local servers in the background. `{command_name()} down` stops them.")
    return state


def _wait(home: Home, request: Request, supervisor_lives: Callable[[], bool]) -> State | None:
    """Returns the state once the request is met, or nothing if the supervisor ends first."""
    began = time.monotonic()
    while supervisor_lives():
        waited = time.monotonic() - began
        late = waited > START_TIMEOUT_SECONDS
        state = State.read(home)
        if state and state.request_id == request.id:
            is_handing_over = state.children["worker"].pid and _servers_answer(home, state)
            if _all_up(home, state) or (is_handing_over and waited > HANDOVER_TIMEOUT_SECONDS):
                return state
            for name in (server.name for server in SERVERS):
                child = state.children[name]
                if not child.ready and (child.keeps_dying or late):
                    raise ShopForgeError(_why_not_started(home, name))
        if late:
            raise ShopForgeError(
                f"The local servers do not answer. Run `{command_name()} down` and try again. "
                + last_words(home, "supervisor")
            )
        time.sleep(0.02)
    return None


def _why_not_started(home: Home, server: str) -> str:
    why = f"{server.title()} did not start. {last_words(home, server)}"
    if server == "postgres" and had_database(home):
        return f"{why}\nIf its files are damaged, this shop's database is lost.\n{ways_out(home)}"
    return why


def _end_everything(home: Home) -> bool:
    supervised = end_marked(mark_of(home, "supervisor"), signal.SIGTERM, STOP_TIMEOUT_SECONDS)
    # A request that nobody took would keep keys on the disk.
    Request.take(home)
    return end_orphans(home) or supervised


def _local_endpoints(home: Home, state: State) -> Endpoints:
    children = {name: child.pid for name, child in state.children.items() if child.pid}
    return Endpoints(
        temporal_address=f"{LOOPBACK}:{state.ports['temporal']}",
        temporal_namespace=NAMESPACE,
        temporal_ui=f"http://{LOOPBACK}:{state.ports['temporal_ui']}",
        database_url=database_url(home, state.ports["postgres"]),
        dashboard=f"http://{LOOPBACK}:{state.ports['dashboard']}",
        storefront=(
            f"http://{LOOPBACK}:{state.ports['storefront']}"
            if state.children["storefront"].is_wanted
            else None
        ),
        pids={"supervisor": state.supervisor, **children},
    )


def _turn(home: Home) -> FileLock:
    """One command at a time starts or stops the stack."""
    return FileLock(home.stack / "command.lock")


@contextmanager
def _explaining_file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnusableInputError(
            f"Cannot use {error.filename or 'the home folder'}: {error.strerror}. "
            "Check that it is yours and that the disk has room, or choose another SHOPFORGE_HOME."
        ) from error
