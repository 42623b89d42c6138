import tomllib
from pathlib import Path

import pytest

from holdem_env import Hand, HoldemError, IllegalAction, RaiseTo, TableConfig
from tests.env.playing import play

CASES = tomllib.loads((Path(__file__).parent / "rule_cases.toml").read_text())
DRY = "2c7d9hJc3s"


@pytest.mark.parametrize("name", CASES)
def test_rule_case(name):
    case = CASES[name]
    hand = Hand(
        TableConfig(**case["table"]), 0, hole_cards=case.get("hole_cards"), board=case.get("board")
    )
    legal = play(hand, case["play"]).legal
    found = {
        "actor": hand.actor,
        "can_fold": legal.can_fold,
        "call_amount": legal.call_amount,
        "raise_to": list(legal.raise_to or ()),
        "pot": hand.pot,
        "payoffs": hand.payoffs,
    }
    assert {key: found[key] for key in case["expect"]} == case["expect"]


def test_a_straddle_raises_the_price_but_not_the_minimum_raise():
    hand = Hand(TableConfig(num_players=4, straddles=[4]))
    assert (hand.actor, hand.legal.call_amount, hand.legal.raise_to) == (3, 4, (6, 200))
    assert (play(hand, "c c c").actor, hand.legal.can_fold) == (2, False)


def test_action_opens_after_a_button_straddle():
    assert Hand(TableConfig(num_players=5, straddles=[0, 0, 4])).actor == 0


@pytest.mark.parametrize(("trimming", "payoffs"), [(None, [-1, -4, 5]), (True, [-1, -2, 3])])
def test_a_big_blind_ante_is_dead_money_unless_trimmed(trimming, payoffs):
    table = TableConfig(num_players=3, ante=[0, 2, 0], ante_trimming=trimming)
    assert play(Hand(table), "6 f f").payoffs == payoffs


@pytest.mark.parametrize(("trimming", "won"), [(True, 4), (False, 10)])
def test_a_short_ante_wins_its_share_only_when_antes_are_stakes(trimming, won):
    table = TableConfig(num_players=3, ante=5, ante_trimming=trimming, stacks=[100, 100, 2])
    hand = Hand(table, hole_cards=["KsKd", "QsQd", "AsAd"], board=DRY)
    assert play(hand, "c c  c c  c c  c c").payoffs[2] == won


def test_heads_up_the_second_ante_is_the_big_blinds():
    assert Hand(TableConfig(ante=[0, 5])).stacks == [193, 199]


def test_a_further_short_all_in_leaves_reopened_betting_open():
    table = TableConfig(
        num_players=5, small_blind=5, big_blind=10, stacks=[999, 160, 210, 220, 999]
    )
    assert play(Hand(table), "c c c c c  100 150 200 210 c").legal.raise_to == (310, 989)


def test_pot_limit_allows_the_minimum_when_the_pot_is_smaller():
    assert play(Hand(TableConfig(betting="pot_limit", small_bet=10)), "c c").legal.raise_to == (
        10,
        10,
    )


def test_the_big_blind_is_not_asked_when_the_only_opponent_is_in_for_less():
    assert play(Hand(TableConfig(num_players=3, stacks=[50, 50, 1])), "c f").done


def test_odd_chips_go_one_each_from_the_button():
    hand = Hand(TableConfig(num_players=5, ante=1), button=1, board="AsKsQsJsTs")
    play(hand, "f c c f c  c c c  c c c  c c c")  # a pot of 12 for three
    assert hand.payoffs == [1, 1, -2, 1, -1]
    hand = Hand(TableConfig(num_players=4, small_blind=2), button=1, board="AsKsQsJsTs")
    play(hand, "c c c c  2 c c c  4 c c f  c c c")  # a pot of 28 for three
    assert hand.payoffs == [1, -4, 2, 1]


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("c c c  c c c  c c c  c 4 c c", [1, 2, 0]),
        ("c c c  c 4 c c  c c c  c c c", [0, 1, 2]),
        ("200 f c", [2, 1]),
        ("6 f f", []),
    ],
)
def test_showdown_order(line, order):
    events = play(Hand(TableConfig(num_players=3), 0), line).events()
    assert [event.seat for event in events if event.kind == "show"] == order


def test_push_fold_allows_nothing_else():
    hand = Hand("push-fold")
    assert hand.legal_actions() == {0: 0, 2: RaiseTo(20)}
    for action in (1, RaiseTo(4), RaiseTo(19)):
        with pytest.raises(IllegalAction, match="fold, raise to 20"):
            hand.step(action)
    assert play(hand, "20").legal_actions() == {0: 0, 1: 1}


def test_flop_holdem_shows_down_on_three_cards():
    hand = play(Hand("flop-holdem", hole_cards=["3s3d", "AsKd"], board="2c7d9hAcAh"), "c c c c")
    assert (hand.board, hand.payoffs) == (("2c", "7d", "9h"), [100, -100])


def test_acpc_limit_caps_at_three_raises_and_then_four():
    hand = play(Hand("acpc-limit"), "20 30 40")
    assert hand.legal.raise_to is None
    assert play(hand, "c 10 20 30").legal.raise_to == (40, 40)
    assert play(hand, "40").legal.raise_to is None


def test_the_largest_stacks_are_exact():
    table = TableConfig(stacks=[10**15, 10**15 - 1])
    hand = play(Hand(table, hole_cards=["AsAd", "KsKd"], board=DRY), f"{10**15 - 1} c")
    assert hand.payoffs == [10**15 - 1, 1 - 10**15]


def test_a_hand_without_a_choice_is_over_at_once():
    assert Hand(TableConfig(stacks=1), hole_cards=["AsAd", "KsKd"], board=DRY).payoffs == [1, -1]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"hole_cards": ["AsKd", "As2c"]}, "As is given twice"),
        ({"hole_cards": ["AsKd"]}, "must list 2 seats"),
        ({"hole_cards": ["As", None]}, "two hole cards"),
        ({"board": "1x2c3c"}, "not a card"),
        ({"board": "2c3c4c5c6c7c"}, "at most five"),
        ({"button": 2}, "button"),
        ({"stacks": [0, 5]}, "two seats with chips"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_bad_setup_names_its_cause(keys, message):
    with pytest.raises(HoldemError, match=message):
        Hand(**keys)
