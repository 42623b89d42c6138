import numpy as np
import pytest

from holdem_env import Hand, RaiseTo, TableConfig, observation_layout
from tests.env.playing import play


def fields(hand, seat):
    seen = hand.observe(seat)["observation"]
    return {name: seen[part] for name, part in observation_layout(hand.table.num_players).items()}


def test_each_field_holds_what_the_layout_says():
    table = TableConfig(num_players=3, stacks=[200, 100, 50], ante=1)
    hand = play(
        Hand(table, hole_cards=[None, "As2c", None], board="3c3d3hKs", seed=0), "6 f c  c c  10 43"
    )
    seen = fields(hand, 1)
    assert [np.flatnonzero(seen[name]).tolist() for name in ("hole", "flop", "turn", "river")] == [
        [0, 51],
        [4, 5, 6],
        [47],
        [],
    ]
    flags = {
        "street": [0, 0, 1, 0],
        "button": [0, 1, 0],
        "actor": [1, 0, 0],
        "seated": [1, 1, 1],
        "live": [1, 1, 0],
        "all_in": [0, 1, 0],
        "small_blind": [0.5],
        "level": [1],
    }
    chips = {
        "pot": [69],
        "to_call": [33],
        "min_raise": [0],
        "stacks": [83, 0, 198],
        "bets": [10, 43, 0],
        "committed": [16, 49, 1],
        "antes": [1, 1, 1],
        "blinds": [2, 0, 1],
    }
    assert {name: seen[name].tolist() for name in flags} == flags
    assert {name: (seen[name] * 200).round().tolist() for name in chips} == chips
    history = (seen["history"].reshape(-1, 4) * [3, 4, 4, 200]).round()
    assert history[:8].tolist() == [
        [2, 1, 4, 6],
        [3, 1, 1, 1],
        [1, 1, 3, 6],
        [1, 2, 2, 0],
        [2, 2, 2, 0],
        [1, 3, 4, 10],
        [2, 3, 4, 43],
        [0, 0, 0, 0],
    ]


def test_shown_cards_appear_only_at_a_showdown():
    hand = Hand(TableConfig(num_players=3), hole_cards=["2cAs", "KdKh", "3c4c"])
    assert not fields(play(hand, "f 200"), 2)["shown"].any()
    shown = fields(play(hand, "c"), 2)["shown"].reshape(3, 4) * [13, 4, 13, 4]
    assert shown.round().tolist() == [[0, 0, 0, 0], [13, 4, 1, 1], [12, 3, 12, 2]]


@pytest.mark.parametrize("raises", [30, 128, 300])
def test_a_long_hand_keeps_its_totals_its_latest_actions_and_all_its_events(raises):
    hand = Hand(TableConfig(stacks=10_000))
    totals = [4 + 2 * n for n in range(raises)]
    for total in totals:
        hand.raise_to(total)
    seen = fields(hand, 0)
    assert (seen["history"][3::4] * 200).round().tolist() == totals[-24:]
    assert round(seen["pot"][0] * 200) == sum(totals[-2:])
    assert [event.amount for event in hand.copy().events() if event.kind == "raise"] == totals


def test_one_chip_shows_at_eight_million():
    table = TableConfig(stacks=8_000_000, small_blind=3, big_blind=7)
    seen = {
        fields(play(Hand(table), str(8_000_000 - less)), 0)["to_call"][0] for less in range(200)
    }
    assert len(seen) == 200


def test_pot_fractions_count_the_call_and_equal_amounts_are_offered_once():
    assert Hand("no-limit").legal_actions() == {
        0: 0,
        1: 1,
        2: RaiseTo(4),
        5: RaiseTo(5),
        6: RaiseTo(6),
        7: RaiseTo(10),
        8: RaiseTo(200),
    }
    assert Hand(TableConfig(stacks=6)).legal_actions() == {
        0: 0,
        1: 1,
        2: RaiseTo(4),
        5: RaiseTo(5),
        8: RaiseTo(6),
    }


def test_an_unlimited_stack_reads_as_one_and_offers_no_all_in():
    hand = Hand(TableConfig(stacks="unlimited"))
    assert fields(hand, 0)["stacks"].tolist() == [1, 1]
    assert max(hand.legal_actions()) == 7
