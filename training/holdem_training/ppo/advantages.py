"""Advantages, seat by seat.

A return here is a vector with an entry for each seat, carried back through every player's
decisions, so a player is credited with what is settled on others' turns. It follows the expected
value of each decision rather than the action that happened to be drawn (Expected SARSA(λ)).
"""

from holdem_env.arrays import Array
from holdem_env.kernels import inlined, threaded


@inlined
def _constrain(correction: Array, settled: Array) -> None:
    """Makes values sum to zero. Otherwise errors grow with each raise's larger pot, and diverge."""
    num_actions, players = correction.shape
    for action in range(num_actions):
        mean = 0.0
        for place in range(players):
            mean += correction[action, place] / players
        for place in range(players):
            known = action < 2 and settled[action]
            correction[action, place] = 0.0 if known else correction[action, place] - mean


@threaded
def estimate(
    corrections: Array,  # (steps, tables, actions, seats from the actor): the critic's outputs
    priors: Array,
    scales: Array,
    settled: Array,
    policy: Array,
    chances: Array,  # with which each action taken was drawn, exploration included
    actions: Array,
    actors: Array,
    rewards: Array,
    dones: Array,
    trace: float,
    sampled_share: float,
    future: Array,  # scratch, by seat
    advantages: Array,  # out: for every action, in pots
    targets: Array,  # out: the correction that the critic should have given the action taken
) -> None:
    steps, tables, num_actions, players = corrections.shape
    for row in range(tables):
        for step in range(steps - 1, -1, -1):
            correction, prior, scale = corrections[step, row], priors[step, row], scales[step, row]
            taken, own = actions[step, row], policy[step, row]
            weight = own[taken] / chances[step, row]
            _constrain(correction, settled[step, row])
            for place in range(players):
                seat = (actors[step, row] + place) % players
                expected = 0.0
                for action in range(num_actions):
                    value = prior[min(action, 1), place] + scale[action] * correction[action, place]
                    expected += own[action] * value
                    if place == 0:
                        advantages[step, row, action] = value / scale[0]
                predicted = prior[min(taken, 1), place] + scale[taken] * correction[taken, place]
                if taken < 2 and settled[step, row, taken]:
                    surprise = 0.0
                elif dones[step, row]:
                    surprise = rewards[step, row, seat] - predicted
                else:
                    surprise = future[seat] - predicted if step < steps - 1 else 0.0
                targets[step, row, place] = correction[taken, place] + surprise / scale[taken]
                future[seat] = expected + trace * min(weight, 1.0) * surprise
                if place == 0:
                    # What the hand showed beyond the critic's guess keeps its errors out.
                    seen = sampled_share * surprise / scale[0] / chances[step, row]
                    advantages[step, row, taken] += seen
                    mean = expected / scale[0] + own[taken] * seen
                    for action in range(num_actions):
                        advantages[step, row, action] -= mean
