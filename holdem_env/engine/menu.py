"""The numbered actions: 0 folds, 1 checks or calls, and the rest raise by the given sizes.

`sizes` are ascending pot fractions, with 0 for the minimum and infinity for the maximum.
"""

from holdem_env.arrays import Array
from holdem_env.engine.betting import is_legal, pot_after_call
from holdem_env.engine.bits import select
from holdem_env.engine.jit import inlined
from holdem_env.engine.state import CALL, FOLD, NO_MOVE, Record
from holdem_env.limits import MOST_FINITE


@inlined
def _total(t: Record, size: float) -> int:
    return t.current_bet + int(min(size * pot_after_call(t) + 0.5, 2.0**60))


@inlined
def raise_amount(t: Record, size: float) -> int:
    """The legal street total nearest to a raise by this fraction of the pot."""
    return min(max(_total(t, size), t.raise_min), t.raise_max)


@inlined
def offered(t: Record, sizes: Array) -> int:
    """The legal actions, a bit each.

    Of sizes that come to one amount the first stays, but the maximum always belongs to the last.
    """
    least, most, last = t.raise_min, t.raise_max, len(sizes) - 1
    previous = -1
    fresh = 0  # the sizes that come to more than the one before, a bit each
    short = 0  # how many come to less than the maximum
    for index in range(last + 1):
        total = _total(t, sizes[index])
        fresh |= (total > previous) << index
        short += total < most
        previous = max(total, least)
    short *= least < most  # or else all are lifted to it
    largest = (short <= last) & (most > 0) & (most < MOST_FINITE)
    raises = fresh & (1 << short) - 1 | largest << last
    return is_legal(t, FOLD) | is_legal(t, CALL) << 1 | raises << 2


@inlined
def write_mask(actions: int, mask: Array) -> None:
    for action in range(len(mask)):
        mask[action] = actions >> action & 1


@inlined
def move_of(t: Record, sizes: Array, action: int) -> int:
    """The move behind an offered action."""
    amount = raise_amount(t, sizes[max(action - 2, 0)])
    return select(action < 2, select(action == 0, FOLD, CALL), amount)


@inlined
def resolve(t: Record, sizes: Array, actions: int, action: int, raise_to: int) -> int:
    """The move for a player's choice, or NO_MOVE. A non-zero `raise_to` overrides `action`."""
    if raise_to:
        return raise_to if raise_to > 0 and is_legal(t, raise_to) else NO_MOVE
    if 0 <= action < len(sizes) + 2 and actions >> action & 1:
        return move_of(t, sizes, action)
    return NO_MOVE
