import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdem_env import Hand, IllegalAction, RaiseTo, TableBatch, TableConfig
from holdem_env.envs.spaces import observation_box, state_box
from holdem_env.render.modes import render_text
from tests.env.playing import random_action, random_table

seeds = st.integers(0, 2**32)


def moments(seed, **keys):
    """One random hand, at each decision and at its end."""
    rng = random.Random(seed)
    hand = Hand(random_table(rng, **keys), seed)
    yield hand
    for _ in range(1000):
        if hand.done:
            return
        hand.step(random_action(rng, hand))
        yield hand
    raise AssertionError("the hand does not end")


@settings(max_examples=300)
@given(seeds)
def test_chips_are_conserved_and_hands_end(seed):
    for hand in moments(seed):
        assert min(hand.stacks) >= 0
        assert sum(hand.stacks) + (0 if hand.done else hand.pot) == sum(hand.table.stacks)
        assert hand.starting_stacks == list(hand.table.stacks)
    assert sum(hand.payoffs) == 0
    assert sum(event.amount for event in hand.events() if event.kind == "win") == hand.pot


@given(seeds)
def test_the_mask_and_the_engine_agree(seed):
    for hand in moments(seed):
        mask, offered = hand.observe(hand.actor or 0)["action_mask"], hand.legal_actions()
        assert np.flatnonzero(mask).tolist() == list(offered)
        assert len(set(offered.values())) == len(offered)
        assert hand.done or offered
        least, most = hand.legal.raise_to or (0, -1)
        assert (most > 0) == (RaiseTo(most) in offered.values())
        assert (most > 0) == (RaiseTo(least) in offered.values())
        amounts = [RaiseTo(amount) for amount in (0, least - 1, least, most, most + 1)]
        for action in [-1, *range(len(mask) + 1), *amounts]:
            twin = hand.copy()
            if least <= action.amount <= most if action in amounts else action in offered:
                twin.step(action)
            else:
                with pytest.raises(IllegalAction):
                    twin.step(action)
                assert twin._bytes.tobytes() == hand._bytes.tobytes()


def everything_given_to(seat, hand):
    seen, view = hand.observe(seat), hand.view(seat)
    with pytest.raises(IllegalAction) as error:
        hand.step(-1)
    arrays = seen["observation"].tolist(), seen["action_mask"].tolist()
    return arrays, view, render_text(view), hand.information_key(seat), repr(hand), str(error.value)


@settings(max_examples=50)
@given(seeds)
def test_hidden_cards_never_change_what_a_player_gets(seed):
    for hand in moments(seed):
        seat = seed % hand.table.num_players
        twin = hand.resample(seat, seed)
        assert everything_given_to(seat, twin) == everything_given_to(seat, hand)
        assert twin._record["cards"].tolist() != hand._record["cards"].tolist()
        # A resampled hand must not keep a trace of the cards that it replaced.
        assert twin.resample(seat, 1)._bytes.tobytes() == hand.resample(seat, 1)._bytes.tobytes()


@settings(max_examples=50)
@given(seeds)
def test_observations_stay_within_their_bounds(seed):
    for hand in moments(seed, num_players=2 + seed % 10):
        assert observation_box(hand.table).contains(hand.observe(seed % 2)["observation"])
        assert state_box(hand.table).contains(hand.state())


def test_observations_differ_exactly_when_the_situations_do():
    rng, table, keys = random.Random(0), TableConfig(num_players=3, stacks=[9, 14, 20]), {}
    for _ in range(1500):
        hand = Hand(table, rng.randrange(3), button=rng.randrange(3))
        while True:
            key, seen = hand.information_key(0), hand.observe(0)["observation"].tobytes()
            assert keys.setdefault(key, seen) == seen
            if hand.done:
                break
            hand.step(random_action(rng, hand))
    assert len(set(keys.values())) == len(keys) > 2000


@given(seeds)
def test_a_seed_deals_the_same_cards_whatever_is_played(seed):
    *_, played = moments(seed)
    called = Hand(played.table, seed)
    while not called.done:
        called.check_or_call()
    assert called.hole_cards == played.hole_cards
    assert called.board[: len(played.board)] == played.board


def test_deals_are_uniform_and_burn_three_cards():
    batch = TableBatch(num_tables=26_000, seed=0, num_players=11)
    batch.reset()
    first = batch._tables.records["cards"].astype(int)
    batch.reset()
    second = batch._tables.records["cards"].astype(int)
    assert (np.diff(np.sort(first)) > 0).all() and first.shape[1] == 22 + 5 + 3

    def deviations(values, cells):
        counts = np.bincount(values)
        counts = counts[counts > 0]
        chi_square = (counts**2).sum() * cells / len(values) - len(values)
        return abs(chi_square - (cells - 1)) / np.sqrt(2 * (cells - 1))

    assert max(deviations(place, 52) for place in first.T) < 4.5
    assert deviations(52 * first[:, 0] + first[:, 26], 52 * 51) < 4.5
    assert deviations(52 * first[:, 0] + second[:, 0], 52 * 52) < 4.5
    assert deviations(52 * first[1:, 0] + first[:-1, 0], 52 * 52) < 4.5


def test_resampling_draws_evenly_from_the_unseen_cards():
    hand = Hand(hole_cards=["AsKd", "2c2d"], seed=0)
    counts = Counter(card for seed in range(5000) for card in hand.resample(0, seed).hole_cards[1])
    assert len(counts) == 50 and not {"As", "Kd"} & set(counts)
    assert 140 < min(counts.values()) <= max(counts.values()) < 260
