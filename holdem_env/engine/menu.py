"""The numbered actions: 0 folds, 1 checks or calls, and the rest raise by the given sizes.

`sizes` are ascending pot fractions, with 0 for the minimum and infinity for the maximum.
"""

from holdem_env.arrays import Array
from holdem_env.engine.betting import is_legal, pot_after_call
from holdem_env.engine.jit import inlined
from holdem_env.engine.state import CALL, FOLD, NO_MOVE, Record
from holdem_env.limits import MOST_FINITE


@inlined
def raise_amount(t: Record, size: float) -> int:
    """The legal street total nearest to a raise by this fraction of the pot."""
    by = int(min(size * pot_after_call(t) + 0.5, 2.0**60))
    return min(max(t.current_bet + by, t.raise_min), t.raise_max)


@inlined
def offered(t: Record, sizes: Array) -> int:
    """The legal actions, a bit each.

    Of sizes that come to one amount the first stays, but the maximum always belongs to the last.
    """
    actions = is_legal(t, FOLD) | is_legal(t, CALL) << 1
    if t.raise_min:
        previous, last = 0, len(sizes) - 1
        for index in range(last):
            amount = raise_amount(t, sizes[index])
            actions |= ((amount > previous) & (amount < t.raise_max)) << (index + 2)
            previous = amount
        amount = raise_amount(t, sizes[last])
        fresh = (amount > previous) | (amount == t.raise_max)
        actions |= (fresh & (amount < MOST_FINITE)) << (last + 2)
    return actions


@inlined
def write_mask(actions: int, mask: Array) -> None:
    for action in range(len(mask)):
        mask[action] = actions >> action & 1


@inlined
def move_of(t: Record, sizes: Array, action: int) -> int:
    """The move behind an offered action."""
    if action < 2:
        return CALL if action else FOLD
    return raise_amount(t, sizes[action - 2])


@inlined
def resolve(t: Record, sizes: Array, actions: int, action: int, raise_to: int) -> int:
    """The move for a player's choice, or NO_MOVE. A non-zero `raise_to` overrides `action`."""
    if raise_to:
        return raise_to if raise_to > 0 and is_legal(t, raise_to) else NO_MOVE
    if 0 <= action < len(sizes) + 2 and actions >> action & 1:
        return move_of(t, sizes, action)
    return NO_MOVE
