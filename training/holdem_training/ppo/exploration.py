"""Draws actions so that rare lines are reached, and says which decisions that would mislead.

A bet made at random is made with random cards. Whoever learned from answering it would call such
bets too lightly, so the other seats' later decisions count only as far as the action was meant.
"""

import math
from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.kernels import inlined, pick, threaded

_LEAST_NUDGE, _MOST_NUDGE = 1.0, 5.0  # added to the logit
_LARGE_RAISE = 0.25  # of the amount of an all-in


class Draws(NamedTuple):
    actions: Array
    chances: Array  # with which each was drawn
    meant: Array  # the share of that chance which came from the policy


@inlined
def _nudge(masks: Array, uniforms: Array, chances: Array) -> None:
    """Favours one legal action whatever the cards, so the hands that then take it still suit it."""
    turn = int(uniforms[0] * masks.sum())
    for action in range(len(masks)):
        turn -= masks[action]
        if turn < 0:
            chances[action] *= math.exp(_LEAST_NUDGE + (_MOST_NUDGE - _LEAST_NUDGE) * uniforms[1])
            return


@threaded
def _draw(
    policy: Array,
    masks: Array,
    uniform_share: float,
    nudges: float,
    uniforms: Array,
    chances: Array,
    out: Draws,
) -> None:
    for row in range(len(policy)):
        for action in range(len(chances)):
            chances[action] = policy[row, action]
        if uniforms[row, 1] < nudges:
            _nudge(masks[row], uniforms[row, 2:], chances)
        scale, floor = (1 - uniform_share) / chances.sum(), uniform_share / masks[row].sum()
        for action in range(len(chances)):
            chances[action] = chances[action] * scale + floor * masks[row, action]
        taken = out.actions[row] = pick(chances, uniforms[row, 0])
        out.chances[row], out.meant[row] = chances[taken], max(0.0, 1 - floor / chances[taken])


def with_shoves(policy: Array, masks: Array, menus: Array, share: float) -> Array:
    """The policy, with a share of each large raise's chance moved to the last action: the all-in.

    A policy that never moves in gives the others no sensible range to learn to answer.
    """
    large = menus[:, 2:-1] >= _LARGE_RAISE * menus[:, -1:]
    moved = share * policy[:, 2:-1] * large * masks[:, -1:]  # unlimited stacks have no all-in
    shoving = policy.copy()
    shoving[:, 2:-1] -= moved
    shoving[:, -1] += moved.sum(axis=1)
    return shoving


def explore(
    policy: Array, masks: Array, uniform_share: float, nudges: float, rng: np.random.Generator
) -> Draws:
    """An action for each row: uniform in one share of them, and after a nudge in another."""
    rows, width = policy.shape
    out = Draws(np.empty(rows, np.int64), np.empty(rows, np.float32), np.empty(rows, np.float32))
    _draw(policy, masks, uniform_share, nudges, rng.random((rows, 4)), np.empty(width), out)
    return out
