"""Advantages, seat by seat.

A return here is a vector with an entry for each seat, carried back through every player's
decisions, so a player is credited with what is settled on others' turns. It follows the expected
value of each decision rather than the action that happened to be drawn (Expected SARSA(λ)).

Every array is by step and table, and then by action, by seat or both.
"""

from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.kernels import count, has, inlined, threaded

_TRUSTED_SCALE = 4  # in pots: that of a raise by 7.5 pots


class Critique(NamedTuple):
    """What the critic made of each decision. It takes the seats in the order of `seats`."""

    seats: Array  # the actor, and then the others
    corrections: Array  # by action and seat: its outputs, which are added to the priors
    priors: Array  # by seat, after a fold and after a call
    scales: Array  # by action: the big blinds that a correction of 1 stands for
    settled: Array  # whether the priors of a fold and of a call are exact
    live: Array  # a bit for each seat in the hand. The others' priors are always exact
    slack: Array  # the least and the most, in big blinds, that corrections may add up to


class Play(NamedTuple):
    """What happened at each decision."""

    policy: Array
    chances: Array  # with which the action taken was drawn, exploration included
    actions: Array
    rewards: Array
    dones: Array
    dealt: Array  # whether the action led to the next street


class Blend(NamedTuple):
    """How the critic's guesses and what happened are mixed. docs/training.md explains each."""

    trace: float
    trace_falloff: float
    card_luck: float
    sampled_share: float


class Estimates(NamedTuple):
    advantages: Array  # for every action, in pots
    targets: Array  # by seat: the correction that the critic should have given the action taken


@inlined
def _constrain(correction: Array, settled: Array, live: int, slack: Array, scale: Array) -> None:
    """Makes values sum to zero, but for what a rake could explain.

    Otherwise errors grow with each raise's larger pot, and diverge.
    """
    num_actions, players = correction.shape
    for action in range(num_actions):
        mean = 0.0
        for place in range(players):
            mean += has(live, place) * correction[action, place] / count(live)
        each = 1 / (scale[action] * count(live))
        mean -= min(max(mean, slack[0] * each), slack[1] * each)
        for place in range(players):
            known = (action < 2 and settled[action]) or not has(live, place)
            correction[action, place] = 0.0 if known else correction[action, place] - mean


@threaded
def _carry_back(critique: Critique, play: Play, blend: Blend, later: Array, out: Estimates) -> None:
    future, next_prior = later[0], later[1]  # by seat, at the table's next step
    seats, corrections, priors, scales, settled, live, slack = critique
    advantages, targets = out
    steps, tables, num_actions, players = corrections.shape
    for row in range(tables):
        for step in range(steps - 1, -1, -1):
            correction, prior, scale = corrections[step, row], priors[step, row], scales[step, row]
            taken, own = play.actions[step, row], play.policy[step, row]
            trace = blend.trace * min(1.0, own[taken] / play.chances[step, row])
            if step and not play.dones[step - 1, row]:
                # A large pot's luck would swamp what there is to learn about the small one before.
                trace *= min(1.0, scales[step - 1, row, 0] / scale[taken]) ** blend.trace_falloff
            _constrain(correction, settled[step, row], live[step, row], slack[step, row], scale)
            for place in range(players):
                seat = seats[step, row, place]
                expected = 0.0
                for action in range(num_actions):
                    value = prior[min(action, 1), place] + scale[action] * correction[action, place]
                    expected += own[action] * value
                    if place == 0:
                        advantages[step, row, action] = value / scale[0]
                predicted = prior[min(taken, 1), place] + scale[taken] * correction[taken, place]
                if taken < 2 and settled[step, row, taken]:
                    surprise = 0.0
                elif play.dones[step, row]:
                    surprise = play.rewards[step, row, seat] - predicted
                elif step == steps - 1:
                    surprise = 0.0
                else:
                    surprise = future[seat] - predicted
                    if taken == 1 and play.dealt[step, row]:
                        # What a card does to the check-down value is 0 on average.
                        surprise -= blend.card_luck * (next_prior[seat] - prior[1, place])
                targets[step, row, place] = correction[taken, place] + surprise / scale[taken]
                future[seat], next_prior[seat] = expected + trace * surprise, prior[1, place]
                if place == 0:
                    # What the hand showed beyond the critic's guess keeps its errors out.
                    seen = blend.sampled_share * surprise / scale[0] / play.chances[step, row]
                    advantages[step, row, taken] += seen
                    mean = expected / scale[0] + own[taken] * seen
                    for action in range(num_actions):
                        advantages[step, row, action] -= mean


def estimate(critique: Critique, play: Play, blend: Blend) -> Estimates:
    out = Estimates(np.empty_like(play.policy), np.empty_like(play.rewards))
    _carry_back(critique, play, blend, np.zeros((2, play.rewards.shape[-1])), out)
    return out


def less_for_overbets(advantages: Array, critique: Critique, policy: Array, doubt: float) -> Array:
    """The advantages, if a raise cost `doubt` times what its scale has beyond the trusted one.

    The critic's errors grow with the scale, and the actor would follow those that flatter a raise.
    """
    scales = critique.scales / critique.scales[..., :1]
    cost = doubt * np.maximum(0, scales - _TRUSTED_SCALE)
    return advantages - cost + (policy * cost).sum(axis=-1, keepdims=True)
