"""How far each entrant is ahead of each other one in the standings, and whether that is sure."""

import math
from collections.abc import Mapping

import numpy as np

from holdem_arena.tournament.results import Cell
from holdem_arena.variance.estimates import Moments, student_t


def leads(
    scores: Mapping[tuple[int, ...], Moments], players: int, surprise: float = 0.0
) -> list[list[Cell | None]]:
    """The differences between entrants' mean scores, from the scores of each group that met.

    What one wins another loses, so the entrants' own intervals do not give that of a difference.
    Each difference is taken to have strayed once more, by `surprise`, so that a few games that
    happen to agree prove nothing.
    """
    sums, products = np.zeros(players), np.zeros((players, players))
    for group, moments in scores.items():
        sums[list(group)] += moments.mean
        products[np.ix_(group, group)] += moments.products
    # Every entrant is in as many groups, and every group plays as long.
    groups, count = sum(0 in group for group in scores), next(iter(scores.values())).count

    def lead(a: int, b: int) -> Cell:
        squares = max(0.0, products[a, a] + products[b, b] - 2 * products[a, b]) + surprise**2
        half = student_t(count) * math.sqrt(squares / (count - 1) / count) / groups
        value = float(sums[a] - sums[b]) / groups
        return Cell(value, half, abs(value) > half + 1e-9)

    return [[lead(a, b) if a != b else None for b in range(players)] for a in range(players)]
