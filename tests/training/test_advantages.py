import numpy as np
import pytest

from holdem_training.self_play.advantages import AdvantageSettings, estimate_advantages
from holdem_training.self_play.trajectory import Transitions, Values


def run(values, policy, actions, actors, rewards, dones, live=None, pots=1, falloff=0.0):
    """One table with no priors, so that `values` are the critic's, in pots."""
    values, policy = np.array(values, np.float32)[:, None], np.array(policy, np.float32)[:, None]
    steps, _, _, players = values.shape
    actions = np.array(actions)[:, None]
    chances = np.take_along_axis(policy, actions[..., None], 2)[..., 0]
    priors, scales = np.zeros((steps, 1, 2, players), np.float32), np.ones_like(policy)
    scales *= np.reshape(pots, (-1, 1, 1))
    live = np.array(live or [2**players - 1] * steps)[:, None]
    seats = (np.array(actors)[:, None, None] + np.arange(players)) % players
    exact, bounds = np.zeros((steps, 1, 2), bool), np.zeros((steps, 1, 2), np.float32)
    values = Values(seats, values, priors, scales, exact, live, bounds)
    rest = np.array(rewards, np.float32), np.array(dones), np.zeros(steps, bool)
    play = Transitions(policy, chances, actions, *(array[:, None] for array in rest))
    gains, targets = estimate_advantages(
        values,
        play,
        AdvantageSettings(trace=1.0, trace_falloff=falloff, card_luck=0.0, sampled_share=1.0),
    )
    return gains[:, 0], targets[:, 0]


def test_each_seat_gets_its_own_reward_whoever_ends_the_hand():
    rewards = [[0, 0, 0], [0, 0, 0], [5, -2, -3], [1, 1, -2]]
    gains, targets = run(
        np.zeros((4, 2, 3)),
        [[0.5, 0.5]] * 4,
        [1] * 4,
        [2, 0, 1, 0],
        rewards,
        [False, False, True, True],
    )
    assert targets.tolist() == [[-3, 5, -2], [5, -2, -3], [-2, -3, 5], [1, 1, -2]]
    assert gains.tolist() == [[3, -3], [-5, 5], [2, -2], [-1, 1]]


@pytest.mark.parametrize("critic_error", [0, 1])
def test_advantages_are_unbiased_whatever_the_critic_says(critic_error):
    # Seat 0 takes action 1, and then seat 1 loses 4 with chance 1/4 and wins 2 otherwise.
    values = np.array([[[0, 0], [-0.5, 0.5]], [[-4, 4], [2, -2]]])
    values = values + critic_error * np.random.default_rng(0).normal(size=values.shape)
    found = [
        run(values, [[0.5, 0.5], [0.25, 0.75]], [1, reply], [0, 1], [[0, 0], paid], [False, True])[
            1
        ][0, 0]
        for reply, paid in ((0, [4, -4]), (1, [-2, 2]))
    ]
    assert 0.25 * found[0] + 0.75 * found[1] == pytest.approx(-0.5, abs=1e-5)
    assert (found[0] == pytest.approx(found[1])) == (
        critic_error == 0
    )  # a true critic leaves no luck


def test_a_large_pots_surprise_reaches_the_small_pot_before_it_only_in_pots():
    hand = np.zeros((2, 2, 2)), [[0.5, 0.5]] * 2, [1, 1], [0, 1], [[0, 0], [20, -20]], [False, True]
    firsts = [run(*hand, pots=[2, 40], falloff=falloff)[1][0, 0] for falloff in (0.0, 1.0)]
    assert firsts == pytest.approx([10, 0.5])


def test_the_critics_error_about_an_empty_seat_reaches_nobody():
    values = [[[1, -1, 0], [2, -2, 0]], [[0, 0, 0], [3, 0, -3]]]
    hand = [[0.5, 0.5]] * 2, [1, 1], [0, 1], [[0, 0, 0], [-3, 3, 0]], [False, True], [0b011, 0b101]
    wrong = np.array(values) + np.array([[[0, 0, 7]], [[0, -5, 0]]])
    for found, expected in zip(run(wrong, *hand), run(values, *hand), strict=True):
        assert found.tolist() == expected.tolist()
