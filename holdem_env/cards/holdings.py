"""Holdings: the 1,326 possible pairs of hole cards."""

from itertools import combinations

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.sets import card_sets

HOLDINGS = np.array(list(combinations(range(52), 2)))
HOLDING_SETS = card_sets(HOLDINGS)


def _places() -> Array:
    places, (low, high) = np.zeros((52, 52), np.int64), HOLDINGS.T
    places[low, high] = places[high, low] = np.arange(len(HOLDINGS))
    return places


HOLDING_INDEX = _places()  # by two different cards, in either order: their place in HOLDINGS


def holding_index(cards: Array) -> Array:
    """The place in HOLDINGS of each pair of cards."""
    return HOLDING_INDEX[cards[..., 0], cards[..., 1]]
