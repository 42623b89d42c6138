"""Kernels that read cards back from an observation, as the engine's card sets."""

from functools import cache

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.errors import HoldemError
from holdem_env.kernels import RULES, card_bit, inlined, lowest
from holdem_env.layout import observation_layout, observation_size

HOLE = observation_layout(2)["hole"]  # the same at any table


@cache
def offsets(num_players: int) -> Array:
    """One record with the start of each field of an observation."""
    starts = tuple(part.start for part in observation_layout(num_players).values())
    return np.array([starts], RULES["at"])


def checked(observations: Array, num_players: int) -> Array:
    """Observations as kernels need them, which trust the width."""
    observations = np.ascontiguousarray(observations, np.float32)
    if observations.ndim != 2 or observations.shape[1] != observation_size(num_players):
        raise HoldemError(
            f"this agent plays at {num_players}-player tables and takes observations of the shape "
            f"(rows, {observation_size(num_players)}), not {observations.shape}"
        )
    return observations


@inlined
def read_cards(observation: Array, start: int) -> int:
    found = 0
    for card in range(52):
        found |= (observation[(start + card) & 0xFFFF] > 0) << card
    cards = 0
    while found:
        cards |= card_bit(lowest(found))
        found &= found - 1
    return cards


def with_holdings(observation: Array, holdings: Array = HOLDINGS) -> Array:
    """The observation as it would be with each of these hole cards."""
    out = np.empty((len(holdings), len(observation)), np.float32)
    out[:] = observation
    out[:, HOLE] = 0
    out[np.arange(len(holdings))[:, None], holdings] = 1
    return out
