"""LineBatch: hands that are dealt together and all played to their end."""

import math

import numpy as np

from holdem_arena.variance import correction as kernels
from holdem_arena.variance.hole_cards import add_hole_card_luck
from holdem_arena.variance.style import NUM_COUNTS
from holdem_arena.variance.values import LINE
from holdem_env.arrays import Array
from holdem_env.game.tables import Tables
from holdem_env.kernels import NOBODY
from holdem_env.table.config import TableConfig
from holdem_env.table.setup import seed_value, set_up

ALL_IN_BOARDS = 128
_SIDE_ROWS_PER_HAND = 6


class LineBatch:
    """Room for `size` real hands. Side lines branch off where `threshold` chips are in doubt."""

    def __init__(self, table: TableConfig, size: int, threshold: float = math.inf) -> None:
        self.side_lines = math.isfinite(threshold)
        rows = size + self.side_lines * (_SIDE_ROWS_PER_HAND * size + 4096)
        self.tables = Tables(set_up(table, ALL_IN_BOARDS), rows)
        self.lines = np.zeros(rows, LINE)
        self._pool = np.zeros(1, kernels.POOL)
        # Side lines average the noise of rough estimates away. A lone line needs finer ones.
        self._pool["threshold"], self._pool["samples"] = threshold, 20 if self.side_lines else 128
        self._size, self._free_rows = size, np.empty(rows - size, np.int64)
        self._actors = np.full(rows, NOBODY, np.int8)
        self._state = (self.tables.records, self.lines, self._pool, self._free_rows, self._actors)

    def deal(self, seed: int, deals: Array, rotations: Array) -> None:
        """Deals a real hand for each number. The button moves one seat with the number."""
        tables, players = self.tables, self.tables.setup.table.num_players
        buttons = (deals - 1) % players
        for button in set(buttons.tolist()):
            rows = np.flatnonzero(buttons == button)
            tables.deal(rows, seed_value(seed), deals[rows], button)
        self._free_rows[:] = tables.all_rows[self._size :][::-1]
        self._pool["free"] = len(self._free_rows)
        self.totals = np.zeros((len(deals), players))
        self.counts = np.zeros((len(deals), players, NUM_COUNTS), np.int64)
        self.side_decisions = 0
        kernels.begin(tables.setup.rules, self._state, rotations)

    def hole_card_luck(self) -> Array:
        """By hand and seat, a guess in chips at the luck of the hands that were just dealt."""
        luck = np.zeros_like(self.totals)
        add_hole_card_luck(self.tables.setup.rules, self.tables.records, self.lines, luck)
        return luck

    @property
    def done(self) -> bool:
        """Whether no line waits for a decision."""
        return bool(self._actors.max() == NOBODY)

    def waiting(self) -> tuple[Array, Array, Array]:
        """The rows that wait for a decision, with the real hand and the seat to act of each."""
        rows = np.flatnonzero(self._actors != NOBODY)
        return rows, self.lines["hand"][rows], self._actors[rows]

    def advance(self, rows: Array, chances: Array, moves: Array) -> None:
        """Plays at each row one of its moves, which must be legal where the chance is above 0."""
        self.side_decisions += int(np.count_nonzero(rows >= self._size))
        rules = self.tables.setup.rules
        kernels.advance(rules, self._state, rows, chances, moves, self.totals, self.counts)

    @property
    def payoffs(self) -> Array:
        """The chips that each seat really won in each hand."""
        seats = self.tables.records["seats"][: len(self.totals), : self.totals.shape[1]]
        return seats["won"] - seats["committed"] - seats["ante"]
