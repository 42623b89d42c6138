"""Version 2 of the features for many observations. Saved agents depend on every number."""

import numpy as np

from holdem_agents.inputs.cards import SCRATCH
from holdem_agents.inputs.reading import offsets, read_cards
from holdem_agents.inputs.v2.betting import READING, write_betting
from holdem_agents.inputs.v2.cards import range_weights, write_cards
from holdem_agents.inputs.v2.slots import FEATURE_SIZE
from holdem_env.arrays import Array
from holdem_env.cards.preflop import preflop_equities
from holdem_env.kernels import count, threaded


@threaded
def _write_rows(
    observations: Array,
    starts: Array,
    players: int,
    board_size: int,
    lookups: tuple[Array, Array],
    spares: tuple[Array, Array],
    out: Array,
) -> None:
    at, (preflop, weights), (scratch, hand) = starts[0], lookups, spares
    for row in range(len(observations)):
        seen, inputs = observations[row], out[row]
        hole, flop, turn, river = read_cards(seen, at.hole), 0, 0, 0
        if not seen[at.street]:
            flop = read_cards(seen, at.flop)
        if seen[at.street + 2] or seen[at.street + 3]:
            turn, river = read_cards(seen, at.turn), read_cards(seen, at.river)
        if count(hole) == 2 and count(flop | turn | river) <= 5:
            write_cards(scratch[0], hole, (flop, turn, river), board_size, preflop, weights, inputs)
        write_betting(seen, at, players, hand[0], inputs)


def features_v2(observations: Array, num_players: int, streets: int) -> Array:
    """`observations` must have been checked to be of a table with so many seats."""
    out = np.zeros((len(observations), FEATURE_SIZE), np.float32)
    lookups = preflop_equities(streets), range_weights()
    spares = np.zeros(1, SCRATCH), np.zeros(1, READING)
    _write_rows(observations, offsets(num_players), num_players, streets + 1, lookups, spares, out)
    return out
