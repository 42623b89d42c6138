"""Keys for information states, from observations alone."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.jit import threaded
from holdem_env.engine.stream import branch
from holdem_env.errors import HoldemError


@threaded
def _digest(rows: Array, keys: Array) -> None:
    for row in range(len(rows)):
        for place in range(rows.shape[1]):
            if rows[row, place]:
                keys[row] = branch(keys[row], place << 32 | rows[row, place])


def information_keys(observations: Array) -> Array:
    """A 64-bit number for each row of observations, which names its information state.

    An information state is all that a player knows: its cards, the board, its position and the
    betting. Two rows have the same key if they are equal, and else only by a chance of one in
    2**64. Keys stay the same from release to release. An observation holds the last 24 actions
    heads-up, so in a longer hand the earliest do not count.

    >>> from holdem_env import TableBatch
    >>> first_decisions = TableBatch("kuhn", 1000, seed=0).reset().observations
    >>> len(set(information_keys(first_decisions).tolist()))
    3
    """
    rows = np.ascontiguousarray(observations, np.float32)
    if rows.ndim != 2:
        raise HoldemError(f"give a row for each observation, not the shape {rows.shape}")
    _digest(rows.view(np.uint32), keys := np.zeros(len(rows), np.int64))
    return keys.view(np.uint64)
