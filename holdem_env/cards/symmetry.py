"""Suits never rank, so cards that differ only by a renaming of the suits play alike."""

from itertools import combinations, permutations

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS, holding_index
from holdem_env.cards.sets import card_sets, suit_ranks
from holdem_env.engine.jit import compiled

# (24, 52): where each swap of suits takes each card.
SUIT_SWAPS = np.array(
    [[card & ~3 | suits[card & 3] for card in range(52)] for suits in permutations(range(4))]
)


def swapped_holdings() -> Array:
    """(24, 1326): where each swap of suits takes each holding."""
    return holding_index(SUIT_SWAPS[:, HOLDINGS])


def distinct_boards(size: int) -> tuple[Array, Array]:
    """One board of each kind under swaps of suits, and how many boards it stands for."""
    boards = np.fromiter(combinations(range(52), size), (np.int8, size))
    suits = np.sort(card_sets(boards).view(np.uint16).reshape(-1, 4), axis=1)
    _, first, counts = np.unique(suits.view(np.int64), return_index=True, return_counts=True)
    return boards[first].astype(np.int64), counts


def leading_holdings() -> tuple[Array, Array]:
    """A holding for each starting hand, and each holding's swap of suits that leads to one."""
    swapped = swapped_holdings()
    return np.unique(swapped.min(axis=0)), swapped[swapped.argmin(axis=0)]


@compiled
def standard_suits(hole: int, board: int) -> tuple[int, int]:
    """The cards with their suits renamed so that every swap of suits gives the same sets."""
    new_hole = new_board = 0
    for suit in range(4):
        key = (suit_ranks(hole, suit) << 13 | suit_ranks(board, suit)) << 2 | suit
        place = 0
        for other in range(4):
            place += (suit_ranks(hole, other) << 13 | suit_ranks(board, other)) << 2 | other > key
        new_hole |= suit_ranks(hole, suit) << 16 * place
        new_board |= suit_ranks(board, suit) << 16 * place
    return new_hole, new_board
