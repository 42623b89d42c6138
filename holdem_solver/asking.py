"""Moved to ranges/asking.py."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.game.agents import distributions
from holdem_env.game.protocols import Agent
from holdem_solver.ranges.asking import CARDS, HOLE

__all__ = ["CARDS", "HOLE", "by_holding"]


def by_holding(policy: Agent, observation: Array, mask: Array, possible: Array) -> Array:
    """(1326, actions): the policy for the `possible` holdings, and zeros for the others."""
    out, rows = np.zeros((len(HOLDINGS), len(mask))), np.flatnonzero(possible)
    if len(rows):
        observations = np.tile(observation, (len(rows), 1))
        observations[:, HOLE] = 0
        observations[np.arange(len(rows))[:, None], HOLDINGS[rows]] = 1
        out[rows] = distributions(policy, observations, np.tile(mask, (len(rows), 1)))
    return out
