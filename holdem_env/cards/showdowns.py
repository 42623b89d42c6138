"""What each holding wins at a showdown against a whole range, in one pass over both.

Both are put in order of strength. Running sums of the opponent's weights, in all and for each
card, then give the weight of the worse holdings that share no card with ours (Johanson et al.,
"Accelerating Best Response Calculation in Large Extensive Games", 2011).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba.extending import register_jitable

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_SETS, HOLDINGS
from holdem_env.cards.sets import card_sets
from holdem_env.engine.jit import threaded
from holdem_env.engine.ranking import strength

# A holding in a line-up: a player's holdings from the weakest up, then one entry to mark the end.
RANKED = np.dtype(
    [
        ("strength", "i4"),
        ("low", "u1"),
        ("high", "u1"),
        ("twin", "u2"),  # the same two cards in the opponent's line-up, or else its end
    ],
    align=True,
)
_END = 2**31 - 1


@threaded
def _rank(board: int, holdings: Array, out: Array) -> None:
    for index, hole in enumerate(holdings):
        out[index] = strength(board | hole)


def by_strength(board: Sequence[int]) -> tuple[Array, Array]:
    """The holdings that the board leaves, from the weakest up, and every holding's strength."""
    cards, strengths = int(card_sets(np.array(board))), np.empty(len(HOLDINGS), np.int32)
    _rank(cards, HOLDING_SETS, strengths)
    order = np.argsort(strengths, kind="stable")
    return order[HOLDING_SETS[order] & cards == 0], strengths


def line_up(own: Array, other: Array, strengths: Array) -> Array:
    """The RANKED entries for a player's holdings, given the opponent's, both from the weakest."""
    places = np.full(len(HOLDINGS), len(other))
    places[other] = np.arange(len(other))
    ranked = np.zeros(len(own) + 1, RANKED)
    ranked["strength"][:-1], ranked["twin"][:-1] = strengths[own], places[own]
    ranked["low"][:-1], ranked["high"][:-1] = HOLDINGS.take(own, axis=0).T
    ranked["strength"][-1] = _END
    return ranked


@register_jitable(_nrt=False, forceinline=True)
def _count_below(
    limit: int, other: Array, reach: Any, by_card: Any, counted: int, total: Any
) -> tuple[int, Any]:
    """Adds the opponent's next holdings to the sums, as long as they are weaker than `limit`."""
    while other[counted].strength < limit:
        weight = reach[counted]
        total += weight
        by_card[other[counted].low] += weight
        by_card[other[counted].high] += weight
        counted += 1
    return counted, total


# Compiled into each caller, whose numbers may be floats or vectors of them.
@register_jitable(_nrt=False)
def sweep(own: Array, other: Array, reach: Any, payoffs: Any, by_card: Any, out: Any) -> None:
    """Writes the sum of payoff times `reach` over the opponent's holdings, for each of ours.

    `own` and `other` are line-ups, and `reach` has a 0 at the end of the other's. `payoffs` are
    for a win, a tie and a loss. `by_card` is room for 52 numbers.
    """
    win, tie, lose = payoffs[0], payoffs[1], payoffs[2]
    total = win - win
    counted = start = np.int64(0)
    for card in range(52):
        by_card[card] = total
    while own[start].strength != _END:
        level = np.int64(own[start].strength)
        counted, total = _count_below(level, other, reach, by_card, counted, total)
        stop = start
        while own[stop].strength == level:
            out[stop] = (win - tie) * (total - by_card[own[stop].low] - by_card[own[stop].high])
            stop += 1
        counted, total = _count_below(level + 1, other, reach, by_card, counted, total)
        for at in range(start, stop):
            # The twin shares both cards, so it has been taken out once too often.
            no_better = total - by_card[own[at].low] - by_card[own[at].high] + reach[own[at].twin]
            out[at] += (tie - lose) * no_better
        start = stop
    counted, total = _count_below(np.int64(_END), other, reach, by_card, counted, total)
    for at in range(start):
        everyone = total - by_card[own[at].low] - by_card[own[at].high] + reach[own[at].twin]
        out[at] += lose * everyone


@threaded
def _sweep_floats(ranked: Array, reach: Array, payoffs: Array, by_card: Array, out: Array) -> None:
    sweep(ranked, ranked, reach, payoffs, by_card, out)


class Showdown:
    """All the holdings on one board. Arrays have an entry for each of HOLDINGS."""

    def __init__(self, board: Sequence[int]) -> None:
        self._order, strengths = by_strength(board)
        self._ranked = line_up(self._order, self._order, strengths)
        self.possible = np.zeros(len(HOLDINGS), bool)
        self.possible[self._order] = True

    def values(self, reach: Array, win: float, tie: float, lose: float) -> Array:
        """Each holding's payoffs against an opponent with these weights, summed."""
        sorted_reach, sorted_values = np.zeros((2, len(self._ranked)))
        sorted_reach[:-1] = reach[self._order]
        payoffs = np.array([win, tie, lose], np.float64)
        _sweep_floats(self._ranked, sorted_reach, payoffs, np.empty(52), sorted_values)
        values = np.zeros(len(HOLDINGS))
        values[self._order] = sorted_values[:-1]
        return values

    def facing(self, reach: Array) -> Array:
        """For each holding, the sum of the opponent's weights that it does not block."""
        return self.values(reach, 1, 1, 1)
