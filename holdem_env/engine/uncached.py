"""Writes observations past the processor's cache, for a batch that is too large to stay in it.

An ordinary store first fetches the line that it overwrites, which a non-temporal one does not.
Other threads see such stores after the next lock, and a kernel ends by taking Python's.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from holdem_env.arrays import Array
from holdem_env.engine.bits import wide
from holdem_env.engine.encoding import write_observation
from holdem_env.engine.jit import compiled
from holdem_env.engine.state import Record
from holdem_env.layout import observation_size
from holdem_env.limits import MAX_PLAYERS

LARGEST_CACHED = 2**25  # bytes of observations


@intrinsic
def _spare_like(typing_context: Any, row: Any) -> Any:
    """An array like an observation's, which lasts until the function that asks returns."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        spare = context.make_array(row)(context, builder, arguments[0])
        spare.data = cgutils.alloca_once(builder, ir.FloatType(), observation_size(MAX_PLAYERS))
        return spare._getvalue()

    return row(row), generate


def _copier(size: int) -> Any:
    """Copies so many bytes from one address to another, which is a multiple of them."""

    @intrinsic
    def copy(typing_context: Any, source: Any, target: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            kind = ir.IntType(32) if size == 4 else ir.VectorType(ir.IntType(32), size // 4)
            old, new = (builder.inttoptr(each, kind.as_pointer()) for each in arguments)
            store = builder.store(builder.load(old, align=4), new, align=size)
            store.set_metadata("nontemporal", builder.module.add_metadata([ir.IntType(32)(1)]))
            return context.get_dummy_value()

        return types.none(types.int64, types.int64), generate

    return copy


_copy_number, _copy_line = _copier(4), _copier(64)


@compiled
def write_uncached(r: Record, t: Record, viewer: int, out: Array) -> None:
    """As `write_observation`."""
    spare = _spare_like(out)
    write_observation(r, t, viewer, spare)
    at = wide(out.ctypes.data)
    end, gap = at + out.nbytes, wide(spare.ctypes.data) - at
    while at < end:
        if at & 63 or at + 64 > end:
            _copy_number(at + gap, at)
            at += 4
        else:
            _copy_line(at + gap, at)
            at += 64
