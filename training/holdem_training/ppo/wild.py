"""Lets one seat bet wildly for a whole hand, so that it learns large pots with any cards.

A bluff pays only if it is followed up well. Single random actions seldom lead that far, so the
follow-up would go unlearned, and the opponent would never be punished for folding too much.
"""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.game.tables import Tables
from holdem_env.kernels import NOBODY
from holdem_training.ppo.exploration import Draws
from holdem_training.ppo.seating import random_seats

_WILDNESS = 0.2, 0.8  # the least and the most of a wild seat's actions that ignore its cards
# Pot fractions, and how much likelier than a call a wild raise of each is. An all-in leaves nothing
# to follow up.
_SIZES, _WEIGHTS = (0, 0.33, 0.66, 1, 1.5, 3, 10), (0.5, 1, 2, 2, 1.5, 0.4, 0.02)


class WildSeats:
    """Which seat, if any, is wild in each table's hand, and how wild."""

    def __init__(self, share: float, tables: Tables, rng: np.random.Generator) -> None:
        self._share, self._tables, self._rng = share, tables, rng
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
        self._seats[rows] = np.where(rng.random(len(rows)) < self._share, seats, NOBODY)
        self._wildness[rows] = rng.uniform(*_WILDNESS, len(rows))

    def split(self, rows: Array | slice, policy: Array, masks: Array) -> tuple[Array, Array]:
        """The actors' chances in two parts, which add up to 1: the policy's, and the wild one."""
        wildness = (self._wildness * (self._seats == self._tables.actors))[rows, None]
        weights = self._weights * masks
        return (1 - wildness) * policy, wildness * weights / weights.sum(axis=1, keepdims=True)


def less_wild(drawn: Draws, own: Array, wild: Array) -> Draws:
    """Draws from `own + wild`, of which only the policy's own part counts as meant."""
    taken = np.arange(len(own)), drawn.actions
    return drawn._replace(meant=drawn.meant * own[taken] / (own[taken] + wild[taken] + 1e-20))
