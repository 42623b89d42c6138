"""Cards as the engine's sets: 16 bits a suit, and in those a bit a rank."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.bits import lowest
from holdem_env.engine.jit import inlined
from holdem_env.engine.ranking import RANKS


def card_sets(cards: Array) -> Array:
    """The engine's card set for each row of card numbers."""
    cards = np.asarray(cards, np.int64)
    return (1 << 16 * (cards & 3) + (cards >> 2)).sum(axis=-1)


@inlined
def suit_ranks(cards: int, suit: int) -> int:
    return cards >> 16 * suit & RANKS


@inlined
def all_ranks(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & RANKS


@inlined
def hole_ranks(hole: int) -> tuple[int, int, bool]:
    """The higher rank, the lower, and whether they are suited."""
    first, second = lowest(hole) & 63, lowest(hole & hole - 1) & 63
    a, b = min(first & 15, 12), min(second & 15, 12)
    return max(a, b), min(a, b), first >> 4 == second >> 4


@inlined
def starting_hand(hole: int) -> int:
    """One of the 169 starting hands: 13 * high + low if suited, else 13 * low + high."""
    high, low, suited = hole_ranks(hole)
    return 13 * high + low if suited else 13 * low + high
