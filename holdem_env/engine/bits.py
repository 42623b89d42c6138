"""Processor instructions that Numba does not expose, and sets of seats held as bits."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import intrinsic

from holdem_env.arrays import Array
from holdem_env.engine.jit import inlined

CACHE_LINE = 64  # bytes


def _instruction(define: Callable[..., Any]) -> Callable[[int], int]:
    """Numba's `intrinsic`, with the type that callers see."""
    return intrinsic(define)


@_instruction
def count(typing_context: Any, bits: Any) -> Any:
    """The number of set bits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@_instruction
def lowest(typing_context: Any, bits: Any) -> Any:
    """The index of the lowest set bit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.int64), generate


@intrinsic
def prefetch(typing_context: Any, address: Any) -> Any:
    """Asks for the cache line at an address ahead of its use. Any address is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        builder.call(function, [pointer, word(0), word(3), word(1)])
        return context.get_dummy_value()

    return types.none(types.int64), generate


@inlined
def prefetch_row(array: Array, row: int, size: int) -> None:
    """The first `size` bytes of a row, which may be past the array's end."""
    for line in range(0, size, CACHE_LINE):
        prefetch(array.ctypes.data + row * array.strides[0] + line)


@intrinsic
def select(typing_context: Any, condition: Any, if_so: Any, if_not: Any) -> Any:
    """`if_so if condition else if_not` without a branch, which varied play would mispredict."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), generate


def reader(dtype: Any) -> Any:
    """A compiled function that sees the start of an array as a record of this type."""

    @intrinsic
    def read(typing_context: Any, array: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            data = context.make_array(array)(context, builder, arguments[0]).data
            return builder.bitcast(data, context.get_value_type(signature.return_type))

        return from_dtype(dtype)(array), generate

    return read


@inlined
def wide(field: int) -> int:
    """A record's narrow field as 64 bits, or Numba would compile what takes it for each width."""
    return np.int64(field)  # type: ignore[return-value]


@inlined
def has(seats: int, seat: int) -> int:
    return (seats >> seat) & 1


@inlined
def next_seat(seats: int, after: int) -> int:
    """The first of `seats` clockwise from the seat `after` (0 or more), which comes last."""
    later = seats >> after >> 1
    return select(later != 0, after + 1 + lowest(later), lowest(seats))
