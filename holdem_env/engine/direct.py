"""The kernels of `single.py` that every decision calls, without Numba's look at their arguments.

That look is half of what such a call costs. In return, the arrays must be contiguous and of
exactly the types given here. Write `direct.step(...)`, since the first call replaces the name.
"""

from collections.abc import Callable
from typing import Any

from numba import float32, float64, int8, int64, uint8

from holdem_env.engine import single

_RECORD, _SIZES = uint8[::1], float64[::1]


def _on_first_call(kernel: Any, *types: Any) -> Callable[..., int]:
    """Compiles the kernel, or loads it, only when it is needed."""

    def call(*arguments: Any) -> int:
        entry = globals()[kernel.__name__] = kernel.compile(types)
        return entry(*arguments)

    return call


follow = _on_first_call(single.follow, _RECORD, _RECORD, _RECORD, int64[::1])
step = _on_first_call(single.step, _RECORD, _RECORD, _SIZES, int64, int64)
observe = _on_first_call(single.observe, _RECORD, _RECORD, _SIZES, int64, float32[::1], int8[::1])
