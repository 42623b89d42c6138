"""Lets one seat bet wildly for a whole hand, so that it learns large pots with any cards.

A bluff pays only if it is followed up well. Single random actions seldom lead that far, so the
follow-up would go unlearned, and the opponent would never be punished for folding too much.

At a wild table every seat does so, and the others learn from answering it. Sound players seldom
raise each other again and again, so self-play alone learns to fold nearly everything to that.
"""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.game.tables import Tables
from holdem_env.kernels import NOBODY
from holdem_training.self_play.variety import random_seats

_WILDNESS = 0.2, 0.8  # the least and the most of a wild seat's actions that ignore its cards
# Pot fractions, and how much likelier than a call a wild raise of each is. An all-in leaves nothing
# to follow up.
_SIZES, _WEIGHTS = (0, 0.33, 0.66, 1, 1.5, 3, 10), (0.5, 1, 2, 2, 1.5, 0.4, 0.02)
_TABLE_WILDNESS, _TABLE_RAISES = (0.5, 1.0), 4  # the same at a wild table, and a factor on raises


class WildSeats:
    """Which seats, if any, are wild in each table's hand, and how wild."""

    def __init__(
        self, hand_share: float, table_share: float, tables: Tables, rng: np.random.Generator
    ) -> None:
        self._hand_share, self._table_share = hand_share, table_share
        self._tables, self._rng = tables, rng
        self._everybody = np.zeros(len(tables.stacks), bool)
        self._seats = np.full(len(tables.stacks), NOBODY)
        self._wildness = np.zeros(len(tables.stacks), np.float32)
        sizes, betting = tables.setup.sizes, tables.setup.table.betting
        if betting != "no_limit":
            sizes = np.minimum(sizes, 1) if betting == "pot_limit" else np.ones_like(sizes)
        self._weights = np.array([0, 1, *np.interp(sizes, _SIZES, _WEIGHTS)], np.float32)
        self.draw(tables.all_rows)

    def draw(self, rows: Array) -> None:
        """Chooses anew for the tables that have begun a hand."""
        rng = self._rng
        seats = random_seats(self._tables.stacks[rows], rng)
        self._seats[rows] = np.where(rng.random(len(rows)) < self._hand_share, seats, NOBODY)
        self._wildness[rows] = rng.uniform(*_WILDNESS, len(rows))
        if share := self._table_share:
            everybody = self._everybody[rows] = rng.random(len(rows)) < share
            self._wildness[rows[everybody]] = rng.uniform(*_TABLE_WILDNESS, everybody.sum())

    def split(self, rows: Array | slice, policy: Array, masks: Array) -> tuple[Array, Array]:
        """The part of the actors' chances that counts as on the policy, and the whole."""
        to_act = self._everybody | (self._seats == self._tables.actors)
        wildness, everybody = (self._wildness * to_act)[rows, None], self._everybody[rows]
        weights = self._weights * masks
        weights[everybody, 2:] *= _TABLE_RAISES
        own, wild = (1 - wildness) * policy, wildness * weights / weights.sum(axis=1, keepdims=True)
        whole = own + wild
        own[everybody] = whole[everybody]
        return own, whole
