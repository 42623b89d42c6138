import errno
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import platformdirs
import pytest
from numba.core.caching import IndexDataCacheFile

import holdem_env
from holdem_env.engine import cache, jit
from holdem_env.engine.jit import compiled

PROGRAM = """
import sys, holdem_env
print(holdem_env.rank_hand("AsKsQsJs9s").strength >> 26, "torch" in sys.modules)
"""


def test_the_cache_is_outside_the_install_and_an_edit_anywhere_misses_it(tmp_path):
    package = tmp_path / "site" / "holdem_env"
    shutil.copytree(
        Path(holdem_env.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    files = set(package.rglob("*"))

    def run():
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(
            [sys.executable, "-B", "-c", PROGRAM],
            cwd=package.parent,
            env=settings,
            capture_output=True,
            text=True,
            check=True,
        )
        return done.stdout.split(), "compiling" in done.stderr

    assert run() == (["5", "False"], True)
    assert set(package.rglob("*")) == files
    package = package.parent.rename(tmp_path / "moved") / package.name
    assert run() == (["5", "False"], False)
    ranking = package / "engine" / "ranking.py"  # called by the kernel, from another file
    ranking.write_text(ranking.read_text().replace("= range(9)", "= range(1, 10)"))
    assert run() == (["6", "False"], True)


def half(number):
    return number / 2


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    cache.cache_root.cache_clear()
    yield tmp_path / "holdem-env"
    cache.cache_root.cache_clear()


def hits_after(number):
    """Whether a new process would find the code for this argument in the cache."""
    kernel = compiled(half)
    assert kernel(number) == number / 2
    return kernel.stats.cache_hits.total()


def disk_is_full(*arguments):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2]])
def test_a_damaged_file_is_compiled_again_and_replaced(root, suffix, damage):
    assert hits_after(3) == 0
    (file,) = root.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert [hits_after(3), hits_after(3)] == [0, 1]


def test_a_failed_write_is_told_and_leaves_no_wrong_code_to_be_found(root, monkeypatch, capsys):
    hits_after(3)
    next(root.rglob("*.nbi")).write_bytes(b"")
    with monkeypatch.context() as patch:
        patch.setattr(IndexDataCacheFile, "_save_data", disk_is_full)
        assert hits_after(2.5) == 0
    assert f"{root} ({os.strerror(errno.ENOSPC)})" in capsys.readouterr().err
    assert [hits_after(2.5), hits_after(2.5)] == [0, 1]


def test_the_users_cache_is_the_second_choice_and_no_cache_the_third(root, tmp_path, monkeypatch):
    root.touch()
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "user")
    assert cache.cache_root() == tmp_path / "user"
    cache.cache_root.cache_clear()
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: root)
    assert [hits_after(3), hits_after(3)] == [0, 0]


def test_turning_the_compiler_off_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    with pytest.raises(ImportError, match="NUMBA_DISABLE_JIT"):
        runpy.run_path(jit.__file__)


PAST_THE_CARDS = """
import numpy as np
from holdem_env.engine.jit import compiled
from holdem_env.engine.state import TABLE

@compiled
def card(tables, place):
    return tables[0].cards[place]

try:
    print(card(np.zeros(1, TABLE), 30))
except IndexError:
    print("caught")
"""


def test_bounds_are_checked_on_request_though_the_cache_is_warm(tmp_path):
    (script := tmp_path / "past.py").write_text(PAST_THE_CARDS)
    for checked, printed in [("0", "0"), ("1", "caught")]:
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_BOUNDSCHECK": checked}
        assert subprocess.check_output([sys.executable, script], env=settings).split() == [
            printed.encode()
        ]
