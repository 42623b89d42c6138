"""The continuous actions: three numbers from -1 to 1, each of which is a legal move."""

import math

from holdem_env.arrays import Array
from holdem_env.engine.jit import threaded
from holdem_env.engine.menu import raise_amount

STAYS, RAISES, SIZE = range(3)


@threaded
def choose(tables: Array, rows: Array, actions: Array, numbers: Array, raises: Array) -> None:
    """Writes each line's action as a number, or as an amount to raise to. NaN is never legal."""
    for line, row in enumerate(rows):
        t, action = tables[row], actions[line]
        stays = action[STAYS] > 0 or action[RAISES] > 0
        numbers[line], raises[line] = stays or not t.call_amount, 0
        if math.isnan(action[STAYS]) or math.isnan(action[RAISES]) or math.isnan(action[SIZE]):
            numbers[line] = -1
        elif t.raise_min and (action[RAISES] > 0 or (stays and not t.can_call)):
            size = min(max(action[SIZE], -1.0), 1.0)
            raises[line] = raise_amount(t, (1 + size) / (1 - size))
