"""Kernels that read cards back from an observation, as the engine's card sets."""

from functools import cache

import numpy as np

from holdem_env.engine.bits import lowest
from holdem_env.engine.jit import inlined
from holdem_env.engine.layout import observation_layout, observation_size
from holdem_env.engine.ranking import RANKS, card_bit
from holdem_env.engine.state import RULES, Array
from holdem_env.errors import HoldemError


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


@inlined
def suit_ranks(cards: int, suit: int) -> int:
    return cards >> 16 * suit & RANKS


@inlined
def all_ranks(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & RANKS


@inlined
def hole_ranks(hole: int) -> tuple[int, int, bool]:
    """The higher rank, the lower, and whether they are suited."""
    first, second = lowest(hole) & 63, lowest(hole & hole - 1) & 63
    a, b = min(first & 15, 12), min(second & 15, 12)
    return max(a, b), min(a, b), first >> 4 == second >> 4


@inlined
def starting_hand(hole: int) -> int:
    """One of the 169 starting hands: 13 * high + low if suited, else 13 * low + high."""
    high, low, suited = hole_ranks(hole)
    return 13 * high + low if suited else 13 * low + high
