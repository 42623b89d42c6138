"""Means and 95% intervals over independent samples, such as whole deals."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from holdem_env.arrays import Array

_Z = 1.959964
_FOLDS = 20


def student_t(samples: int) -> float:
    """The standard errors in half a 95% interval."""
    from scipy.special import stdtrit  # not at the top, as it is slow to import

    return float(stdtrit(samples - 1, 0.975))


@dataclass(frozen=True)
class Moments:
    """The mean of some rows, and the sums of products of their deviations from it."""

    count: int
    mean: Array
    products: Array

    @classmethod
    def of(cls, rows: Array) -> Self:
        # Measured from the first row, equal rows deviate by exactly nothing.
        mean = rows[0] + (rows - rows[0]).mean(axis=0)
        deviations = rows - mean
        return cls(len(rows), mean, np.einsum("ri,rj->ij", deviations, deviations))

    def __add__(self, other: "Moments") -> "Moments":
        count, gap = self.count + other.count, other.mean - self.mean
        between = np.outer(gap, gap) * self.count * other.count / count
        mean = self.mean + gap * other.count / count
        return Moments(count, mean, self.products + other.products + between)

    def estimate(self, weights: Array) -> tuple[float, float]:
        """The mean of a weighted sum of the columns, and half its 95% interval."""
        variance = max(0.0, float(weights @ self.products @ weights)) / (self.count - 1)
        half = student_t(self.count) * math.sqrt(variance / self.count)
        return float(weights @ self.mean) + 0.0, half  # adding 0.0 turns -0.0 into 0.0

    def scores(self) -> Array:
        """For each column, its mean in the standard errors that it would have about a mean of 0.

        Unlike Student's t, this is never large for a few rows that happen to agree.
        """
        squares = np.diag(self.products) + self.count * self.mean**2
        return self.count * self.mean / np.sqrt(np.where(squares > 0, squares, 1))


def mean_and_half(values: Array) -> tuple[float, float]:
    return Moments.of(values[:, None]).estimate(np.ones(1))


def wilson(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, which holds up near 0 and 1."""
    pull = _Z**2 / count
    half = math.sqrt(pull * max(0.0, share * (1 - share)) + pull**2 / 4)
    low, high = ((share + pull / 2 + side * half) / (1 + pull) for side in (-1, 1))
    return min(max(low, 0.0), share), max(min(high, 1.0), share)


def blend(raw: Array, corrected: Array) -> Array:
    """Applies as much of the correction as lowers the variance.

    Where duplicate deals already cancel the luck, the correction is only noise. The share for
    each deal is fitted on other deals, which keeps the result unbiased.
    """
    if len(raw) < 3:
        return raw
    luck, blended = raw - corrected, corrected.copy()
    for fold in range(min(_FOLDS, len(raw))):
        others = np.arange(len(raw)) % _FOLDS != fold
        x, y = (values[others] - values[others].mean(axis=0) for values in (luck, raw))
        # A correction that plainly helps is used whole: a fit would only add noise of its own.
        if (spread := float((x * x).sum())) and ((y - x) ** 2).sum() > 0.6 * (y * y).sum():
            share = min(max(float((x * y).sum()) / spread, 0.0), 1.0)
            blended[fold::_FOLDS] = raw[fold::_FOLDS] - round(share, 2) * luck[fold::_FOLDS]
    return blended
