import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdem_env import Hand, TableBatch, TableConfig
from holdem_env.histories import HistoryWriter, read_histories
from tests.env.playing import play, random_action, random_table


def finished(seed, **keys):
    rng = random.Random(seed)
    hand = Hand(random_table(rng, **keys), seed)
    while not hand.done:
        hand.step(random_action(rng, hand))
    return hand


@given(st.integers(0, 2**32), st.integers(1, 99), st.sampled_from(["none", 0, 5]))
def test_the_players_lose_exactly_the_rake(seed, percent, cap):
    hand, plain = finished(seed, rake=percent / 100, rake_cap=cap), finished(seed)
    due = percent * plain.pot // 100 if plain.board else 0
    assert hand.rake == -sum(hand.payoffs) == (due if cap == "none" else min(due, cap))
    assert hand.pots == plain.pots and min(hand.stacks) >= 0
    assert hand.starting_stacks == plain.starting_stacks


def test_the_largest_pot_is_raked_to_the_chip():
    hand = play(Hand(TableConfig(stacks=10**15, rake=0.123456789)), f"{10**15} c")
    assert hand.rake == int(Fraction("0.123456789") * 2 * 10**15)


def test_an_all_ins_expected_value_is_after_the_rake():
    batch = TableBatch("push-fold", 8, 0, rake=0.1, all_in_ev=True)
    batch.reset()
    batch.step([2] * 8)
    assert batch.step([1] * 8).rewards.sum(axis=1) == pytest.approx([-2] * 8)


def test_an_unraked_table_is_stored_as_release_1_stored_it():
    assert not {"rake", "rake_cap"} & set(TableConfig(rake=0, rake_cap="none").model_dump())
    raked = TableConfig(rake=0.05, rake_cap=30)
    assert TableConfig(**raked.model_dump()) == raked


def test_a_view_in_words_states_the_rake():
    view = Hand(TableConfig(rake=0.07, rake_cap=3)).view(0)
    assert "The house takes 7% of a pot that sees a flop, up to 3." in str(view)


@pytest.mark.parametrize("name", ["hands.phhs", "hands.log"])
def test_raked_hands_read_back_with_their_rake(name, tmp_path):
    hands = [finished(seed, rake=0.1, rake_cap=20) for seed in range(30)]
    with HistoryWriter(tmp_path / name) as writer:
        for hand in hands:
            writer.write(hand)
    replays = list(read_histories(tmp_path / name))
    assert {replay.status for replay in replays} == {"matched"}
    assert [-sum(replay.payoffs) for replay in replays] == [hand.rake for hand in hands]
    assert any(hand.rake for hand in hands)
