"""Deals boards that are too rare to learn from otherwise, such as a straight or four of a kind.

Every player sees the board, so dealing one more often misleads nobody once it is out. Before that
the cards to come are not random, and decisions are not learned from.
"""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.game.tables import Tables
from holdem_env.kernels import BOARD, UNKNOWN, board_size, deal_around_fixed, threaded

_ACE, _FIVE = 12, 3
_ACE_HIGH = 0.4  # the share that is topped by an ace, as those that nobody can improve are
_STREETS = np.array([1, 2, 3, 3, 3])  # by which a board is out: the river's differ the most


def rare_boards(count: int, rng: np.random.Generator) -> Array:
    """Straights, flushes, full houses, fours of a kind and straight flushes, a row each."""

    def shuffled(size: int) -> Array:
        return rng.random((count, size)).argsort(axis=1)

    ace_high = rng.random((count, 1)) < _ACE_HIGH
    run = (np.where(ace_high, _ACE, rng.integers(_FIVE, _ACE, (count, 1))) - np.arange(5)) % 13
    ranks, suits = shuffled(13)[:, :5], shuffled(4)
    main, suit = ranks[:, :1], suits[:, :1]
    kicker = np.where(ace_high & (main != _ACE), _ACE, ranks[:, 1:2])
    kinds = np.array(
        [
            4 * run + rng.integers(4, size=run.shape),
            4 * ranks + suit,
            np.hstack([4 * main + suits[:, :3], 4 * kicker + shuffled(4)[:, :2]]),
            np.hstack([4 * main + suits, 4 * kicker + suit]),
            4 * run + suit,
        ]
    )
    return rng.permuted(kinds[rng.integers(len(kinds), size=count), np.arange(count)], axis=1)


@threaded
def _deal_with(rules: Array, tables: Array, rows: Array, boards: Array, streets: Array) -> None:
    for line, row in enumerate(rows):
        t = tables[row]
        for place in range(len(t.cards)):
            t.cards[place] = UNKNOWN
        for place in range(board_size(streets[row])):
            t.cards[BOARD + place] = boards[line, place]
        deal_around_fixed(rules[0], t)


class RareBoards:
    """Gives a `share` of the hands such a board, up to the flop, the turn or the river."""

    def __init__(self, share: float, tables: Tables, rng: np.random.Generator) -> None:
        self._share, self._tables, self._rng = share, tables, rng
        self._streets = np.zeros(len(tables.stacks), np.int64)  # 0 where the deal is the usual one
        self._boards = np.zeros((0, 5), np.int64)  # made ahead, as a few cost as much as many
        self.draw(tables.all_rows)

    def draw(self, rows: Array) -> None:
        """Chooses among the tables that have begun a hand, and deals those again."""
        tables, rng = self._tables, self._rng
        self._streets[rows] = 0
        if len(rows := rows[rng.random(len(rows)) < self._share]):
            last = tables.setup.table.streets - 1
            self._streets[rows] = np.minimum(rng.choice(_STREETS, len(rows)), last)
            if len(self._boards) < len(rows):
                self._boards = rare_boards(len(tables.stacks), rng)
            boards, self._boards = self._boards[: len(rows)], self._boards[len(rows) :]
            _deal_with(tables.setup.rules, tables.records, rows, boards, self._streets)

    @property
    def fair(self) -> Array:
        """Whether all the cards still to come at each table are random."""
        return self._tables.records["street"] >= self._streets
