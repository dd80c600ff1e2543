import json
import os
import shutil
import subprocess

import pytest
import yaml

from apps.stack.processes import CODE_ROOT

COMPOSE = yaml.safe_load((CODE_ROOT / "docker-compose.yml").read_text())
SERVICES = COMPOSE["services"].values()


def test_every_published_port_is_on_loopback():
    ports = [port for service in SERVICES for port in service.get("ports", [])]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_every_lasting_service_has_a_health_check():
    lasting = [service for service in SERVICES if service.get("restart") == "unless-stopped"]
    assert len(lasting) == 6
    assert all("healthcheck" in service for service in lasting)


def test_every_mount_is_a_named_volume_or_in_the_checkout():
    sources = {mount.split(":")[0] for service in SERVICES for mount in service.get("volumes", [])}
    files = sources - set(COMPOSE["volumes"])
    assert files < sources
    assert all(file.startswith("./") and (CODE_ROOT / file).exists() for file in files)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed")
def test_compose_accepts_the_file_only_with_a_password():
    def config(password):
        return subprocess.run(
            ["docker-compose", "--profile=cli", "config", "--format=json"],
            cwd=CODE_ROOT,
            env={**os.environ, "POSTGRES_PASSWORD": password},
            capture_output=True,
            text=True,
        )

    assert "add a password" in config("").stderr
    services = json.loads(config("abc123").stdout)["services"]
    assert ":abc123@postgres" in services["worker"]["environment"]["DATABASE_URL"]
    assert services["cli"]["environment"] == services["worker"]["environment"]
