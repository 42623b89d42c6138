import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdem_env import Hand, RaiseTo, TableBatch, TableConfig
from holdem_env.histories import HistoryWriter, read_histories
from holdem_env.histories.awards import pay, repay_main_pot_first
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


def due_from_each(pots, rake):
    sizes = [pot.amount for pot in pots]
    parts = [rake * size // sum(sizes) for size in sizes]
    for index in sorted(range(len(sizes)), key=lambda at: -sizes[at])[: rake - sum(parts)]:
        parts[index] += 1
    return parts


@given(st.lists(st.integers(3, 30) | st.integers(3, 10**15), min_size=3, max_size=6), st.data())
def test_each_pot_pays_in_proportion(stacks, data):
    """The shorter the stack the better its cards, so that each pot has a winner of its own."""
    stacks, holes = sorted(stacks), ["AsAd", "KsKd", "QsQd", "JsJd", "TsTd", "8s8d"]
    rake = data.draw(st.integers(1, 99)) / 100
    table = TableConfig(num_players=len(stacks), stacks=stacks, rake=rake)
    hand = Hand(table, hole_cards=holes[: len(stacks)], board="2c7d9h4c3h")
    while not hand.done:
        hand.step(RaiseTo(hand.legal.raise_to[1]) if hand.legal.raise_to else 1)
    won = [0] * len(stacks)
    for pot, due in zip(hand.pots, due_from_each(hand.pots, hand.rake), strict=True):
        won[pot.winners[0]] += pot.amount - due
    assert [net + put for net, put in zip(hand.payoffs, hand.committed, strict=True)] == won


@pytest.mark.parametrize("name", ["hands.phhs", "hands.log", "hands.txt"])
def test_a_hand_whose_main_pot_paid_all_the_rake_still_matches(name, tmp_path):
    table = TableConfig(num_players=3, rake=0.1, stacks=[20, 100, 100])
    now = play(Hand(table, hole_cards=["AsAd", "KsKd", "QsQd"], board="2c7d9hJc3s"), "100 c c")
    repay_main_pot_first(before := now.copy())
    pay(overpaid := now.copy(), [61, 137, 0])
    with HistoryWriter(tmp_path / name) as writer:
        for hand in (now, before, overpaid):
            writer.write(hand)
    payoffs = [replay.payoffs for replay in read_histories(tmp_path / name)]
    assert payoffs == [[34, 44, -100], [18, 60, -100], None]


def test_an_all_ins_expected_value_is_after_the_rake():
    batch = TableBatch("push-fold", 8, 0, rake=0.1, all_in_ev=True)
    batch.reset()
    batch.step([2] * 8)
    assert batch.step([1] * 8).rewards.sum(axis=1) == pytest.approx([-2] * 8)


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
