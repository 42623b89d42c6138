import random

import numpy as np
import pytest

from holdem_env import Hand, HoldemError
from holdem_env.histories import dumps_phhs, history_arrays
from tests.formats.support import SAMPLES


def test_the_arrays_hold_what_each_actor_saw_did_and_won(tmp_path):
    rng, hands, rows = random.Random(0), [], []
    for seed in range(30):
        hand, decisions = Hand("six-max", seed, button=seed % 6), []
        while not hand.done:
            action = rng.choice(list(hand.legal_actions()))
            decisions.append((hand.actor, hand.observe(hand.actor), action))
            hand.step(action)
        hands.append(hand)
        rows += [
            (seen["observation"], seen["action_mask"], action, hand.payoffs[seat] / 100, seat)
            for seat, seen, action in decisions
        ]
    (path := tmp_path / "hands.phhs").write_text(dumps_phhs(hands))
    *expected, seats = map(np.array, zip(*rows, strict=True))
    for found, wanted in zip(history_arrays(path), expected, strict=True):
        np.testing.assert_allclose(found, wanted, rtol=1e-6)
    own = history_arrays(path, players=["player_2"])
    np.testing.assert_array_equal(own.actions, expected[2][seats == 2])


def test_decisions_with_unknown_cards_are_left_out():
    found = history_arrays(SAMPLES / "online-style.phhs", num_players=2)
    assert found.actions.tolist() == [1, 1, 4, 1]  # a bet of 6 into 10 is nearest to half the pot
    assert found.rewards.tolist() == [5.5] * 4
    assert history_arrays(SAMPLES / "online-style.phhs", num_players=4).actions.shape == (0,)


def test_a_raise_becomes_the_nearest_of_the_given_sizes():
    found = history_arrays(
        [SAMPLES / "three-handed.log"], raise_sizes=[1.0, "max"], players=["ann"]
    )
    assert found.actions.tolist() == [0, 3, 1, 1, 1, 1]
    assert found.action_masks[np.arange(6), found.actions].all()


def test_mixed_table_sizes_ask_for_a_choice():
    with pytest.raises(HoldemError, match=r"\[2, 3, 4\] players.*num_players"):
        history_arrays(SAMPLES / "online-style.phhs")
