"""The `equity` baseline's estimate of its chance against one random hand."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.preflop import preflop_equities
from holdem_env.cards.sets import starting_hand
from holdem_env.cards.symmetry import standard_suits
from holdem_env.features.reading import checked, offsets, read_cards
from holdem_env.kernels import STREAM, branch, card_bit, count, draw, strength, threaded

SAMPLES = 200


@threaded
def _estimate(
    observations: Array, starts: Array, preflop: Array, board_size: int, stream: Array, out: Array
) -> None:
    at, random = starts[0], stream[0]
    for row in range(len(observations)):
        seen = observations[row]
        hole = read_cards(seen, at.hole)
        board = read_cards(seen, at.flop) | read_cards(seen, at.turn) | read_cards(seen, at.river)
        if not board or count(hole | board) > 7:
            out[row] = preflop[starting_hand(hole)]
            continue
        hole, board = standard_suits(hole, board)
        random.random = branch(hole, board)
        halves = 0
        for _ in range(SAMPLES):
            other = card_bit(draw(random, hole | board))
            other |= card_bit(draw(random, hole | board | other))
            final = board
            for _ in range(board_size - count(board)):
                final |= card_bit(draw(random, hole | other | final))
            mine, theirs = strength(hole | final), strength(other | final)
            halves += (mine > theirs) + (mine >= theirs)
        out[row] = halves / (2 * SAMPLES)


def sampled_equity(observations: Array, num_players: int, streets: int) -> Array:
    observations = checked(observations, num_players)
    out, preflop = np.empty(len(observations)), preflop_equities(streets)
    _estimate(observations, offsets(num_players), preflop, streets + 1, np.zeros(1, STREAM), out)
    return out
