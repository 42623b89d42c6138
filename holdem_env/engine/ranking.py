"""Ranks hands held as card sets: 16 bits a suit, a bit a rank.

A strength is category << 26 | the ranks that make it << 13 | the kickers, so larger is better.
"""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.bits import count
from holdem_env.engine.jit import compiled, inlined

CATEGORY_SHIFT = 26
RANKS = 0x1FFF
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)


def _tables() -> tuple[Array, Array, Array]:
    sets = np.arange(RANKS + 1)
    top = np.zeros((6, RANKS + 1), np.int64)
    for kept in range(1, 6):
        rest = sets ^ top[kept - 1]
        top[kept] = top[kept - 1] | (1 << np.frexp(rest)[1].astype(np.int64) >> 1)
    high = np.zeros_like(sets)
    for rank in range(3, 13):
        run = 0b1000000001111 if rank == 3 else 0b11111 << (rank - 4)
        high[sets & run == run] = 1 << (rank + 13)
    straights = np.where(high > 0, STRAIGHT << CATEGORY_SHIFT | high, 0)
    flushes = np.where(top[5] > top[4], FLUSH << CATEGORY_SHIFT | top[5] << 13, 0)
    flushes = np.where(high > 0, STRAIGHT_FLUSH << CATEGORY_SHIFT | high, flushes)
    return top.astype(np.uint16), straights.astype(np.int32), flushes.astype(np.int32)


# By set of ranks: its n highest, the straight it makes, and what it makes in one suit.
TOP, STRAIGHTS, FLUSHES = _tables()
_CARD_BITS = np.array([1 << (16 * (c & 3) + (c >> 2)) if c < 52 else 0 for c in range(256)])


@inlined
def card_bit(card: int) -> int:
    """The set that holds one card; empty for a byte that is no card."""
    return _CARD_BITS[card & 255]


@compiled
def _with_trips(ranks: int, twice: int, thrice: int, quads: int) -> int:
    if quads:
        return QUADS << CATEGORY_SHIFT | quads << 13 | TOP[1, ranks ^ quads]
    trips = TOP[1, thrice]
    if twice != trips:
        return FULL_HOUSE << CATEGORY_SHIFT | trips << 13 | TOP[1, twice ^ trips]
    return TRIPS << CATEGORY_SHIFT | trips << 13 | TOP[2, ranks ^ trips]


@inlined
def strength(cards: int) -> int:
    """The strength of the best five among up to seven cards."""
    c, d, h, s = cards & RANKS, cards >> 16 & RANKS, cards >> 32 & RANKS, cards >> 48 & RANKS
    ranks = c | d | h | s
    twice = (c & d) | (h & s) | ((c | d) & (h | s))
    thrice = (c & d & (h | s)) | (h & s & (c | d))
    if thrice:
        made = _with_trips(ranks, twice, thrice, c & d & h & s)
    else:
        # No pair, one and two share a path without branches, which random hands would mispredict.
        pairs = TOP[2, twice]
        category = count(pairs)
        made = category << CATEGORY_SHIFT | pairs << 13 | TOP[(5 - 2 * category) & 7, ranks ^ pairs]
    flush = FLUSHES[c] | FLUSHES[d] | FLUSHES[h] | FLUSHES[s]
    return max(made, STRAIGHTS[ranks], flush)
