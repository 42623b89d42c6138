"""Checks what a batch is asked to load or copy, since its kernels trust what they are given."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.state import NOBODY, TABLE
from holdem_env.errors import HoldemError
from holdem_env.game.hand import Hand
from holdem_env.table.config import TableConfig

_FREE_KEYS = ("stacks", "raise_sizes")  # a hand carries its stacks, and any sizes can play it


def _numbers(given: Any, limit: int, name: str) -> Array:
    try:
        numbers = np.atleast_1d(given)
    except ValueError:
        numbers = np.array([None])
    if numbers.ndim != 1 or (len(numbers) and numbers.dtype.kind not in "iu"):
        raise HoldemError(f"{name} must be a whole number or a list of them")
    if len(numbers) and not 0 <= numbers.min() <= numbers.max() < limit:
        wrong = numbers[(numbers < 0) | (numbers >= limit)][0]
        raise HoldemError(f"{name} must be from 0 to {limit - 1:,}, not {wrong}")
    return np.ascontiguousarray(numbers, np.int64)


def one_for_each(given: Any, count: int, limit: int, name: str) -> Array:
    """`count` numbers below `limit`, from as many or from one for all."""
    numbers = _numbers(given, limit, name)
    if len(numbers) not in (1, count):
        raise HoldemError(f"{name} lists {len(numbers):,} for {count:,} rows; give 1 or {count:,}")
    return numbers if len(numbers) == count else numbers.repeat(count)


def distinct_rows(given: Any, tables: int, name: str) -> tuple[Array, Array]:
    """Rows without repeats, and for each table whether it is among them."""
    rows, listed = _numbers(given, tables, name), np.zeros(tables, bool)
    listed[rows] = True
    if np.count_nonzero(listed) < len(rows):
        raise HoldemError(f"{name} lists row {np.bincount(rows).argmax()} more than once")
    return rows, listed


def viewers(resample: Any, records: Array, sources: Array, players: int) -> Array:
    """For each copy, the seat whose unseen cards are dealt anew, or NOBODY."""
    if resample is None or isinstance(resample, bool | np.bool_):
        actors = records["actor"][sources] if resample else np.full(len(sources), NOBODY)
        return actors.astype(np.int64, copy=False)
    return one_for_each(resample, len(sources), players, "the seats in resample")


def records_of(hands: Sequence[Hand], table: TableConfig) -> Array:
    """The records of hands that are in play under this table's rules."""
    if not isinstance(hands, Sequence) or not all(isinstance(hand, Hand) for hand in hands):
        raise HoldemError("give a Hand or a list of them")
    fitting = table
    for number, hand in enumerate(hands):
        if hand.done:
            raise HoldemError(f"hand {number} is over, and a batch's tables are always in play")
        if hand.table is not fitting:
            fitting = hand.table
            for key, value in vars(fitting).items():
                if key not in _FREE_KEYS and value != getattr(table, key):
                    raise HoldemError(
                        f"hand {number} has {key} = {value!r}, and the table has "
                        f"{getattr(table, key)!r}"
                    )
    return np.frombuffer(bytearray().join(hand._bytes.data for hand in hands), TABLE)
