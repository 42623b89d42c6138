"""Holdings: the 1,326 possible pairs of hole cards."""

from itertools import combinations

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.sets import card_sets

HOLDINGS = np.array(list(combinations(range(52), 2)))
HOLDING_SETS = card_sets(HOLDINGS)


def holding_index(cards: Array) -> Array:
    """The place in HOLDINGS of each pair of cards."""
    low, high = np.min(cards, axis=-1), np.max(cards, axis=-1)
    return low * (101 - low) // 2 + high - 1
