"""Where compiled kernels are kept. A cache that fails costs a compile, and never a run."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.sigutils import normalize_signature


@cache
def cache_root() -> Path | None:
    """The first writable folder among the usual places, none of them inside the install."""
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    choices = [os.environ.get("NUMBA_CACHE_DIR"), user_cache]
    for root in (Path(choice) / "holdem-env" for choice in choices if choice):
        try:
            root.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=root).close()
        except OSError:
            continue
        return root
    return None


@cache
def _say_once(text: str) -> None:
    with contextlib.suppress(OSError):  # stderr may be a file on the same full disk
        print(f"holdem: {text}", file=sys.stderr)


class _ForgivingCache(FunctionCache):
    """Numba's cache of one function, in which a damaged file is a miss."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            found = super().load_overload(signature, context)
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


def cache_for(function: Callable[..., Any], subfolder: str) -> Any:
    """What a Numba dispatcher keeps this function's code in, under `cache_root`."""
    if (root := cache_root()) is None:
        return NullCache()
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(root / subfolder)
    try:
        kept = _ForgivingCache(function)
    except RuntimeError:  # Numba found no folder that it can write to
        return NullCache()
    finally:
        numba.config.CACHE_DIR = usual
    # Numba falls back on folders of its own, which an edit to another file would leave stale.
    return kept if Path(kept.cache_path).is_relative_to(root / subfolder) else NullCache()
