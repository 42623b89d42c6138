"""The play of a model that learned with `actions="continuous"`, as chances of numbered actions."""

from typing import Any

import numpy as np
from scipy.special import ndtr

from holdem_env.arrays import Array
from holdem_env.table.sizes import RaiseSize

# Its bets are rounded to these values of an action's third number: 13% apart around the pot.
_STEPS = np.linspace(-1, 1, 33)
_EDGES = (_STEPS[1:] + _STEPS[:-1]) / 2
RAISE_SIZES: tuple[RaiseSize, ...] = (
    "min",
    *(round((1 + step) / (1 - step), 3) for step in _STEPS[1:-1].tolist()),
    "max",
)


def _normal(policy: Any, inputs: Any) -> tuple[Array, Array, Array]:
    """The means and deviations of its three numbers, and the sizes' edges on that scale."""
    if hasattr(policy, "actor"):  # SAC, which squashes them with tanh
        mean, log_deviation, _ = policy.actor.get_action_dist_params(inputs)
        deviation, edges = log_deviation.exp(), np.arctanh(_EDGES)
    else:
        normal = policy.get_distribution(inputs).distribution
        mean, deviation, edges = normal.mean, normal.stddev, _EDGES
    return mean.double().numpy(force=True), deviation.double().numpy(force=True), edges


def _onto_offered(sizes: Array, masks: Array) -> Array:
    """A size that is not offered comes to the amount of a smaller one, or else to the most."""
    places, rows = np.arange(masks.shape[1]), np.arange(len(masks))[:, None]
    smaller = np.maximum.accumulate(masks * places, axis=1)
    is_most = masks[:, -1:] & ((places > smaller[:, -2:-1]) | ~masks[:, :1])
    moved = np.zeros_like(sizes)
    np.add.at(moved, (rows, np.where(is_most, places[-1], smaller)), sizes)
    return moved * masks


def continuous_chances(policy: Any, inputs: Any, masks: Array) -> Array:
    """By row, the chance of the fold, of the call and of each of RAISE_SIZES."""
    mean, deviation, edges = _normal(policy, inputs)
    stays, raises = ndtr(mean[:, :2] / deviation[:, :2]).T
    below = ndtr((edges - mean[:, 2:]) / deviation[:, 2:])
    sizes = _onto_offered(np.diff(below, prepend=0, append=1), masks[:, 2:])
    folds = (1 - raises) * (1 - stays) * masks[:, 0]
    raises = np.where(masks[:, 1], raises * masks[:, 2:].any(axis=1), 1 - folds)
    return np.c_[folds, (1 - folds - raises).clip(0) * masks[:, 1], raises[:, None] * sizes]
