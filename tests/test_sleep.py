"""A laptop's sleep, as SIGSTOP and SIGCONT of every process of the stack."""

import asyncio
import time
import uuid
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import count

import psutil
import pytest

from apps.stack.temporal_client import connect
from apps.worker.schedules import Recurring, ensure_schedule
from shopforge.environment import Environment
from tests.support.owner import eventually, painting
from tests.vendors.fixtures import STUDIO_TOML
from workflows.common.calls import HEARTBEAT_TIMEOUT

pytestmark = pytest.mark.slow

# Past every timeout that runs while a pack works. Hours would end no other.
NAP_SECONDS = HEARTBEAT_TIMEOUT.total_seconds() + 4


@contextmanager
def asleep(owner):
    supervisor = psutil.Process(owner.endpoints.pids["supervisor"])
    processes = [supervisor, *supervisor.children(recursive=True)]
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def test_a_pack_sleeps_in_a_paid_call_in_its_prints_and_at_its_review(studio, gemini):
    toml = STUDIO_TOML.replace("[vendors]", "[vendors]\ntimeout_seconds = 10")
    studio.home.settings_file.write_text(toml, encoding="utf-8")
    # Pictures that no other test uses, or their prints would be made already.
    seeds = count(9000)
    gemini.paint = lambda _, *size: painting(next(seeds), *size)
    pack_id = studio.json("start", "Sleepy ferns", "--count", 2)["id"]
    gemini.answering.clear()
    studio.json("approve", pack_id, "--no-wait")
    eventually(lambda: gemini.in_flight == 2)
    with asleep(studio):
        time.sleep(NAP_SECONDS)
    gemini.answering.set()
    assert studio.json("status", pack_id, "--wait")["review"]["kind"] == "art"
    assert len(gemini.asked) <= 4

    printed = studio.steps_run("make prints")
    studio.json("approve", pack_id, "--no-wait")
    eventually(lambda: studio.steps_run("make prints") > printed)
    with asleep(studio):
        time.sleep(NAP_SECONDS)
    revision = studio.json("status", pack_id, "--wait")["review"]["revision"]
    with asleep(studio):
        time.sleep(NAP_SECONDS)
    assert studio.json("approve", pack_id, "--revision", revision)["state"] == "done"


def test_a_schedule_that_missed_many_runs_makes_up_one(owner):
    every = timedelta(seconds=5)
    recurring = Recurring(f"nap-{uuid.uuid4().hex}", "Links", every)

    def on_temporal(act):
        async def connected(endpoints):
            return await act(await connect(endpoints, Environment()))

        return asyncio.run(connected(owner.endpoints))

    def info():
        return on_temporal(lambda client: client.get_schedule_handle(recurring.id).describe()).info

    def due_times():
        return [action.scheduled_at.timestamp() for action in info().recent_actions]

    def is_between_runs():
        now = info()
        seconds_left = now.next_action_times[0].timestamp() - time.time()
        return now.recent_actions and not now.running_actions and 1 < seconds_left < 4

    on_temporal(lambda client: ensure_schedule(client, recurring, paused=False))
    try:
        # A run that is itself caught by the sleep goes on afterwards, and none is added to it.
        eventually(is_between_runs)
        with asleep(owner):
            slept_at = time.time()
            # Wakes just after a run was due, with three before it missed too.
            time.sleep(4 * every.seconds - slept_at % every.seconds + 0.5)
            woke_at = time.time()
        eventually(lambda: max(due_times()) > woke_at)
        assert len([due for due in due_times() if slept_at < due < woke_at]) == 1
    finally:
        on_temporal(lambda client: client.get_schedule_handle(recurring.id).delete())
