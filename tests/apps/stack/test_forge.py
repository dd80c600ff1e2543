"""The real script, real environments and real pip, on a tiny project that needs no download."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from apps.stack.processes import CODE_ROOT
from tests.apps.stack.shops import script
from tests.support.computers import SUPPORTED

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
PROGRAM = """
import json, os, sys
def main():
    print(json.dumps([sys.argv[1:], os.getcwd(), os.environ["SHOPFORGE_COMMAND"]]))
    return 3
"""
BACKEND = """
import os, zipfile

FILES = {
    "tiny.pth": os.getcwd(),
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
    (folder / "tiny.py").write_text(PROGRAM)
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


def pretend_python(path, version, computer=SUPPORTED[0]):
    """It passes for that version on that computer, and says so if it is chosen."""
    disguise = (
        f"import platform, sys, sysconfig; sysconfig.get_config_vars(); "
        f"sys.version_info = ({version.replace('.', ', ')}); "
        f"platform.system = lambda: '{'Darwin' if computer.macos else 'Linux'}'; "
        f"platform.machine = lambda: '{computer.machine}'"
    )
    script(
        path,
        f"""case "$*" in
        --version) echo Python {version} ;;
        *ensurepip*) ;;
        *_base_executable*) echo "Chose {version}." >&2; exit 1 ;;
        *) exec "{sys.executable}" -S -c "{disguise}; exec(sys.argv[1])" "$3" ;;
        esac""",
    )


@pytest.mark.parametrize("computer", SUPPORTED, ids=lambda computer: computer.name)
def test_a_python_is_accepted_only_if_it_has_every_wheel(computer, checkout, bare_path):
    if computer.macos:
        script(bare_path / "sw_vers", f"echo {computer.macos}")
    for version in (f"3.{minor}" for minor in range(10, 16)):
        pretend_python(bare_path / "python3", version, computer)
        result = run("./forge", "status", folder=checkout)
        if version in computer.pythons:
            assert result.stderr == f"Chose {version}.\n"
        else:
            assert (result.returncode, result.stdout) == (1, "")
            assert f"Your python3 is Python {version}." in result.stderr
            assert "brew install python@3.13" in result.stderr


def test_a_python_that_is_too_new_is_passed_over(checkout, bare_path):
    pretend_python(bare_path / "python3", "3.15")
    pretend_python(bare_path / "python3.14", "3.14")
    assert run("./forge", folder=checkout).stderr == "Chose 3.14.\n"


def test_no_python_and_an_old_macos_are_named(checkout, bare_path):
    assert "Your python3 is missing." in run("./forge", folder=checkout).stderr
    script(bare_path / "sw_vers", "echo 13.7.1")
    assert "macOS 14 or newer, and this is 13.7.1" in run("./forge", folder=checkout).stderr


@pytest.mark.slow
def test_a_dependency_with_no_wheel_is_not_compiled(checkout, tmp_path, monkeypatch):
    source = tmp_path / "heavy-1"
    source.mkdir()
    (source / "pyproject.toml").write_text(PYPROJECT)
    (source / "backend.py").write_text(f"open({str(tmp_path / 'compiled')!r}, 'w')")
    shutil.make_archive(tmp_path / "packages" / "heavy-1", "gztar", tmp_path, "heavy-1")
    needing = BACKEND.replace("Version: 1\\n", "Version: 1\\nRequires-Dist: heavy\\n")
    (checkout / "backend.py").write_text(needing)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "packages"))
    result = run("./forge", folder=checkout)
    assert result.returncode == 1
    assert "heavy" in result.stderr and "none built for this computer" in result.stderr
    assert not (tmp_path / "compiled").exists()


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

    # Python skips this file once iCloud has marked it hidden.
    next(checkout.glob(".venv/**/tiny.pth")).unlink()
    (tmp_path / "link").symlink_to("my checkout/forge")
    assert run("./link", folder=tmp_path).stderr == ""

    tests = run("./link", "test", "--slow", folder=tmp_path)
    assert "Adding the test tools" in tests.stderr
    assert tests.stdout == f"{checkout} -n 3 --dist loadgroup --slow\n"
    assert run("./forge", folder=checkout).stderr == ""

    (checkout / "constraints.txt").write_text("# changed\n")
    rebuilt = run("./forge", folder=checkout)
    assert "Setting up" in rebuilt.stderr
    assert json.loads(rebuilt.stdout)[2] == "./forge"
