"""The records and arrays that the solver's kernels work on. `layout.py` fills them."""

from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array

WIDTH = 16  # the holdings in a block, which is one SIMD vector
END, DEAL = 2, 3  # the kinds of node besides a decision of player 0 or 1

# A node's number within its street is also its row in the street's working array. On the way down
# a row holds a reach: by holding, its weight times the chance that it is played to here. On the way
# up it holds values: by holding, its payoffs times the opponent's reach, summed.
NODE = np.dtype(
    [
        ("kind", "i8"),
        ("child", "i8"),  # the first child's row, or for a DEAL its root's in the next street
        ("children", "i8"),
        ("first_action", "i8"),  # how many actions the player's earlier nodes of the street have
        ("reach", "i8", 2),  # by player, the row after their last action, which holds their reach
        ("above", "i8", 2),  # for a root, the same in the street before
        ("has_locks", "i8"),  # whether the play of some holdings is fixed
        ("payoffs", "f4", (2, 3)),  # for an END, by player: the pots for a win, a tie and a loss
    ],
    align=True,
)

BOARD = np.dtype(
    [
        ("nodes", "i8", 2),  # this and the next two are a start and a stop
        ("children", "i8", 2),
        ("deals", "i8", 2),  # in FlatTree.places. The first is its own card
        ("roots", "i8"),
        ("holdings", "i8", 2),  # by player, how many
        ("start", "i8", 2),  # by player, the first block of their regrets
        ("chance", "f8"),  # of each next card, given both players' cards
    ],
    align=True,
)


class FlatTree(NamedTuple):
    """A spot's tree and boards, and the numbers that a solve works on."""

    nodes: Array
    boards: Array
    line_ups: Array  # by board and player
    places: Array  # by deal, player and holding: its place on the board before
    regrets: Array
    totals: Array  # the weighted sum of all strategies so far, each times its own reach
