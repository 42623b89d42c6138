"""Ratings from a sample of the groups: what each entrant would win if all the groups met.

An entrant's result at a table is taken to be its strength less the mean of its opponents', and the
strengths are fitted by least squares. Poker is not that simple, as some styles beat others. So the
intervals do not rest on it: they come from how far the fit moves when each group is left out in
turn (the jackknife), which covers the luck of the cards and of who met whom alike.
"""

import math
from collections.abc import Mapping

import numpy as np

from holdem_arena.tournament.sample import Group
from holdem_arena.variance.estimates import student_t
from holdem_env import HoldemError
from holdem_env.arrays import Array


def _expected(seats: int) -> Array:
    """From the seats' strengths and a last term for the rake, to the seats' results."""
    return np.c_[(seats * np.eye(seats) - 1) / (seats - 1), np.ones(seats)]


class Ratings:
    """Those of `players` entrants, from the mean result of each member of each group."""

    def __init__(self, results: Mapping[Group, Array], players: int) -> None:
        places = np.array([(*group, players) for group in results])
        design, won = _expected(places.shape[1] - 1), np.array(list(results.values()))
        blocks = places[:, :, None], places[:, None, :]
        normal, sums = np.zeros((players + 1, players + 1)), np.zeros(players + 1)
        np.add.at(normal, blocks, design.T @ design)
        np.add.at(sums, places, won @ design)
        if np.linalg.matrix_rank(normal) < players:
            raise HoldemError("some entrants are linked to the rest by no group; raise `budget`")
        inverse = np.linalg.pinv(normal, 1e-10, hermitian=True)
        errors = won - (inverse @ sums)[places] @ design.T
        unexplained = np.eye(len(design)) - design @ inverse[blocks] @ design.T
        pulls = np.zeros((len(places), players + 1))
        if_left_out = (np.linalg.pinv(unexplained, 1e-10) @ errors[:, :, None])[:, :, 0]
        np.put_along_axis(pulls, places, if_left_out @ design, axis=1)
        to_ratings = _expected(players) @ inverse
        self._ratings, self._moves = to_ratings @ sums, pulls @ to_ratings.T
        self._groups = np.bincount(places.ravel())

    def estimate(self, weights: Mapping[int, float]) -> tuple[float, float]:
        """A weighted sum of entrants' ratings, and half its 95% interval."""
        who, by = list(weights), np.array(list(weights.values()))
        error = math.hypot(*self._moves[:, who] @ by)
        return float(self._ratings[who] @ by), student_t(self._groups[who].min()) * error
