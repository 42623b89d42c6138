"""Exact all-in equities before the flop, which `python -m holdem_env.cards.make_preflop` stores."""

from functools import cache
from pathlib import Path

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_SETS
from holdem_env.cards.symmetry import leading_holdings

PREFLOP_FILE = Path(__file__).parent / "data" / "preflop.npz"


@cache
def _stored() -> dict[str, Array]:
    with np.load(PREFLOP_FILE) as arrays:
        return dict(arrays)


def preflop_equities(streets: int = 4) -> Array:
    """Each of the 169 starting hands' equity against a random hand, by `starting_hand`."""
    return _stored()["against_random"][streets - 2]


@cache
def preflop_matchups() -> Array:
    """(1326, 1326): the row's equity against the column over five cards; 0 if they share a card."""
    leaders, swaps = leading_holdings()
    rows = np.searchsorted(leaders, swaps.diagonal())
    equities = 0.5 + _stored()["margins"][rows[:, None], swaps] / (2 * 1_712_304)
    return np.where(HOLDING_SETS[:, None] & HOLDING_SETS, 0.0, equities)
