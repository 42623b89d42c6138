"""The 1,326 possible pairs of hole cards, and their exact all-in equities before the flop.

`python -m holdem_agents.make_preflop` computes data/preflop.npz.
"""

from functools import cache
from itertools import combinations, permutations
from pathlib import Path

import numpy as np

from holdem_env.engine.state import Array

PREFLOP_FILE = Path(__file__).parent / "data" / "preflop.npz"

HOLDINGS = np.array(list(combinations(range(52), 2)))
SUIT_SWAPS = np.array(
    [[card & ~3 | suits[card & 3] for card in range(52)] for suits in permutations(range(4))]
)


def card_sets(cards: Array) -> Array:
    """The engine's card set for each row of card numbers."""
    cards = np.asarray(cards, np.int64)
    return (1 << 16 * (cards & 3) + (cards >> 2)).sum(axis=-1)


HOLDING_SETS = card_sets(HOLDINGS)


def holding_index(cards: Array) -> Array:
    """The place in HOLDINGS of each pair of cards."""
    low, high = np.min(cards, axis=-1), np.max(cards, axis=-1)
    return low * (101 - low) // 2 + high - 1


def swapped_holdings() -> Array:
    """(24, 1326): where each swap of suits takes each holding."""
    return holding_index(SUIT_SWAPS[:, HOLDINGS])


def with_holdings(observation: Array, holdings: Array = HOLDINGS) -> Array:
    """The observation as it would be with each of these hole cards."""
    out = np.empty((len(holdings), len(observation)), np.float32)
    out[:] = observation
    out[:, :52] = 0
    out[np.arange(len(holdings))[:, None], holdings] = 1
    return out


def distinct_boards(size: int) -> tuple[Array, Array]:
    """One board of each kind under swaps of suits, and how many boards it stands for."""
    boards = np.fromiter(combinations(range(52), size), (np.int8, size))
    suits = np.sort(card_sets(boards).view(np.uint16).reshape(-1, 4), axis=1)
    _, first, counts = np.unique(suits.view(np.int64), return_index=True, return_counts=True)
    return boards[first].astype(np.int64), counts


@cache
def _stored() -> dict[str, Array]:
    with np.load(PREFLOP_FILE) as arrays:
        return dict(arrays)


def preflop_equities(streets: int = 4) -> Array:
    """Each of the 169 starting hands' equity against a random hand, by `starting_hand`."""
    return _stored()["against_random"][streets - 2]


def leading_holdings() -> tuple[Array, Array]:
    """A holding for each starting hand, and each holding's swap of suits that leads to one."""
    swapped = swapped_holdings()
    return np.unique(swapped.min(axis=0)), swapped[swapped.argmin(axis=0)]


@cache
def preflop_matchups() -> Array:
    """(1326, 1326): the row's equity against the column over five cards; 0 if they share a card."""
    leaders, swaps = leading_holdings()
    rows = np.searchsorted(leaders, swaps.diagonal())
    equities = 0.5 + _stored()["margins"][rows[:, None], swaps] / (2 * 1_712_304)
    return np.where(HOLDING_SETS[:, None] & HOLDING_SETS, 0.0, equities)
