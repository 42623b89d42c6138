"""SIMD vectors: 16 floats that a kernel adds, multiplies or divides as one number.

Numba makes vector instructions only out of long, plain loops, and the solver's are neither. LLVM
turns these into whatever instructions the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from holdem_env.arrays import Array, aligned_zeros
from holdem_solver.tree.records import WIDTH

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_PLACES = ir.VectorType(ir.IntType(32), WIDTH)


def floats(*shape: int) -> Array:
    """Zeros that can be read as vectors."""
    return aligned_zeros(shape, np.float32)


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("Vector")


_TYPE = _VectorType()


@register_model(_VectorType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _define(function: Any, build: Callable[..., Any]) -> None:
    """Lets kernels call the function on two vectors."""
    type_callable(function)(lambda _: lambda a, b: _TYPE if a == b == _TYPE else None)
    lower_builtin(function, _VectorType, _VectorType)(
        lambda _, builder, __, ab: build(builder, *ab)
    )


for _plain, _in_place, _build in (
    (operator.add, operator.iadd, ir.IRBuilder.fadd),
    (operator.sub, operator.isub, ir.IRBuilder.fsub),
    (operator.mul, operator.imul, ir.IRBuilder.fmul),
    (operator.truediv, operator.itruediv, ir.IRBuilder.fdiv),
):
    _define(_plain, _build)
    _define(_in_place, _build)
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_define(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))


@intrinsic
def broadcast(typing_context: Any, number: Any) -> Any:
    """The number in every item."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = context.cast(builder, arguments[0], number, types.float32)
        first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, _PLACES(None))

    return _TYPE(number), generate


@intrinsic
def as_vectors(typing_context: Any, array: Any, start: Any) -> Any:
    """An array from `floats` as a flat list of vectors, from number `start` on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [arguments[1]])

    return types.CPointer(_TYPE)(array, types.int64), generate


@intrinsic
def transpose(typing_context: Any, source: Any, sources: Any, target: Any, targets: Any) -> Any:
    """Sets item i of `target[targets[j]]` to item j of `source[sources[i]]`, for all i and j."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def addresses(start: Any, places: Any, kind: Any) -> list[Any]:
            data = context.make_array(kind)(context, builder, places).data
            offsets = (builder.load(builder.gep(data, [cgutils.intp_t(i)])) for i in range(WIDTH))
            return [builder.gep(start, [offset]) for offset in offsets]

        rows = list(map(builder.load, addresses(arguments[0], arguments[1], sources)))
        half = WIDTH // 2
        zips = [_PLACES([at + i // 2 + i % 2 * WIDTH for i in range(WIDTH)]) for at in (0, half)]
        # A perfect shuffle turns a number's binary place one digit round; four swap row and item.
        for _ in range(4):
            pairs = zip(rows[:half], rows[half:], strict=True)
            rows = [builder.shuffle_vector(a, b, places) for a, b in pairs for places in zips]
        for row, address in zip(rows, addresses(arguments[2], arguments[3], targets), strict=True):
            builder.store(row, address)
        return context.get_dummy_value()

    return types.none(source, sources, target, targets), generate
