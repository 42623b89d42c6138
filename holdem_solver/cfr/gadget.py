"""The re-solving gadget (Burch et al., 2014), for a bet that an earlier tree did not have.

Nothing tells which holdings make such a bet. So before the subgame, each of the bettor's holdings
chooses between it and the value that it had in the earlier tree. The answer that is learned then
leaves none of them a reason to prefer the new bet, as far as that can be (Brown and Sandholm,
arXiv 1705.02955).
"""

import numpy as np

from holdem_env.arrays import Array
from holdem_solver.cfr.passes import Walk
from holdem_solver.cfr.solver import Solver


class Gadget:
    """Iterates a solver in which the `bettor` may stay out. Arrays go by HOLDINGS.

    Args:
        values: What each holding gets by staying out, counted as `Solver.walk` counts.
        least: The chance with which every holding bets all the same. Without it, any answer that
            deters the bet would do, and a bad bet might go unpunished.
    """

    def __init__(self, solver: Solver, bettor: int, values: Array, least: float) -> None:
        self._solver, self._bettor, self._values, self._least = solver, bettor, values, least
        self._range = solver.weights[bettor].copy()
        self._regrets = np.zeros((2, len(values)), np.float32)  # for betting, and for not
        self._sum, self._count = np.zeros(len(values)), 0.0

    def iterate(self) -> None:
        """One iteration of the solver, and of the choice before it."""
        positive = np.maximum(self._regrets, 1e-20)
        bets = positive[0] / (positive[0] + positive[1])
        self._solver.weights[self._bettor] = self._range * np.maximum(bets, self._least)
        walk: Walk = self._solver.next_walk(self._bettor)
        gain = self._solver.iterate()[self._bettor] - self._values
        self._regrets *= np.where(self._regrets > 0, walk.keep_positive, walk.keep_negative)
        self._regrets += (1 - bets) * gain, -bets * gain
        self._sum += walk.weight * np.maximum(bets, self._least)
        self._count += walk.weight

    def settle(self) -> None:
        """Leaves the solver with the range that bets in the average strategy."""
        self._solver.weights[self._bettor] = self._range * self.bets

    @property
    def bets(self) -> Array:
        """Each holding's chance of the bet, in the average strategy."""
        return self._sum / self._count
