"""Deals a shard's hands, singly or in sessions, and says what each one pays.

The trainer credits a decision with its own hand's result. In a session for prizes that is the
hand's change in ICM value, and these changes add up to the prize, less a constant.
"""

import numpy as np

from holdem_env import TableConfig
from holdem_env.arrays import Array
from holdem_env.game.session_tables import SessionTables, tables_for
from holdem_env.limits import UNLIMITED
from holdem_training.sections.episode import EpisodeConfig
from holdem_training.self_play.prize_priors import price_in_prizes
from holdem_training.self_play.trajectory import Values
from holdem_training.self_play.variety import random_turns

_ALL_IN_BOARDS = 32
_UNDER_WAY = 0.75  # the share of a shard's sessions that it joins after their start
_LAST_LEVEL_HANDS = 10


def _divided_anew(stacks: Array, rng: np.random.Generator) -> Array:
    """Each table's chips, shared at random among two or more of its players."""
    staying = rng.integers(2, (stacks > 0).sum(axis=1, keepdims=True) + 1)
    turns = random_turns(stacks, rng)
    weights = rng.gamma(2.0, size=stacks.shape) * (turns < staying)
    shares = weights / weights.sum(axis=1, keepdims=True)
    return np.ceil(shares * stacks.sum(axis=1, keepdims=True)).astype(np.int64)


def _join_under_way(tables: SessionTables, rng: np.random.Generator) -> None:
    """A shard lasts a few hands, so from the start alone it would never see the later levels."""
    rules, limited = tables.rules, (tables.stacks != UNLIMITED).all(axis=1)
    rows = np.flatnonzero((rng.random(len(limited)) < _UNDER_WAY) & limited)
    span = max(rules.level_ends, default=0) + _LAST_LEVEL_HANDS
    if (span := min(span, rules.hands or span)) > 1:
        tables.hand_numbers[rows] = rng.integers(1, span, len(rows))
        tables.carry_on(rows, _divided_anew(tables.stacks[rows], rng))


class Dealer:
    """A shard's `tables`, dealt with these `stacks` by table and seat, and ready to play."""

    def __init__(
        self, table: TableConfig, episode: EpisodeConfig, stacks: Array, rng: np.random.Generator
    ) -> None:
        self.tables = tables = tables_for(episode.rules(table, _ALL_IN_BOARDS), len(stacks))
        tables.stacks = stacks
        tables.deal(tables.all_rows, int(rng.integers(2**63)), tables.all_rows)
        if isinstance(tables, SessionTables):
            _join_under_way(tables, rng)
        self._rates = np.ones(len(tables.stacks))  # the big blinds that a unit of prize counts as

    def reprice(self, values: Values, shares: Array) -> None:
        """Where prizes are the reward, puts values that were made in chips into their terms."""
        if isinstance(self.tables, SessionTables) and self.tables.rules.prizes:
            self._rates = price_in_prizes(self.tables, shares, values)

    def end_hands(self, rows: Array, learning: Array) -> Array:
        """Deals again at these rows, and returns the rewards by table and seat.

        A session also ends when none of the seats that are `learning` has a chip left.
        """
        tables, rewards = self.tables, self.tables.rewards.copy()
        if not isinstance(tables, SessionTables):
            tables.deal_again(rows)
            return rewards
        closed = tables.close(rows)
        rewards[rows] = closed.rewards * self._rates[rows, None]
        alive = (learning[rows] & (closed.stacks > 0)).any(axis=1)
        tables.go_on(rows, closed.stacks, closed.over | ~alive)
        return rewards
