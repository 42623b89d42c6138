"""Computes the exact preflop equities that the package ships, in about half a minute."""

import math

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_SETS
from holdem_env.cards.preflop import PREFLOP_FILE
from holdem_env.cards.sets import card_sets, starting_hand
from holdem_env.cards.symmetry import distinct_boards, leading_holdings, swapped_holdings
from holdem_env.engine.jit import compiled
from holdem_env.engine.ranking import strength


@compiled
def _add_boards(
    boards: Array, counts: Array, holes: Array, values: Array, free: Array, out: Array
) -> None:
    for index, board in enumerate(boards):
        for a, hole in enumerate(holes):
            values[a], free[a] = strength(board | hole), 0 if board & hole else counts[index]
        for a in range(len(holes)):
            if free[a]:
                mine, row = values[a], out[a]
                for b in range(a):
                    row[b] += (free[b] if mine > values[b] else 0) - (
                        free[b] if mine < values[b] else 0
                    )


def margins(board_size: int) -> Array:
    """(1326, 1326): the boards on which the row beats the column, less those where it loses."""
    boards, counts = distinct_boards(board_size)
    total = np.zeros((1326, 1326), np.int32)
    values, free = np.zeros((2, 1326), np.int32)
    _add_boards(card_sets(boards), counts, HOLDING_SETS, values, free, total)
    signed = (total - total.T).astype(np.int64)
    every = sum(signed[np.ix_(swap, swap)] for swap in swapped_holdings()) // 24
    return np.where(HOLDING_SETS[:, None] & HOLDING_SETS, 0, every)


def main() -> None:
    leaders = leading_holdings()[0]
    kinds = [starting_hand(hole) for hole in HOLDING_SETS[leaders]]
    against_random = np.zeros((3, 169))
    for size in (3, 4, 5):
        rows = margins(size)[leaders]
        against_random[size - 3, kinds] = 0.5 + rows.sum(axis=1) / (2 * 1225 * math.comb(48, size))
    np.savez_compressed(
        PREFLOP_FILE, version=1, against_random=against_random, margins=rows.astype(np.int32)
    )


if __name__ == "__main__":
    main()
