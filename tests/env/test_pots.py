import random

import pytest

from holdem_env import Hand, Pot, TableConfig, rank_hand
from holdem_env.histories import read_histories, to_phh
from tests.env.playing import play, random_action, random_table

BOARD = "2c7d9hTs3d"


def three_handed(stacks, holes=("AsAd", "KsKd", "QsQd"), **keys):
    return Hand(TableConfig(num_players=3, stacks=stacks, **keys), hole_cards=holes, board=BOARD)


def test_an_all_in_splits_off_a_side_pot_during_play():
    hand = three_handed([20, 50, 200])
    assert (hand.pots, hand.committed) == ([Pot(3, (0, 1, 2))], [1, 2, 0])
    play(hand, "30 c")
    assert (hand.pots, hand.committed) == ([Pot(42, (0, 1, 2)), Pot(10, (1, 2))], [20, 2, 30])
    play(hand, "c")
    assert hand.pots == [Pot(60, (0, 1, 2)), Pot(20, (1, 2))]


def test_each_pot_has_its_winner_and_an_uncalled_bet_is_in_none():
    hand = play(three_handed([20, 50, 200]), "200 c c")
    assert hand.pots == [Pot(60, (0, 1, 2), (0,)), Pot(60, (1, 2), (1,))]
    assert hand.committed == [20, 50, 50]


def test_a_split_names_every_winner():
    hand = play(three_handed([21, 50, 50], ("AsKd", "AhKc", "QsJd")), "21 c f")
    assert hand.pots == [Pot(44, (0, 2), (0,))]
    hand = play(three_handed([21, 50, 50], ("AsKd", "AhKc", "QsJd")), "50 c c")
    assert hand.pots == [Pot(63, (0, 1, 2), (0, 1)), Pot(58, (1, 2), (1,))]


def test_a_lone_survivor_wins_the_only_pot():
    hand = play(three_handed(200), "50 f f")
    assert (hand.pots, hand.committed) == ([Pot(5, (2,), (2,))], [1, 2, 2])


def test_equal_antes_are_stakes_and_a_big_blind_ante_is_dead_money():
    hand = play(three_handed([3, 50, 50], ante=5), "c c c c c c c c")
    assert hand.pots == [Pot(9, (0, 1, 2), (0,)), Pot(8, (1, 2), (1,))]
    assert hand.committed == [3, 7, 7]
    hand = play(three_handed([1, 50, 50], ante=[0, 5, 0]), "c c c c c c c c")
    assert hand.pots == [Pot(8, (0, 1, 2), (0,)), Pot(2, (1, 2), (1,))]
    assert hand.committed == [1, 7, 2]


def test_a_mucked_hand_contends_but_does_not_win(tmp_path):
    text = to_phh(play(three_handed([20, 50, 200]), "200 c c")).partition("finishing_stacks")[0]
    (tmp_path / "hand.phh").write_text(text.replace("p2 sm KsKd", "p2 sm"))
    *_, hand = next(read_histories(tmp_path / "hand.phh")).hands()
    assert hand.pots == [Pot(60, (0, 1, 2), (0,)), Pot(60, (1, 2), (2,))]


@pytest.mark.parametrize("seed", range(10))
def test_the_pots_account_for_every_chip(seed):
    rng = random.Random(seed)
    for deal in range(20):
        hand = Hand(random_table(rng), deal)
        while True:
            pots, state = hand.pots, hand.state().tolist()
            assert sum(pot.amount for pot in pots) == sum(hand.committed) == hand.pot
            assert all(pot.amount > 0 and bool(pot.winners) == hand.done for pot in pots)
            assert all(hand.status[seat] != "folded" for pot in pots for seat in pot.contenders)
            assert hand.state().tolist() == state
            if hand.done:
                break
            hand.step(random_action(rng, hand))
        for seat, (net, put_in) in enumerate(zip(hand.payoffs, hand.committed, strict=True)):
            shares = [pot.amount // len(pot.winners) for pot in pots if seat in pot.winners]
            assert 0 <= net + put_in - sum(shares) <= len(shares)  # an odd chip a pot at most
        for pot in (pot for pot in pots if len(pot.contenders) > 1):
            ranks = {s: rank_hand(hand.hole_cards[s] + hand.board) for s in pot.contenders}
            assert pot.winners == tuple(s for s in ranks if ranks[s] == max(ranks.values()))
