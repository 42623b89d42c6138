"""SessionTables: many tables, each at its own point of a session of hands."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine import rows as kernels
from holdem_env.game.hand import Hand
from holdem_env.game.prizes import Closed
from holdem_env.game.session_rules import SessionRules
from holdem_env.game.tables import Tables
from holdem_env.layout import state_size
from holdem_env.settings import whole_number
from holdem_env.table.setup import Setup


class SessionTables(Tables):
    """`deal` and `deal_again` begin sessions. A finished hand waits for `close` and `carry_on`.

    Attributes:
        hand_numbers: Of each table's hand within its session, from 1.
    """

    def __init__(self, rules: SessionRules, count: int) -> None:
        super().__init__(rules.setups[0], count)
        self._rules = rules
        self.hand_numbers = np.ones(len(self.records), np.int64)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._rules, self.hand_numbers = state["_rules"], state["hand_numbers"].copy()

    @property
    def rules(self) -> SessionRules:
        return self._rules

    def by_level(self, rows: Array) -> Iterator[tuple[Setup, Array]]:
        levels = self.rules.level_of(self.hand_numbers[rows])
        for level in np.unique(levels).tolist():
            yield self.rules.setups[level], np.flatnonzero(levels == level)

    def _at(self, setup: Setup) -> Tables:
        """The same records, under one level's rules."""
        tables = Tables.__new__(Tables)
        tables.setup, tables.records = setup, self.records
        return tables

    def observe(self, rows: Array, seats: Array, out: Array | None = None) -> Array:
        if out is None:
            out = np.empty((len(rows), self.setup.observation_size), np.float32)
        for setup, lines in self.by_level(rows):
            out[lines] = self._at(setup).observe(rows[lines], seats[lines])
        return out

    def states(self, rows: Array, out: Array | None = None) -> Array:
        if out is None:
            out = np.empty((len(rows), state_size(self.setup.table.num_players)), np.float32)
        for setup, lines in self.by_level(rows):
            out[lines] = self._at(setup).states(rows[lines])
        return out

    def play(self, rows: Array, moves: Array) -> None:
        """Plays a move at each row. An illegal one stops all those of its level, and later ones."""
        for setup, lines in self.by_level(rows):
            self._at(setup).play(rows[lines], moves[lines])

    def hand(self, row: int) -> Hand:
        row = whole_number(row, 0, len(self.records) - 1, "row")
        return self._at(self.rules.setups[self.rules.level_of(self.hand_numbers[row])]).hand(row)

    def begin(self, rows: Array) -> None:
        self.hand_numbers[rows] = 1
        super().begin(rows)

    def close(self, rows: Array) -> Closed:
        """What the finished hands at these rows mean for their sessions. It changes nothing."""
        return self.rules.close(self.records, rows, self.hand_numbers[rows])

    def carry_on(self, rows: Array, stacks: Array) -> None:
        """Deals each row the next hand of its session, from a line of `stacks`."""
        self.hand_numbers[rows] += 1
        by_table = np.empty_like(self.stacks)
        by_table[rows] = stacks
        for setup, lines in self.by_level(rows):
            kernels.deal_again(setup.rules, self.records, rows[lines], by_table)

    def go_on(self, rows: Array, stacks: Array, over: Array) -> None:
        """Carries each row's session on, or begins another where it is `over`."""
        self.carry_on(rows[~over], stacks[~over])
        self.deal_again(rows[over])


def tables_for(rules: SessionRules, count: int) -> Tables:
    """Plain tables where an episode is one hand, so that it pays nothing for sessions."""
    return Tables(rules.setups[0], count) if rules.one_hand else SessionTables(rules, count)
