"""Where compiled kernels are kept. A cache that fails costs a compile, and never a run."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import caching
from numba.core.runtime import rtsys
from numba.core.sigutils import normalize_signature


@cache
def cache_root() -> Path | None:
    """Our folder under NUMBA_CACHE_DIR, or else in the user's cache; None if neither will do.

    If neither can be written to, as in a sandbox, it is one that can still be read.
    """
    choices = [platformdirs.user_cache_path("holdem-env", appauthor=False)]
    if given := os.environ.get("NUMBA_CACHE_DIR"):
        choices.insert(0, Path(given, "holdem-env"))
    for root in choices:
        with contextlib.suppress(OSError):
            root.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=root).close()
            return root
    return next(filter(os.path.isdir, choices), None)


@cache
def _say_once(text: str) -> None:
    with contextlib.suppress(OSError):  # stderr may be a file on the same full disk
        print(f"holdem: {text}", file=sys.stderr)


class _Locator(caching.UserProvidedCacheLocator):
    """Numba's own adds the source's path, so each copy of one release would compile anew."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        super().__init__(function, function.__code__.co_filename)
        self._cache_path = str(folder)


class _Files(caching.CompileResultCacheImpl):
    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._lineno, self._locator = function.__code__.co_firstlineno, _Locator(function, folder)
        name = f"{function.__module__}.{function.__qualname__}"
        self._filename_base = self.get_filename_base(name, getattr(sys, "abiflags", ""))


class KernelCache(caching.FunctionCache):
    """Numba's cache of one function, in the folder given. A damaged file is a miss."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._impl_class = lambda function: _Files(function, folder)
        super().__init__(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own first readies the whole compiler, which takes far longer than a load.
        rtsys.initialize(context)
        try:
            found = self._load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None
        # The index is written first, so after a failed write it may name another signature's file.
        arguments = tuple(normalize_signature(signature)[0])
        return found if found is not None and found.signature.args == arguments else None

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            super().save_overload(signature, result)
        except Exception as error:  # it also reads the index, which may still be damaged
            cause = getattr(error, "strerror", None) or "a file there is damaged"
            _say_once(f"cannot keep compiled code in {cache_root()} ({cause}); going on without")
