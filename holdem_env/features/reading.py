"""Kernels that read an observation's cards, as the engine's card sets, and its actions."""

from functools import cache

import numpy as np

from holdem_env.arrays import Array
from holdem_env.errors import HoldemError
from holdem_env.kernels import RULES, card_bit, inlined, lowest
from holdem_env.layout import observation_layout, observation_size
from holdem_env.limits import MAX_PLAYERS

_SEATS_BY_WIDTH: dict[tuple[int, ...], int] = {
    (observation_size(seats),): seats for seats in range(2, MAX_PLAYERS + 1)
}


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


def seats_of(observations: Array, usual: int) -> int:
    """How many seats the table of these observations has, or `usual` if none has their width."""
    return _SEATS_BY_WIDTH.get(np.shape(observations)[1:], usual)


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
def read_action(observation: Array, start: int, players: int) -> tuple[int, int, int]:
    """The seat, street and kind of the action at this place of the history."""
    seat, street, kind = observation[start], observation[start + 1], observation[start + 2]
    return max(0, int(seat * players - 0.5)), int(street * 4 - 0.5) & 3, int(kind * 4 - 0.5)
