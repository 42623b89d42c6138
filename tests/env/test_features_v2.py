import math
import random
from itertools import combinations

import numpy as np
import pytest

from holdem_agents import features
from holdem_env import Hand, TableConfig, rank_hands
from holdem_env.features.slots import CARD_FEATURES, Card
from holdem_env.features.v2.slots import (
    SITUATION_START,
    STREET_FEATURES,
    STREETS_START,
    Detail,
    Position,
    Situation,
    Street,
)
from tests.env.playing import play, random_action, random_table, with_empty_seats
from tests.env.test_empty_seats import taken, without_empty_seats


def inputs(hand):
    return features(hand.observe(hand.actor)["observation"][None], hand.table, version=2)[0]


def holding(cards, board):
    """The big blind's features when the hand has been checked down to this board."""
    streets = len(board) - 2 if isinstance(board, list) else len(board) // 2 - 2
    return inputs(play(Hand(hole_cards=[cards, None], board=board), "c c " * streets))


@pytest.mark.parametrize("seed", range(25))
def test_empty_seats_change_nothing(seed):
    rng = random.Random(seed)
    table = with_empty_seats(rng, random_table(rng, num_players=rng.randint(3, 11)))
    board, seats = rng.sample(range(52), 5), taken(table)
    hand = Hand(table, seed, board=board)
    holes = [hand.hole_cards[seat] for seat in seats]
    small = Hand(without_empty_seats(table), hole_cards=holes, board=board)
    for _ in range(24):  # as much history as the smallest table shows
        if not hand.done:
            assert inputs(hand) == pytest.approx(inputs(small), abs=1e-5)
            hand.step(action := random_action(rng, small))
            small.step(action)


def test_chips_that_the_player_cannot_match_change_nothing():
    keys = {"hole_cards": ["AsKd", None], "board": "2c7d9h"}
    even = play(Hand(TableConfig(stacks=40), **keys), "6 c c 34")
    covered = play(Hand(TableConfig(stacks=[40, 1000]), **keys), "6 c c 994")
    assert inputs(covered) == pytest.approx(inputs(even), abs=1e-5)


def test_the_comparison_counts_every_other_holding():
    rng = np.random.default_rng(0)
    for trial in range(60):
        # Few suits and ranks make flushes and paired boards common.
        deck = (np.arange(52), np.arange(0, 52, 2), np.arange(32, 52))[trial // 20]
        cards = rng.permutation(deck)[: 5 + trial % 3].tolist()
        others = np.array(list(combinations(sorted(set(range(52)) - set(cards[2:])), 2)))
        theirs = rank_hands([[*pair, *cards[2:]] for pair in others])
        mine, free = rank_hands([cards])[0], ~np.isin(others, cards[:2]).any(axis=1)
        ahead, level = np.mean(theirs[free] > mine), np.mean(theirs[free] == mine)
        found = holding(cards[:2], cards[2:])
        assert found[Card.STRENGTH] == pytest.approx(2 - 4 * min(ahead + level / 2, 2 * ahead))
        blocked = np.mean(~free[theirs > mine]) if (theirs > mine).any() else 0
        assert found[CARD_FEATURES + Detail.BLOCKS_BETTER] == pytest.approx(3 * blocked)


@pytest.mark.parametrize(
    ("cards", "board", "flags"),
    [
        ("2c3d", "AsKsQsJsTs", {Detail.CANNOT_LOSE, Detail.ALL_TIE, Detail.CANNOT_WIN}),
        ("AsQs", "Ks7s2s9d4c", {Detail.CANNOT_LOSE, Detail.NUTS}),
        ("AsQs", "Ks7s2s9d", {Detail.NUTS}),
        ("AcTd", "KsQhJs4d2c", {Detail.CANNOT_LOSE}),
        ("2c2d", "9s9h9d9c2h", {Detail.CANNOT_WIN}),
        ("KcKd", "As9h5d3c2h", set()),
    ],
)
def test_certainties(cards, board, flags):
    details = holding(cards, board)[CARD_FEATURES:]
    known = Detail.NUTS, Detail.CANNOT_LOSE, Detail.ALL_TIE, Detail.CANNOT_WIN
    assert {flag for flag in known if details[flag]} == flags


def test_the_top_end_of_a_straight_draw_is_told_from_the_bottom():
    outs = CARD_FEATURES + Detail.NUT_STRAIGHT_OUTS
    assert [holding(cards, "9h8d2c")[outs] for cards in ("JsTs", "7s6s", "AsKs")] == [1, 0.5, 0]


def test_a_tight_range_holds_the_high_cards():
    tight, loose = (CARD_FEATURES + each for each in (Detail.AGAINST_TIGHT, Detail.AGAINST_LOOSE))
    found = holding("8s8d", "AhKd2c")
    assert found[tight] < found[loose] < found[Card.STRENGTH]


def test_the_rival_is_the_last_raiser_and_earlier_sizes_are_kept():
    # Under the gun raises half the pot, the cutoff calls, and the big blind calls and acts first.
    table = TableConfig(num_players=6, small_blind=2, big_blind=4)
    found = inputs(play(Hand(table, 0), "9 f c f f c 29"))
    situation, streets = found[SITUATION_START:], found[STREETS_START:]
    assert situation[Situation.VILLAIN_POSITION + Position.BIG_BLIND] == 1
    assert situation[Situation.POSITION + Position.EARLINESS] == pytest.approx(math.log(5))
    assert situation[Situation.STILL_TO_ACT] == pytest.approx(math.log(2))
    assert (situation[Situation.VILLAIN_BEHIND], situation[Situation.LAST_TO_ACT]) == (0, 0)
    assert streets[Street.LAST_SIZE] == pytest.approx(1)  # half the pot
    assert streets[STREET_FEATURES + Street.LAST_SIZE + 1] == pytest.approx(1.5)  # the pot
