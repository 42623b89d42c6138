import pickle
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


@pytest.mark.filterwarnings("ignore:left out")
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


def test_the_hands_that_are_left_out_are_counted_by_reason(tmp_path):
    (tmp_path / "omaha.phh").write_text("variant = 'PO'")
    (tmp_path / "damaged.phh").write_text("variant = 'NT'")
    with pytest.warns(UserWarning, match="left out 6 of 6 hands: 2 with another number of players"):
        found = history_arrays([SAMPLES / "online-style.phhs", tmp_path], num_players=4)
    assert found.left_out == pickle.loads(pickle.dumps(found)).left_out
    assert found.left_out == {
        "with another number of players": 2,
        "without a known result": 1,
        "without a decision made with known cards": 1,
        "mismatched": 1,
        "skipped": 1,
    }
    with pytest.raises(HoldemError, match="no finished, matched hand: 1 mismatched, 1 skipped"):
        history_arrays(tmp_path)


@pytest.mark.filterwarnings("error")
def test_a_hand_whose_loser_is_unknown_gives_the_winners_rows():
    found = history_arrays(SAMPLES / "irregular/unshown-loser.phh")
    assert (found.rewards.tolist(), found.left_out) == ([7] * 4, {})


def test_a_sites_actions_become_actions_that_the_mask_offers(tmp_path):
    text = (SAMPLES / "irregular/free-fold.phh").read_text().replace("p1 ????", "p1 2c2d")
    (tmp_path / "fold.phh").write_text(text)
    assert history_arrays(tmp_path, players=["p1"]).actions.tolist() == [1]
    unanswerable = history_arrays(SAMPLES / "irregular/raise-nobody-can-call.phh", players=["p4"])
    assert unanswerable.actions.tolist() == [1]
    in_cents = history_arrays(SAMPLES / "irregular/site-text.txt")
    assert in_cents.rewards.tolist() == [1.5] and in_cents.action_masks[0, in_cents.actions[0]]


def test_a_duplicate_and_another_betting_structure_give_no_rows(tmp_path):
    limit = Hand("limit", 0)
    limit.fold()
    (tmp_path / "limit.phhs").write_text(dumps_phhs([limit] * 2))
    site = SAMPLES / "irregular/site-text.txt"
    with pytest.warns(UserWarning, match="1 read before"):
        found = history_arrays([site, site, tmp_path], betting="no_limit")
    assert found.left_out == {"of another betting structure": 2, "read before": 1}
    assert len(found.actions) == 1
    with pytest.raises(HoldemError, match="holds fixed limit hands, and the table is no limit"):
        history_arrays(tmp_path, betting="no_limit")


def test_a_name_that_is_in_no_hand_is_pointed_out():
    with pytest.warns(UserWarning, match="'anne' is in none of the hands; did you mean 'ann'"):
        history_arrays(SAMPLES / "three-handed.log", players=["bo", "anne"])


def test_mixed_table_sizes_ask_for_a_choice():
    with pytest.raises(HoldemError, match=r"\[2, 3, 4\] players.*num_players"):
        history_arrays(SAMPLES / "online-style.phhs")
