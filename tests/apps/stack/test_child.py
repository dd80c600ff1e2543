import time

import pytest

from apps.stack import child as child_module
from apps.stack.child import Child, Launch, pause_after

CRASH, KILL = "exit 1", "kill -9 $$"


class Mortal(Child):
    name = "worker"

    def prepare(self):
        return Launch(["/bin/sh", "-c", self.ending], {})

    def answers(self, pid):
        return True

    def die(self, ending, servers_are_up=True):
        self.ending = ending
        self.tend(may_start=True)
        assert self.state.pid
        while self.state.pid:
            time.sleep(0.005)
            self.tend(may_start=servers_are_up)


@pytest.fixture
def mortal(home, monkeypatch):
    monkeypatch.setattr(child_module, "pause_after", lambda *_: 0)
    home.create()
    home.stack.mkdir()
    return Mortal(home, {})


@pytest.mark.parametrize(
    "endings", [[CRASH] * 3, [KILL] * 10, [KILL, KILL, CRASH, CRASH, KILL, CRASH]]
)
def test_trouble_takes_three_crashes_or_ten_deaths(mortal, endings):
    for ending in endings:
        assert not mortal.state.keeps_dying
        mortal.die(ending)
    assert mortal.state.keeps_dying


def test_crashes_while_a_server_is_away_are_not_held_against_a_child(mortal):
    for _ in range(4):
        mortal.die(CRASH, servers_are_up=False)
        assert not mortal.state.keeps_dying


def test_pauses_double_up_to_a_limit_and_stay_short_after_a_kill():
    crashed = [pause_after(deaths, killed=False) for deaths in (1, 2, 3, 4, 8, 5000)]
    assert crashed == [0.25, 0.5, 1, 2, 30, 30]
    assert pause_after(5000, killed=True) == 1
