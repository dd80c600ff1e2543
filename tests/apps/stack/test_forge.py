"""The real script, real environments and real pip, on a tiny project that needs no download."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from apps.stack.processes import CODE_ROOT
from tests.apps.stack.shops import script

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import os, zipfile

FILES = {
    "tiny.py": '''
import json, os, sys
def main():
    print(json.dumps([sys.argv[1:], os.getcwd(), os.environ["SHOPFORGE_COMMAND"]]))
    return 3
''',
    "pytest.py": "import os, sys; print(os.getcwd(), *sys.argv[1:])",
    "tiny-1.dist-info/METADATA": "Metadata-Version: 2.1\\nName: tiny\\nVersion: 1\\n",
    "tiny-1.dist-info/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n",
    "tiny-1.dist-info/entry_points.txt": "[console_scripts]\\nshopforge = tiny:main\\n",
    "tiny-1.dist-info/RECORD": "",
}

def build_editable(folder, config_settings=None, metadata_directory=None):
    assert not os.path.exists("offline")
    with zipfile.ZipFile(f"{folder}/tiny-1-py3-none-any.whl", "w") as wheel:
        for name, text in FILES.items():
            wheel.writestr(name, text)
    return "tiny-1-py3-none-any.whl"
"""


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "my checkout"
    folder.mkdir()
    shutil.copy(CODE_ROOT / "forge", folder)
    (folder / "pyproject.toml").write_text(PYPROJECT)
    (folder / "backend.py").write_text(BACKEND)
    (folder / "constraints.txt").touch()
    return folder


@pytest.fixture
def bare_path(tmp_path, monkeypatch):
    """A PATH with the tools that the script needs, and no Python."""
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("cat", "cksum", "dirname"):
        (tools / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(tools))
    return tools


def run(*command, folder):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_an_old_python_is_refused_with_a_way_to_get_one(checkout, bare_path):
    script(bare_path / "python3", "exit 1")
    result = run("./forge", "status", folder=checkout)
    assert (result.returncode, result.stdout) == (1, "")
    assert "Python 3.11 or newer" in result.stderr
    assert "brew install python" in result.stderr


def test_a_python_without_venv_names_its_package(checkout, bare_path):
    body = f'case "$*" in *ensurepip*) exit 1 ;; esac; exec "{sys.executable}" "$@"'
    script(bare_path / "python3", body)
    result = run("./forge", "status", folder=checkout)
    assert result.returncode == 1
    assert f"apt install python3.{sys.version_info.minor}-venv" in result.stderr
    assert not (checkout / ".venv").exists()


@pytest.mark.slow
def test_the_environment_is_built_once_and_again_when_it_must_be(checkout, tmp_path):
    (checkout / "offline").touch()
    failed = run("./forge", folder=checkout)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "run the command again" in failed.stderr
    (checkout / "offline").unlink()

    command = ("my checkout/forge", "start", "two words", "")
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(lambda _: run(*command, folder=tmp_path), range(2)))
    assert sum("Setting up" in result.stderr for result in both) == 1
    for result in both:
        assert result.returncode == 3
        assert json.loads(result.stdout) == [[*command[1:]], str(tmp_path), "'my checkout/forge'"]

    (tmp_path / "link").symlink_to("my checkout/forge")
    assert run("./link", folder=tmp_path).stderr == ""

    tests = run("./link", "test", "--slow", folder=tmp_path)
    assert "Adding the test tools" in tests.stderr
    assert tests.stdout == f"{checkout} -n logical --maxprocesses 3 --dist loadgroup --slow\n"
    assert run("./forge", folder=checkout).stderr == ""

    (checkout / "constraints.txt").write_text("# changed\n")
    rebuilt = run("./forge", folder=checkout)
    assert "Setting up" in rebuilt.stderr
    assert json.loads(rebuilt.stdout)[2] == "./forge"
