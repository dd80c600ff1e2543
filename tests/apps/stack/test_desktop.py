import plistlib
import shutil
import subprocess
import sys

import pytest

from apps.stack import desktop
from apps.stack.processes import CODE_ROOT
from shopforge.home import Home
from tests.apps.stack.shops import script


@pytest.fixture
def odd_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return Home(tmp_path / 'my "100%" shop')


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is for Linux")
def test_a_systemd_unit_is_enabled_and_removed(odd_home, tmp_path):
    for _ in range(2):
        unit = desktop.start_at_login(odd_home)
    assert (unit.parent / "default.target.wants" / unit.name).resolve() == unit
    lines = unit.read_text().splitlines()
    assert f'Environment="SHOPFORGE_HOME={tmp_path}/my \\"100%%\\" shop"' in lines
    assert f'ExecStart="{sys.executable}" "-P" "-m" "apps.cli" up' in lines
    if shutil.which("systemd-analyze"):
        subprocess.run(["systemd-analyze", "verify", unit], check=True)
    desktop.stop_starting_at_login(odd_home)
    assert list((tmp_path / "config").rglob("*.service")) == []


def test_a_launchd_agent_runs_this_program_on_this_shop(odd_home, tmp_path, monkeypatch):
    monkeypatch.setattr(desktop, "_is_mac", lambda: True)
    unit = desktop.start_at_login(odd_home)
    agent = plistlib.loads(unit.read_bytes())
    assert unit == tmp_path / "Library" / "LaunchAgents" / f"{agent['Label']}.plist"
    assert agent["EnvironmentVariables"] == {
        "SHOPFORGE_HOME": str(odd_home.root),
        "PYTHONPATH": str(CODE_ROOT),
    }
    assert agent["RunAtLoad"] and agent["AbandonProcessGroup"]
    helped = subprocess.run([*agent["ProgramArguments"], "--help"], capture_output=True, text=True)
    assert "Start ShopForge's local servers" in helped.stdout
    assert unit != desktop.start_at_login(Home(tmp_path / "another shop"))


@pytest.mark.parametrize(("is_mac", "opener"), [(True, "open"), (False, "xdg-open")])
def test_a_folder_is_shown_by_the_systems_own_opener(tmp_path, monkeypatch, is_mac, opener):
    monkeypatch.setattr(desktop, "_is_mac", lambda: is_mac)
    monkeypatch.setattr(desktop, "REVEAL_TIMEOUT_SECONDS", 60)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not desktop.reveal(tmp_path / "a kit")
    script(tmp_path / opener, f'printf %s "$1" > "{tmp_path}/shown"')
    assert desktop.reveal(tmp_path / "a kit")
    assert (tmp_path / "shown").read_text() == str(tmp_path / "a kit")
