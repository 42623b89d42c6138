"""Hand ranking and equity, for use outside a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.notation import Cards, parse_cards, require_distinct
from holdem_env.engine import odds
from holdem_env.engine.ranking import CATEGORY_SHIFT, card_bit
from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.limits import MAX_PLAYERS
from holdem_env.settings import whole_number
from holdem_env.table.setup import seed_value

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
_DEFAULT_SAMPLES = 100_000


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


def equity(
    hands: Sequence[Cards | None],
    board: Cards = "",
    *,
    samples: int | None = None,
    seed: int | None = None,
) -> list[float]:
    """Each hand's expected share of the pot once the board is complete. None is a random hand.

    It is exact unless `samples` is given or a hand is random (100,000 samples by default).
    """
    if isinstance(hands, str) or not 2 <= len(hands) <= MAX_PLAYERS:
        raise HoldemError(f"give a list of 2 to {MAX_PLAYERS} hands, as in ['AsKd', 'QhQc']")
    pairs = [[] if hand is None else parse_cards(hand) for hand in hands]
    shared = parse_cards(board)
    if len(shared) > 5 or any(
        len(p) != 2 for p, h in zip(pairs, hands, strict=True) if h is not None
    ):
        raise HoldemError("each hand has two cards, and the board at most five")
    used = [card for cards in (*pairs, shared) for card in cards]
    require_distinct(used)
    holes = np.array([pair or [UNKNOWN, UNKNOWN] for pair in pairs], np.uint8).ravel()
    dealt, shares = sum(map(card_bit, shared)), np.zeros(len(pairs))
    if samples is None and all(pairs):
        deck = np.array([card_bit(card) for card in range(52) if card not in used])
        odds.exact_shares(holes, dealt, deck, 5 - len(shared), shares)
    else:
        samples = whole_number(
            _DEFAULT_SAMPLES if samples is None else samples, 1, 10**9, "samples"
        )
        stream = np.array([(seed_value(seed),)], odds.STREAM)
        odds.sampled_shares(holes, dealt, samples, stream, holes.copy(), shares)
    return (shares / shares.sum()).tolist()
