"""Version 2 of the features for many observations. Saved agents depend on every number."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.preflop import preflop_equities
from holdem_env.features.cards import write_starting_hand
from holdem_env.features.reading import offsets, read_cards
from holdem_env.features.standing import Ranker, new_ranker, standing
from holdem_env.features.v2.betting import READING, write_betting
from holdem_env.features.v2.cards import write_after_flop
from holdem_env.features.v2.slots import FEATURE_SIZE
from holdem_env.kernels import count, prefetch_row, threaded


@threaded
def _write_rows(
    observations: Array,
    starts: Array,
    players: int,
    board_size: int,
    preflop: Array,
    spares: tuple[Ranker, Array],
    out: Array,
) -> None:
    at, (ranker, hand) = starts[0], spares
    for row in range(len(observations)):
        seen, inputs = observations[row], out[row]
        for array in (observations, out):
            prefetch_row(array, row + 2, array.strides[0])
        for index in range(FEATURE_SIZE):
            inputs[index] = 0
        hole, flop, turn, river = read_cards(seen, at.hole), 0, 0, 0
        if not seen[at.street]:
            flop = read_cards(seen, at.flop)
        if seen[at.street + 2] or seen[at.street + 3]:
            turn, river = read_cards(seen, at.turn), read_cards(seen, at.river)
        board = flop | turn | river
        if count(hole) == 2 and count(board) <= 5:
            write_starting_hand(hole, board, preflop, inputs)
            if board:
                found = standing(ranker, hole, board)
                write_after_flop(found, hole, (flop, turn, river), board_size, inputs)
        write_betting(seen, at, players, hand[0], inputs)


def features_v2(observations: Array, num_players: int, streets: int) -> Array:
    """`observations` must have been checked to be of a table with so many seats."""
    out = np.empty((len(observations), FEATURE_SIZE), np.float32)
    preflop, spares = preflop_equities(streets), (new_ranker(), np.zeros(1, READING))
    _write_rows(observations, offsets(num_players), num_players, streets + 1, preflop, spares, out)
    return out
