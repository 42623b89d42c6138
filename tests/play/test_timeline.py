import json
import re
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdem_cli.table.history import caveat, timeline_of
from holdem_cli.table.timeline import Timeline, money, title
from holdem_env import Hand, RaiseTo, TableConfig
from holdem_env.game.events import position_names
from holdem_env.histories import read_histories
from tests.formats.support import SAMPLES
from tests.play.histories import read_replays
from tests.play.support import SHARED_HANDS, cards_in, seen_by_person

HANDS = Path(__file__).with_name("hands.phhs")


def timeline_after(hand, actions):
    timeline = Timeline(hand, ["You", *"BCDEFGHIJK"][: hand.table.num_players], [0])
    for action in actions:
        hand.step(action)
        timeline.update(hand)
    return timeline


def lines(timeline):
    return [f"{line.who} {line.text}".strip() for frame in timeline.frames for line in frame.log]


def text_of(timeline):
    return json.dumps([asdict(frame) for frame in timeline.frames])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    stacks=st.lists(st.integers(1, 60), min_size=2, max_size=11),
    betting=st.sampled_from(["no_limit", "pot_limit", "fixed_limit"]),
    ante=st.integers(0, 3),
    trimming=st.booleans(),
    rake=st.sampled_from([0, 0.05, 0.5]),
    seed=st.integers(0, 10**6),
)
def test_frames_agree_with_the_engine_and_hide_what_it_hides(
    stacks, betting, ante, trimming, rake, seed
):
    keys = {"betting": betting, "ante": ante, "ante_trimming": trimming, "rake": rake}
    table = TableConfig(num_players=len(stacks), stacks=stacks, **keys)
    hand, rng = Hand(table, seed), np.random.default_rng(seed)
    timeline = timeline_after(hand, [])
    while True:
        frame = timeline.frames[-1]
        assert [seat.stack for seat in frame.seats] == [money(chips) for chips in hand.stacks]
        assert [int(seat.bet or 0) for seat in frame.seats] == hand.bets
        assert (frame.board, frame.actor, int(frame.total)) == (hand.board, hand.actor, hand.pot)
        assert sum(map(int, frame.pots)) + sum(hand.bets) + int(frame.rake or 0) == hand.pot
        assert cards_in(text_of(timeline)) == seen_by_person(hand)
        if hand.done:
            break
        hand.step(rng.choice(list(hand.legal_actions())))
        timeline.update(hand)
    wins = [line for line in frame.log if line.kind == "win"]
    named = [set(re.split(", | and ", line.who)) for line in wins]
    assert named == [{timeline.names[seat] for seat in pot.winners} for pot in hand.pots]
    assert [line.text.startswith("split") for line in wins] == [len(each) > 1 for each in named]
    assert [line.text.split()[1] for line in wins] == list(frame.pots)


def test_an_all_in_is_shown_before_the_board_and_pays_each_side_pot():
    table = TableConfig(num_players=3, stacks=[20, 50, 100])
    hand = Hand(table, hole_cards=["AsAd", "KsKd", "QsQd"], board="2c7h9d3s4c")
    timeline = timeline_after(hand, [RaiseTo(100), 1, 1])
    assert lines(timeline) == [
        *("You post 1", "B posts 2", "C raises to 100, all-in"),
        *("You call 19, all-in", "B calls 48, all-in", "C takes back 50"),
        *("C shows", "You show", "B shows", "Flop", "Turn", "River"),
        "You win 60 from the main pot with pair of aces",
        "B wins 60 from side pot 1 with pair of kings",
    ]
    assert timeline.frames[-1].pots == ("60", "60")
    assert set(timeline.frames[-1].best) == {"As", "Ad", "Ks", "Kd", "9d", "7h", "4c"}


def test_a_split_is_called_a_split_and_each_pot_is_told_less_its_rake():
    table = TableConfig(num_players=3, stacks=[20, 50, 50], rake=0.05, rake_cap=5)
    hand = Hand(table, hole_cards=["AsKd", "AdKs", "QsJd"], board="2c7h9d3s4c")
    timeline = timeline_after(hand, [RaiseTo(50), 1, 1])
    assert lines(timeline)[-3:] == [
        "You and B split 57 from the main pot with ace high",
        "B wins 58 from side pot 1 with ace high",
        "The rake is 5",
    ]
    assert [seat.won for seat in timeline.frames[-1].seats] == ["29", "86", ""]
    assert title(table) == "No limit 1/2, 3 players, rake 5% up to 5"


def test_side_pots_show_while_others_still_bet():
    timeline = timeline_after(
        Hand({"num_players": 3, "stacks": [20, 100, 100]}), [RaiseTo(30), 1, 1, RaiseTo(8)]
    )
    assert (timeline.frames[-1].pots, timeline.frames[-1].total) == (("60", "20"), "88")
    assert lines(timeline)[-1] == "B bets 8"


def test_an_unlimited_stack_is_not_shown_as_a_number():
    assert timeline_after(Hand("acpc-limit"), []).frames[0].seats[0].stack == "∞"


@pytest.mark.parametrize(
    ("players", "names"),
    [
        (2, "BB BTN"),
        (3, "SB BB BTN"),
        (4, "SB BB UTG BTN"),
        (6, "SB BB UTG HJ CO BTN"),
        (9, "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN"),
    ],
)
def test_positions_have_their_usual_names(players, names):
    assert position_names(["active"] * players, players - 1) == names.split()


def test_a_history_is_told_in_its_own_money():
    timeline = timeline_of(read_replays(HANDS)[0])
    assert [seat.stack for seat in timeline.frames[-1].seats] == ["25.00", "9.17", "31.80"]
    assert "Three raises to 0.70" in lines(timeline)
    assert timeline.names[1] == r"Two\x1b[2J"


def test_a_history_shows_no_card_or_result_that_the_file_does_not_give():
    replays = read_replays(HANDS)
    expected = ["As Ks Kd 7h 2c", "Qh Qd", "9c 9d"]
    for replay, cards in zip(replays, expected, strict=False):
        assert cards_in(text_of(timeline_of(replay))) == set(cards.split())
    assert not any("wins" in line for line in lines(timeline_of(replays[2])))
    assert "open" in caveat(replays[2])


def test_a_bad_hand_is_shown_as_far_as_it_is_legal_with_the_reason():
    illegal, other_game = read_replays(HANDS)[3:]
    assert lines(timeline_of(illegal))[-1].endswith("calls 1")
    assert "p1 cbr 3" in caveat(illegal)
    assert timeline_of(other_game) is None
    assert caveat(other_game).startswith("Skipped")


@pytest.mark.parametrize(
    ("name", "end"),
    [
        ("unshown-loser", ["p2 shows", "p2 wins 28 with pair of aces"]),
        ("rake", ["p3 wins 12.35", "0.65 is missing, and taken for a rake"]),
        ("run-twice", ["p2 wins 60", "p1 wins 60"]),
    ],
)
def test_a_history_ends_on_the_files_own_result(name, end):
    (replay,) = read_replays(SAMPLES / "irregular" / f"{name}.phh")
    assert lines(timeline_of(replay))[-2:] == end
    assert "open" not in caveat(replay)


@pytest.mark.skipif(not SHARED_HANDS.exists(), reason="../shared/hands is absent")
@pytest.mark.parametrize("name", ["wsop-2023.phhs", "pluribus.phhs", "pluribus.log"])
def test_real_hands_end_on_their_recorded_stacks(name):
    replays = [each for each in islice(read_histories(SHARED_HANDS / name), 100) if each.payoffs]
    assert len(replays) >= 9
    for replay in replays:
        starting = next(replay.hands()).starting_stacks
        ends = [money(a + b, replay.chip) for a, b in zip(starting, replay.payoffs, strict=True)]
        assert [seat.stack for seat in timeline_of(replay).frames[-1].seats] == ends
