"""Reads the fields of one record from its bytes, which is several times faster than by name."""

from collections.abc import Callable
from functools import cache
from struct import Struct
from typing import Any, TypeAlias

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.state import SEAT, TABLE, offset

Reader: TypeAlias = Callable[[Array], tuple[Any, ...]]

BUTTON, STREET, FORCED = (offset(TABLE, name) for name in ("button", "street", "forced"))  # a byte
_CODES = {np.dtype("u2"): "H", np.dtype("i8"): "q", np.dtype("f8"): "d"}


def _reader(field: str) -> Reader:
    return Struct(f"={offset(TABLE, field)}x{_CODES[TABLE[field]]}").unpack_from  # type: ignore[return-value]


read_pot, read_live = _reader("pot"), _reader("live")


@cache
def seat_reader(field: str, players: int) -> Reader:
    """What reads a field of each of the first so many seats."""
    first, gap = offset(TABLE, "seats") + offset(SEAT, field), SEAT.itemsize - SEAT[field].itemsize
    return Struct(f"={first}x" + f"{_CODES[SEAT[field]]}{gap}x" * players).unpack_from  # type: ignore[return-value]
