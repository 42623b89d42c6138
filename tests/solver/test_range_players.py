"""A range player is told only what is public, and sits wherever an agent can."""

import pickle

import numpy as np
import pytest

from holdem_agents import load_agent
from holdem_env import (
    Hand,
    HoldemError,
    HoldemGymEnv,
    PublicState,
    RaiseTo,
    Range,
    choose_action,
)
from tests.env.playing import play

STRONG = Range("55+,A7+,KJ+").weights


class OddSizes:
    """Raises its strong holdings three times in four, by a size that no menu has."""

    def range_strategy(self, state):
        if not state.legal.raise_to:
            return {1: 1}
        least, most = state.legal.raise_to
        return {RaiseTo(min(least + 3, most)): 0.75 * STRONG, 1: 1 - 0.75 * STRONG}


def test_a_state_holds_nothing_that_follows_from_hidden_cards():
    hands = [play(Hand(seed=seed, board="Ks7d2c"), "6 c c") for seed in range(20)]
    assert len({hand.hole_cards[0] for hand in hands}) > 10
    assert len({pickle.dumps(PublicState(hand)) for hand in hands}) == 1
    assert len({PublicState(hand) for hand in hands}) == 1
    assert PublicState(hands[0]) != PublicState(hands[0], "Ks7d2d")
    assert not hasattr(PublicState(hands[0]), "hole_cards")


def test_a_state_knows_the_way_to_it_at_any_stacks_and_button():
    hand = Hand({"num_players": 3}, 1, button=0, stacks=[50, 0, 90], board="Ks7d2c")
    state = PublicState(play(hand, "7 c 9"))
    assert (state.line, state.actor, state.stacks) == ("r7 c / r9", 0, [43, 0, 74])
    path = [(at.actor, len(at.board), action) for at, action in state.path()]
    assert path == [(0, 0, RaiseTo(7)), (2, 0, 1), (2, 3, RaiseTo(9))]
    assert state.possible.sum() == 49 * 48 / 2


def test_it_plays_the_chances_of_the_cards_that_it_holds():
    rng = np.random.default_rng(0)
    for cards, share in (("AsAd", 0.75), ("7s2d", 0)):
        hand = Hand(hole_cards=[None, cards])
        actions = [choose_action(OddSizes(), hand, rng) for _ in range(200)]
        assert set(actions) <= {1, RaiseTo(7)}
        assert actions.count(RaiseTo(7)) / 200 == pytest.approx(share, abs=0.1)


def test_it_is_loaded_from_a_file_and_opposes_a_learner():
    env = HoldemGymEnv("no-limit", opponents=[load_agent(f"{__file__}:OddSizes")])
    env.reset(seed=0)
    stakes = set()
    for _ in range(100):
        _, reward, done, *_ = env.step(1)
        if done:
            stakes.add(abs(reward))
            env.reset()
    assert 1 in stakes and max(stakes) > 3


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (1, "must return a dict"),
        ({1: [0.5, 0.5]}, "must return a dict"),
        ({1: STRONG}, r"sum to 1, but gave 2d2c \[0.0\]"),
        ({0: -1, 1: 2}, "sum to 1"),
        ({1: np.nan}, "sum to 1"),
        ({}, "sum to 1"),
        ({1: 0.5, RaiseTo(3): 0.5}, r"RaiseTo\(amount=3\) is not legal"),
    ],
)
def test_a_bad_answer_is_explained(answer, message):
    class Bad:
        def range_strategy(self, state):
            return answer

    with pytest.raises(HoldemError, match=message):
        choose_action(Bad(), Hand())
