"""The `equity` baseline's estimate of its chance against one random hand."""

import numpy as np

from holdem_agents.holdings import preflop_equities
from holdem_agents.reading import checked, offsets, read_cards, starting_hand, suit_ranks
from holdem_env.engine.bits import count
from holdem_env.engine.dealing import draw
from holdem_env.engine.jit import compiled, threaded
from holdem_env.engine.odds import STREAM
from holdem_env.engine.ranking import card_bit, strength
from holdem_env.engine.state import Array
from holdem_env.engine.stream import branch

SAMPLES = 200


@compiled
def _standard_suits(hole: int, board: int) -> tuple[int, int]:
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
        hole, board = _standard_suits(hole, board)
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
