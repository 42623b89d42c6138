import errno
import importlib
import os
import runpy
import sys
from types import SimpleNamespace

import numba
import numpy as np
import platformdirs
import pytest
from numba.core.caching import IndexDataCacheFile

from holdem_env.engine import cache, jit
from holdem_env.engine.jit import compiled
from holdem_env.engine.state import TABLE

KERNEL = "from holdem_env.engine.jit import compiled\n{}\n@compiled\ndef {}(): return {}\n"


def start_afresh():
    """Forgets what a new process would not know."""
    for remembered in (cache.cache_root, jit._fingerprint, jit._digest_and_imports):
        remembered.cache_clear()
    for name in [name for name in sys.modules if name.startswith("holdem_toy")]:
        del sys.modules[name]


def test_a_copy_of_the_source_finds_the_cache_and_an_edit_anywhere_misses_it(root, monkeypatch):
    def run(site, answer):
        (package := root.with_name(site) / "holdem_toy").mkdir(parents=True)
        calling = KERNEL.format("from holdem_toy.inner import inner", "outer", "inner()")
        (package / "__init__.py").write_text(calling)
        (package / "inner.py").write_text(KERNEL.format("", "inner", answer))
        start_afresh()
        monkeypatch.syspath_prepend(package.parent)
        outer = importlib.import_module("holdem_toy").outer
        return outer(), outer.stats.cache_hits.total()

    assert [run("a", 5), run("copy", 5), run("edited", 6)] == [(5, 0), (5, 1), (6, 0)]
    assert all(root in file.parents for file in root.parent.rglob("*.nb?"))


def test_the_first_compile_of_ours_is_announced_once(capsys):
    notice = jit._CompileNotice()
    for function, lines in [(half, 0), (compiled, 1), (compiled, 0)]:
        notice.on_start(SimpleNamespace(data={"dispatcher": SimpleNamespace(py_func=function)}))
        assert capsys.readouterr().err.count("compiling for this machine") == lines


def half(number):
    return number / 2


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    start_afresh()
    yield tmp_path / "holdem-env"
    start_afresh()


def hits_after(number):
    """Whether a new process would find the code for this argument in the cache."""
    kernel = compiled(half)
    assert kernel(number) == number / 2
    return kernel.stats.cache_hits.total()


def test_loading_leaves_the_compiler_alone(root, monkeypatch):
    hits_after(3)
    monkeypatch.setattr(numba.core.cpu.CPUContext, "refresh", None)
    assert hits_after(3) == 1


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


def card(tables, place):
    return tables[0].cards[place]


def test_bounds_are_checked_on_request_though_the_cache_is_warm(root, monkeypatch):
    assert compiled(card)(np.zeros(1, TABLE), 30) == 0
    start_afresh()
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setenv("NUMBA_BOUNDSCHECK", "1")
        numba.config.reload_config()
        compiled(card)(np.zeros(1, TABLE), 30)
    numba.config.reload_config()
