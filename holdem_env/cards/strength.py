"""Hand ranking, for use outside a game."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.notation import Cards, parse_cards, require_distinct
from holdem_env.engine import odds
from holdem_env.engine.ranking import CATEGORY_SHIFT
from holdem_env.errors import HoldemError

_RANKS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
_CATEGORIES = {
    "high card": "{0} high",
    "pair": "pair of {0}s",
    "two pair": "two pair, {0}s and {1}s",
    "three of a kind": "three {0}s",
    "straight": "{0}-high straight",
    "flush": "{0}-high flush",
    "full house": "full house, {0}s full of {1}s",
    "four of a kind": "four {0}s",
    "straight flush": "{0}-high straight flush",
}


@dataclass(frozen=True, order=True, slots=True)
class HandRank:
    """The rank of a hand: a better hand compares greater, as does its `strength`."""

    strength: int

    @property
    def category(self) -> str:
        """The kind of hand, from "high card" to "straight flush"."""
        return list(_CATEGORIES)[self.strength >> CATEGORY_SHIFT]

    @property
    def name(self) -> str:
        """The hand in words, such as "two pair, kings and nines"."""
        ranks = [_RANKS[bit % 13] for bit in range(25, -1, -1) if self.strength >> bit & 1]
        return _CATEGORIES[self.category].format(*ranks).replace("sixs", "sixes")

    def __str__(self) -> str:
        return self.name


def rank_hands(hands: Any) -> Array:
    """The strength of each row of five to seven card numbers; `strength >> 26` is the category."""
    hands = np.asarray(hands)
    if hands.ndim != 2 or not 5 <= hands.shape[1] <= 7 or hands.dtype.kind not in "iu":
        raise HoldemError("give an integer array with a row of five to seven cards for each hand")
    hands = np.ascontiguousarray(hands, np.uint8 if hands.itemsize == 1 else np.int64)
    out = np.empty(len(hands), np.int32)
    if odds.rank_rows(hands, out):
        repeats = (np.diff(np.sort(hands)) == 0).any(axis=1)
        row = np.argmax(repeats | ((hands < 0) | (hands > 51)).any(axis=1))
        raise HoldemError(f"row {row} must hold distinct cards from 0 to 51: {hands[row].tolist()}")
    return out


def rank_hand(cards: Cards) -> HandRank:
    """The best five of five to seven cards, as in `rank_hand("AsKsQsJsTs2c3d")`."""
    numbers = parse_cards(cards)
    require_distinct(numbers)
    if not 5 <= len(numbers) <= 7:
        raise HoldemError(f"a hand has five to seven cards, not {len(numbers)}")
    return HandRank(int(rank_hands([numbers])[0]))
