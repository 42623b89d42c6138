"""Compiles kernels with Numba and keeps them in a cache that cannot go stale.

Numba's own cache checks only the file that defines a function. Ours is a folder named after
that file and every file of this project that it imports, so any edit or upgrade misses it,
as does a change of NUMBA_BOUNDSCHECK.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event

from holdem_env.engine.cache import KernelCache, cache_root

if numba.config.DISABLE_JIT:
    raise ImportError(
        "holdem_env's rules run only as compiled code, which NUMBA_DISABLE_JIT turns off; unset it"
    )

_Kernel = TypeVar("_Kernel", bound=Callable[..., Any])

_IMPORT = re.compile(rb"^\s*from (holdem_[\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
# Numba's settings that change the code, and that its own cache takes no notice of.
_CODE_SETTINGS = ("BOUNDSCHECK", "OPT", "DEBUGINFO_DEFAULT")


def _source(module: str) -> Path | None:
    package, *parts = module.split(".")
    file = getattr(sys.modules.get(package), "__file__", None)
    if file is None:
        return None
    stem = Path(file).parent.joinpath(*parts)
    return next((p for p in (stem / "__init__.py", stem.with_suffix(".py")) if p.is_file()), None)


@cache
def _digest_and_imports(path: Path) -> tuple[bytes, frozenset[Path]]:
    text = path.read_bytes()
    modules = set()
    for module, names in _IMPORT.findall(text):
        modules.add(module.decode())
        modules.update(f"{module.decode()}.{name}" for name in re.findall(r"\w+", names.decode()))
    return hashlib.sha256(text).digest(), frozenset(filter(None, map(_source, modules)))


@cache
def _fingerprint(path: Path) -> str:
    digests: dict[Path, bytes] = {}
    pending = [path]
    while pending:
        if (file := pending.pop()) not in digests:
            digests[file], imports = _digest_and_imports(file)
            pending.extend(imports)
    sources = b"".join(sorted(digests.values()))
    compiler = numba.__version__, *(getattr(numba.config, name) for name in _CODE_SETTINGS)
    return hashlib.sha256(sources + repr(compiler).encode()).hexdigest()[:16]


class _CompileNotice(event.Listener):
    """Explains the pause when the first of our kernels has to be compiled."""

    told = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.told and module.startswith("holdem_"):
            self.told = True
            kept = "once only" if cache_root() else "set NUMBA_CACHE_DIR to keep the result"
            print(f"holdem: compiling for this machine, under a minute ({kept})", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        """Nothing to add."""


event.register("numba:compile", _CompileNotice())


def _compile(function: _Kernel, **options: Any) -> _Kernel:
    # Kernels never allocate, which spares them Numba's reference counting.
    jit = numba.njit(error_model="numpy", no_cfunc_wrapper=True, _nrt=False, **options)
    kernel = jit(function)
    if root := cache_root():
        folder = root / _fingerprint(Path(function.__code__.co_filename))
        kernel._cache = KernelCache(function, folder)
    return kernel


def compiled(function: _Kernel) -> _Kernel:
    """Compiles a function, which may not allocate arrays."""
    return _compile(function)


def inlined(function: _Kernel) -> _Kernel:
    """Like `compiled`, for a small function on a hot path."""
    return _compile(function, forceinline=True)


def threaded(function: _Kernel) -> _Kernel:
    """Like `compiled`, for a loop over many tables: other threads run meanwhile."""
    return _compile(function, nogil=True)
