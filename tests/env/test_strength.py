from itertools import combinations

import numpy as np
import pytest
from phevaluator import evaluate_cards

from holdem_env import HoldemError, equity, rank_hand, rank_hands


def test_the_census_of_all_seven_card_hands():
    fives = np.fromiter(combinations(range(52), 5), (np.uint8, 5))
    starts = np.searchsorted(fives[:, 0], np.arange(53))
    categories, seen = np.zeros(9, np.int64), set()
    for second in range(1, 47):
        hands = np.empty((len(fives) - starts[second + 1], 7), np.uint8)
        hands[:, 1], hands[:, 2:] = second, fives[starts[second + 1] :]
        for first in range(second):
            hands[:, 0] = first
            strengths, counts = np.unique(rank_hands(hands), return_counts=True)
            np.add.at(categories, strengths >> 26, counts)
            seen.update(strengths.tolist())
    assert len(seen) == 4824
    assert categories.tolist() == [
        23_294_460,
        58_627_800,
        31_433_400,
        6_461_620,
        6_180_020,
        4_047_644,
        3_473_184,
        224_848,
        41_584,
    ]


@pytest.mark.parametrize("size", [5, 6, 7])
def test_hands_are_ordered_as_phevaluator_orders_them(size):
    hands = np.random.default_rng(size).random((30_000, 52)).argsort()[:, :size]
    theirs = [-evaluate_cards(*hand) for hand in hands.tolist()]
    assert (
        np.unique(rank_hands(hands), return_inverse=True)[1]
        == np.unique(theirs, return_inverse=True)[1]
    ).all()


@pytest.mark.parametrize(
    ("cards", "name"),
    [
        ("As Kd 9h 5c 2s", "ace high"),
        ("6s6d9h5c2s", "pair of sixes"),
        ("KcKd9h9s2c2dAs", "two pair, kings and nines"),
        ("7s7d7hKc2s", "three sevens"),
        ("as 2d 3c 4d 5h", "five-high straight"),
        ("Q♦ J♦ 9♦ 6♦ 5♦", "queen-high flush"),
        ("6s6d6hKcKdKs2c", "full house, kings full of sixes"),
        ("2s2d2h2cAs", "four twos"),
        ("AsKsQsJs10s", "ace-high straight flush"),
    ],
)
def test_hands_have_readable_names(cards, name):
    assert str(rank_hand(cards)) == name


@pytest.mark.parametrize("card", [0, 52, -1, 256 + 9])
def test_a_bad_row_is_named(card):
    with pytest.raises(HoldemError, match="row 1"):
        rank_hands([[0, 1, 2, 3, 4], [0, 1, 2, 3, card]])


def test_exact_equity_counts_outs_and_splits():
    assert equity(["AsAd", "KsKd"], "2c7d9hJc") == pytest.approx([42 / 44, 2 / 44])
    assert equity(["2c3d", "2d3c", "4c4d"], "AsKsQsJsTs") == pytest.approx([1 / 3] * 3)


def test_sampled_equity_nears_the_exact_one_and_repeats():
    hands = ["AsKs", "QhQc", "7d6d"]
    assert equity(hands, samples=200_000, seed=1) == pytest.approx(equity(hands), abs=0.004)
    assert equity(["AsAd", None], seed=1) == equity(["AsAd", None], seed=1)
    assert equity(["AsAd", None], seed=1)[0] == pytest.approx(0.852, abs=0.004)
