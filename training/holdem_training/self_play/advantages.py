"""Advantages, seat by seat.

A return here is a vector with an entry for each seat, carried back through every player's
decisions, so a player is credited with what is settled on others' turns. It follows the expected
value of each decision rather than the action that happened to be drawn. That is Expected SARSA
(van Seijen et al., 2009), with a trace λ that is cut short after an action that exploring favoured.
"""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from holdem_env.arrays import Array
from holdem_env.kernels import count, has, inlined, threaded
from holdem_env.settings import Settings
from holdem_training.sections.values import Share
from holdem_training.self_play.trajectory import Transitions, Values

_TRUSTED_SCALE = 4  # in pots: that of a raise by 7.5 pots


class AdvantageSettings(Settings):
    """How the critic's values and what happened are mixed. The code below says why."""

    trace: Share = 0.8  # λ
    trace_falloff: Annotated[float, Field(ge=0, le=2)] = 1.0
    card_luck: Annotated[float, Field(ge=0, le=2)] = 1.2
    sampled_share: Share = 0.1
    overbet_doubt: Share = 0.0


def estimate_advantages(
    values: Values, played: Transitions, settings: AdvantageSettings
) -> tuple[Array, Array]:
    """The advantage of every action, in pots, and the critic's targets.

    Those are by seat: the correction that it should have given the action taken.
    """
    advantages, targets = np.empty_like(played.policy), np.empty_like(played.rewards)
    mix = settings.trace, settings.trace_falloff, settings.card_luck, settings.sampled_share
    _carry_back(values, played, mix, np.zeros((2, targets.shape[-1])), (advantages, targets))
    if doubt := settings.overbet_doubt:
        # The critic's errors grow with the scale, and the actor would follow the flattering ones.
        cost = doubt * np.maximum(0, values.scales / values.scales[..., :1] - _TRUSTED_SCALE)
        advantages = advantages - cost + (played.policy * cost).sum(axis=-1, keepdims=True)
    return advantages, targets


@inlined
def _constrain(correction: Array, exact: Array, live: int, bounds: Array, scale: Array) -> None:
    """Makes values sum to zero, but for what a rake could explain.

    Otherwise errors grow with each raise's larger pot, and diverge.
    """
    num_actions, players = correction.shape
    for action in range(num_actions):
        mean = 0.0
        for place in range(players):
            mean += has(live, place) * correction[action, place] / count(live)
        each = 1 / (scale[action] * count(live))
        mean -= min(max(mean, bounds[0] * each), bounds[1] * each)
        for place in range(players):
            known = (action < 2 and exact[action]) or not has(live, place)
            correction[action, place] = 0.0 if known else correction[action, place] - mean


@threaded
def _carry_back(values: Values, played: Transitions, mix: Any, later: Array, out: Any) -> None:
    usual_trace, trace_falloff, card_luck, sampled_share = mix
    future, next_prior = later[0], later[1]  # by seat, at the table's next step
    seats, corrections, priors, scales, exact, live, bounds = values
    advantages, targets = out
    steps, tables, num_actions, players = corrections.shape
    for row in range(tables):
        for step in range(steps - 1, -1, -1):
            correction, prior, scale = corrections[step, row], priors[step, row], scales[step, row]
            taken, own = played.actions[step, row], played.policy[step, row]
            trace = usual_trace * min(1.0, own[taken] / played.chances[step, row])
            if step and not played.dones[step - 1, row]:
                # A large pot's luck would swamp what there is to learn about the small one before.
                trace *= min(1.0, scales[step - 1, row, 0] / scale[taken]) ** trace_falloff
            _constrain(correction, exact[step, row], live[step, row], bounds[step, row], scale)
            for place in range(players):
                seat = seats[step, row, place]
                expected = 0.0
                for action in range(num_actions):
                    value = prior[min(action, 1), place] + scale[action] * correction[action, place]
                    expected += own[action] * value
                    if place == 0:
                        advantages[step, row, action] = value / scale[0]
                predicted = prior[min(taken, 1), place] + scale[taken] * correction[taken, place]
                if taken < 2 and exact[step, row, taken]:
                    error = 0.0
                elif played.dones[step, row]:
                    error = played.rewards[step, row, seat] - predicted
                elif step == steps - 1:
                    error = 0.0
                else:
                    error = future[seat] - predicted
                    if taken == 1 and played.dealt[step, row]:
                        # What a card does to the check-down value is 0 on average.
                        error -= card_luck * (next_prior[seat] - prior[1, place])
                targets[step, row, place] = correction[taken, place] + error / scale[taken]
                future[seat], next_prior[seat] = expected + trace * error, prior[1, place]
                if place == 0:
                    # What the hand showed beyond the critic's guess keeps its errors out.
                    seen = sampled_share * error / scale[0] / played.chances[step, row]
                    advantages[step, row, taken] += seen
                    mean = expected / scale[0] + own[taken] * seen
                    for action in range(num_actions):
                        advantages[step, row, action] -= mean
