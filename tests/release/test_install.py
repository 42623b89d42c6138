"""What `make` does before it runs anything, tried with the real pip on a stand-in project."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

CI = Path(__file__).parents[2] / ".ci"
PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]

[project]
requires-python = ">={least},<4.0"
dependencies = ["heavy>=1,<3"]
optional-dependencies = {{ web = [], dev = ["light[more] >=1.0"] }}
"""
BACKEND = """
import shutil

def build_editable(folder, *_):
    shutil.copy("project-1.0-py3-none-any.whl", folder)
    return "project-1.0-py3-none-any.whl"
"""


def write_wheel(folder, name, version, *metadata):
    files = {
        "METADATA": ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *metadata],
        "WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "RECORD": [],
    }
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for file, lines in files.items():
            wheel.writestr(f"{name}-{version}.dist-info/{file}", "\n".join(lines))


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder: a project with a heavy dependency, and all the wheels that pip sees."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    Path("pyproject.toml").write_text(PROJECT.format(least="3.11"))
    Path("backend.py").write_text(BACKEND)
    for version in ("1.0", "1.5", "2.0", "3.0"):
        write_wheel(tmp_path, "heavy", version)
        write_wheel(tmp_path, "light", version)
    needs = ["Requires-Dist: heavy>=1,<3", "Requires-Dist: light>=1.0; extra == 'dev'"]
    write_wheel(tmp_path, "project", "1.0", *needs, "Provides-Extra: web", "Provides-Extra: dev")
    return tmp_path


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


def make_venv(python=sys.executable, folder=".venv"):
    return run("sh", CI / "venv", python, folder)


def install(extra, versions, pin="heavy==1.5"):
    Path("constraints.txt").write_text(f"# a comment\n{pin}\n")
    return run(".venv/bin/python", CI / "install.py", extra, "--versions", versions)


def installed():
    found = Path(".venv").glob("lib/*/site-packages/[hl]*.dist-info")
    return sorted(path.stem for path in found)


def test_an_unsupported_python_is_told_what_to_do_and_leaves_nothing(project):
    Path("pyproject.toml").write_text(PROJECT.format(least="3.99"))
    for python, found in [(sys.executable, sys.version.split()[0]), ("absent", "not installed")]:
        done = make_venv(python)
        assert done.returncode == 1
        assert found in done.stderr and "PYTHON=python3.99" in done.stderr
        assert not Path(".venv").exists()


@pytest.mark.parametrize("file", ["notes.txt", "pyvenv.cfg"])
def test_a_folder_that_is_no_working_environment_is_named_and_never_deleted(project, file):
    Path(".venv").mkdir()
    Path(".venv", file).touch()
    done = make_venv()
    assert done.returncode == 1 and ".venv is no working environment" in done.stderr
    assert os.listdir(".venv") == [file]


def stand_in(folder, *programs):
    """A virtual environment whose programs only say how they were called."""
    Path(".venv", folder).mkdir(parents=True)
    Path(".venv/pyvenv.cfg").touch()
    for name in programs:
        Path(".venv", folder, name).write_text('#!/bin/sh\necho "ran $0 $*" | tee -a calls\n')
        Path(".venv", folder, name).chmod(0o755)


def test_make_finds_an_environment_that_is_laid_out_as_on_windows(project):
    stand_in("Scripts", "python", "pip", "holdem")
    shutil.copytree(CI, ".ci")
    done = run("make", "-f", CI.parent / "Makefile", "demo", "VENV=.venv", "PYTHON=absent")
    assert "ran .venv/Scripts/python .ci/install.py" in done.stdout
    assert "ran .venv/Scripts/holdem train" in done.stdout


def test_an_environment_whose_pip_cannot_be_mended_is_kept(project):
    stand_in("bin", "python")
    done = make_venv()
    assert done.returncode == 1 and "pip does not run" in done.stderr
    assert "ensurepip" in Path("calls").read_text() and Path(".venv/bin/python").exists()


@pytest.mark.slow
def test_an_environment_without_pip_gets_it_and_then_the_versions_asked_for(project):
    assert run(sys.executable, "-m", "venv", "--without-pip", ".venv").returncode == 0
    assert make_venv("absent").returncode == 0
    assert install("web", "pinned", "heavy==1.7").returncode == 1
    assert "finds no heavy==1.7" in install("web", "preferred", "heavy==1.7").stdout
    assert installed() == ["heavy-2.0"]
    assert "Keeping heavy 2.0" in install("web", "preferred").stdout
    assert installed() == ["heavy-2.0"]

    run(".venv/bin/pip", "uninstall", "--yes", "heavy")
    assert install("dev", "preferred").returncode == 0
    assert installed() == ["heavy-1.5", "light-3.0"]
    again = install("web", "preferred")
    assert (again.returncode, again.stdout) == (0, "")

    assert install("dev", "lowest").returncode == 0
    assert installed() == ["heavy-1.0", "light-1.0"]
