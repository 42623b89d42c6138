"""Distributions over numbered actions: checking them, and drawing from them."""

from holdem_env.arrays import Array
from holdem_env.engine.jit import inlined, threaded


@threaded
def normalise(weights: Array, masks: Array) -> int:
    """Scales each row to sum to 1, and returns the first that is no distribution, or -1."""
    for row in range(len(weights)):
        legal = illegal = 0.0
        for action in range(weights.shape[1]):
            if not weights[row, action] >= 0:
                return row
            legal += weights[row, action] * masks[row, action]
            illegal += weights[row, action] * (1 - masks[row, action])
        if not (abs(legal - 1) < 0.01 and illegal < 1e-4):
            return row
        for action in range(weights.shape[1]):
            weights[row, action] *= masks[row, action] / legal
    return -1


@inlined
def pick(chances: Array, uniform: float) -> int:
    """The action that a uniform draw falls on, never one whose chance is 0."""
    chosen = 0
    for action in range(len(chances)):
        if chances[action] > 0 and uniform >= 0:
            chosen, uniform = action, uniform - chances[action]
    return chosen


@threaded
def pick_rows(chances: Array, uniforms: Array, chosen: Array) -> None:
    for row in range(len(chances)):
        chosen[row] = pick(chances[row], uniforms[row])
