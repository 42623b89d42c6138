import pickle
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdem_env import Hand, HoldemError, IllegalAction, TableBatch, TableConfig
from tests.env.playing import play, random_action, random_legal, random_table


def hands_in_play(rng, table, count):
    hands = []
    for seed in range(10 * count):
        hand = Hand(table, seed)
        for _ in range(rng.randrange(6)):
            if not hand.done:
                hand.step(random_action(rng, hand))
        hands += [hand] * (not hand.done)
    return hands[:count]


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_loaded_and_copied_hands_play_on_as_the_hands_do(seed):
    rng = random.Random(seed)
    table = random_table(rng, stacks=200)
    hands = hands_in_play(rng, table, 4)
    batch = TableBatch(table, 8, seed, states=True)
    batch.load(hands)
    step = batch.copy_rows([3, 2, 1, 0, 1, 0], [4, 5, 6, 7, 0, 1])
    playing = {row: hands[n].copy() for row, n in enumerate([1, 0, 2, 3, 3, 2, 1, 0])}
    while playing:
        for row, hand in playing.items():
            seen = hand.observe(hand.actor)
            assert (step.observations[row] == seen["observation"]).all()
            assert (step.action_masks[row] == seen["action_mask"]).all()
            assert (step.states[row] == hand.state()).all()
            assert batch.hand(row).events() == hand.events()
        rows = rng.sample(list(playing), rng.randint(1, len(playing)))
        actions = [random_action(rng, playing[row]) for row in rows]
        step, expected = batch.step(actions, rows=rows), np.zeros(step.rewards.shape)
        for row, action in zip(rows, actions, strict=True):
            playing[row].step(action)
            expected[row] = playing[row].payoffs or 0
        ended = sorted(row for row in rows if playing[row].done)
        assert np.flatnonzero(step.dones).tolist() == ended
        assert step.rewards * table.big_blind == pytest.approx(expected, rel=1e-6)
        playing = {row: hand for row, hand in playing.items() if not hand.done}


@settings(max_examples=40)
@given(st.integers(0, 2**32))
def test_a_copy_with_an_action_is_a_copy_that_has_played_it(seed):
    rng, ended = random.Random(seed), []
    table = random_table(rng, stacks=200)
    hands = hands_in_play(rng, table, 6)
    batch = TableBatch(table, 6, seed, on_hand=ended.append)
    batch.load(hands)
    sources, targets = rng.choices(range(6), k=4), rng.sample(range(6), 4)
    actions = [random_action(rng, hands[source]) for source in sources]
    step, expected = batch.copy_rows(sources, targets, actions), list(hands)
    for source, target, action in zip(sources, targets, actions, strict=True):
        after = hands[source].copy()
        after.step(action)
        assert step.dones[target] == after.done
        chips = after.payoffs or [0] * table.num_players
        assert step.rewards[target] * table.big_blind == pytest.approx(chips, rel=1e-6)
        if after.done:
            assert ended.pop(0).events() == after.events()
        else:
            expected[target] = after
    for row, hand in enumerate(expected):
        assert (batch.hand(row).state() == hand.state()).all()
        assert (step.observations[row] == hand.observe(hand.actor)["observation"]).all()


@pytest.mark.parametrize(("resample", "seat"), [(True, 0), (0, 0), (1, 1), ([1] * 2000, 1)])
def test_resampling_keeps_what_a_seat_sees_and_draws_the_rest_evenly(resample, seat):
    hand = play(Hand("no-limit", 0), "c c")
    batch = TableBatch("no-limit", 2000, 1)
    batch.load(hand, resample=resample)
    copies = [batch.hand(row) for row in range(2000)]
    assert {copy.information_key(seat) for copy in copies} == {hand.information_key(seat)}
    for drawn in (
        Counter(copy.hole_cards[1 - seat][0] for copy in copies),
        Counter(play(copy, "c c").board[3] for copy in copies),
    ):
        assert len(drawn) == 47 and 20 < min(drawn.values()) <= max(drawn.values()) < 70


def test_the_seed_fixes_resampled_cards_and_each_call_draws_others():
    def draws(batch):
        batch.reset(seed=3)
        rows = np.arange(1, batch.num_tables)
        return [batch.copy_rows(0, rows, resample=True).states.copy() for _ in range(2)]

    batch = TableBatch(num_tables=2100, states=True)
    first, second = draws(batch)
    assert (first != second).any()
    batch = pickle.loads(pickle.dumps(batch))
    batch.threads = 2
    assert (np.array(draws(batch)) == [first, second]).all()


def test_after_a_copy_a_table_goes_on_with_its_own_deals_and_stacks():
    plain, batch = TableBatch(num_tables=3, seed=0), TableBatch(num_tables=3, seed=0)
    plain.reset()
    batch.load(Hand(stacks=[30, 40]))
    assert (batch.step([0] * 3).observations == plain.step([0] * 3).observations).all()


def test_a_long_hand_keeps_its_latest_actions():
    table = TableConfig(stacks=10_000)
    hand, batch = Hand(table, 0), TableBatch(table, 2)
    for _ in range(140):
        hand.step(2)
    batch.load([hand])
    assert (batch.copy_rows(0, 1).observations[1] == hand.observe(hand.actor)["observation"]).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: b.load([Hand()] * 5), "5 hands do not fit 4 tables"),
        (lambda b: b.load([Hand()] * 2, rows=[0, 1, 2]), "hands lists 2 for 3 rows"),
        (lambda b: b.load([Hand(), play(Hand(), "f")]), "hand 1 is over"),
        (lambda b: b.load(Hand("limit")), "hand 0 has betting = 'fixed_limit'"),
        (lambda b: b.load(["AsKd"]), "a Hand or a list"),
        (lambda b: b.copy_rows([0, 1], [2, 2]), "targets lists row 2 more than once"),
        (lambda b: b.copy_rows([-1], [2]), "sources must be from 0 to 3, not -1"),
        (lambda b: b.copy_rows([0], [4]), "targets must be from 0 to 3, not 4"),
        (lambda b: b.copy_rows([0.5], [1]), "sources must be a whole number"),
        (lambda b: b.copy_rows([0, 1], [2]), "sources lists 2 for 1 rows"),
        (lambda b: b.copy_rows(0, 1, resample=2), "resample must be from 0 to 1"),
        (lambda b: b.copy_rows([0, 1], [2, 3], [1, 99]), "row 1: 99 is not legal"),
        (lambda b: b.step([1, 1], rows=[3, 3]), "rows lists row 3 more than once"),
        (lambda b: b.step([1, 99], rows=[0, 3]), "row 3: 99 is not legal"),
    ],
)
def test_a_bad_request_is_named_and_changes_nothing(call, message):
    batch = TableBatch(num_tables=4, seed=0)
    batch.reset()
    before = pickle.dumps(batch)
    with pytest.raises(HoldemError, match=message):
        call(batch)
    assert pickle.dumps(batch) == before


def test_nothing_to_copy_or_step_is_fine():
    batch = TableBatch(num_tables=4, seed=0)
    before = batch.reset().observations.copy()
    batch.load([])
    batch.copy_rows([], [])
    assert (batch.step([], rows=[]).observations == before).all()
    with pytest.raises(IllegalAction, match=r"shape \(2,\)"):
        batch.step(random_legal(np.random.default_rng(0), np.ones((4, 9))), rows=[0, 1])
