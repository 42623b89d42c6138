"""Runouts: the ways in which a flop or a turn is completed, and the holdings' order on each."""

from collections.abc import Sequence

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_INDEX, HOLDING_SETS, HOLDINGS
from holdem_env.cards.sets import card_sets
from holdem_env.kernels import strength, threaded

# Two cards are sampled: round a ring of the deck, each card meets those so many places on.
_STEPS = (5, 12, 18)
_MOST_SHARING = 48  # holdings with one card, on a flop


@threaded
def _rank(boards: Array, holdings: Array, out: Array) -> None:
    for runout, board in enumerate(boards):
        for place, hole in enumerate(holdings):
            out[runout, place] = (1 + strength(board | hole)) * (board & hole == 0)


@threaded
def _compare(levels: Array, sharing: Array, out: Array) -> None:
    for card, places in enumerate(sharing):
        for first in range(len(places)):
            own = levels[places[first]]
            for second in range(first):
                other, margin = levels[places[second]], np.int16(0)
                for runout in range(len(own)):
                    a, b = own[runout], other[runout]
                    margin += np.int16((a > b) & (b > 0)) - np.int16((b > a) & (a > 0))
                out[card, first, second], out[card, second, first] = margin, -margin


class Runouts:
    """Every last card, or else a sample of the last two that has each card equally often.

    `holdings` are places in HOLDINGS: all that the board leaves, in any order. With `rng` the
    sample is a fair one, and otherwise always the same.

    Attributes:
        cards: A row for each runout.
        levels: By holding and runout, its strength there as a rank from 1 up. 0 if they clash.
        each_pair: On how many runouts two holdings can meet, on average.
        sharing: For each card in the deck, the holdings that have it.
        margins: For each two of those, the runouts on which the first is better, less the
            reverse. They can never meet, but sums over whole ranges count them.
    """

    def __init__(
        self,
        board: Sequence[int],
        size: int,
        holdings: Array,
        rng: np.random.Generator | None = None,
    ) -> None:
        deck = np.delete(np.arange(52), board)
        if size - len(board) == 1:
            self.cards, self.each_pair = deck[:, None], len(deck) - 4.0
        else:
            ring = rng.permutation(deck) if rng else deck
            pairs = [np.stack([ring, np.roll(ring, step)], axis=1) for step in _STEPS]
            self.cards, left = np.concatenate(pairs), len(deck)
            self.each_pair = len(self.cards) * (left - 4) * (left - 5) / (left * (left - 1))
        strengths = np.zeros((len(self.cards), len(holdings)), np.int64)
        _rank(card_sets(self.cards) | card_sets(np.array(board)), HOLDING_SETS[holdings], strengths)
        ranks = [np.unique(each, return_inverse=True)[1] for each in strengths]
        self.levels = np.array(np.transpose(ranks), np.int16, order="C")

        places = np.zeros(len(HOLDINGS), np.int64)
        places[holdings] = np.arange(len(holdings))
        others = np.tile(deck, (len(deck), 1))[~np.eye(len(deck), dtype=bool)]
        self.sharing = places[HOLDING_INDEX[deck[:, None], others.reshape(len(deck), -1)]]
        self.margins = np.zeros((*self.sharing.shape, _MOST_SHARING), np.float32)
        _compare(self.levels, self.sharing, self.margins)

    def _by_level(self, weights: Array) -> Array:
        runouts, levels = len(self.cards), int(self.levels.max()) + 1
        slots = self.levels + levels * np.arange(runouts)
        mass = np.bincount(slots.ravel(), weights.repeat(runouts), runouts * levels)
        return mass.reshape(runouts, levels) * (np.arange(levels) > 0)

    def margins_against(self, reach: Array) -> Array:
        """For each holding, the weight of this reach that it beats, less that which beats it."""
        mass = self._by_level(reach)
        margins = 2 * mass.cumsum(axis=1) - mass - mass.sum(axis=1, keepdims=True)
        margins[:, 0] = 0
        sums = margins[np.arange(len(mass)), self.levels].sum(axis=1)
        sharing = self.margins[..., : self.sharing.shape[1]]
        clashing = np.einsum("cij,cj->ci", sharing, reach[self.sharing])
        return (sums - np.bincount(self.sharing.ravel(), clashing.ravel())) / self.each_pair

    def buckets(self, weights: Array, count: int) -> Array:
        """By runout and level, one of `count` buckets of neighbouring levels.

        They part the `weights`, ever more finely toward the best hands, which play large pots.
        """
        mass = self._by_level(weights)
        mass /= mass.sum(axis=1, keepdims=True)
        better = np.maximum(1 - mass.cumsum(axis=1) + mass / 2, 0)
        return np.minimum(count * (1 - np.sqrt(better)), count - 1).astype(np.int64)
