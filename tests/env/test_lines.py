import random

import pytest

from holdem_env import Hand, HoldemError, RaiseTo, TableBatch, TableConfig
from holdem_env.game.events import played_actions
from holdem_env.game.lines import line_of, read_line
from tests.env.playing import play, random_action, random_table, with_empty_seats


@pytest.mark.parametrize(
    ("table", "played", "in_chips", "in_shares"),
    [
        ("no-limit", "", "", ""),
        ("no-limit", "6 c", "r6 c /", "r100% c /"),
        ("no-limit", "6 c c 4 194 f", "r6 c / k r4 r194 f", "r100% c / k r33% a f"),
        ("no-limit", "200 c", "r200 c", "a c"),
        ("acpc-no-limit", "301", "r301", "r100.5%"),
        ("limit", "4 6 c c 2", "r r c / k r", "r r c / k r"),
    ],
)
def test_a_hands_line_is_written_in_chips_or_in_shares(table, played, in_chips, in_shares):
    hand = play(Hand(table), played)
    assert (line_of(hand), line_of(hand, percentages=True)) == (in_chips, in_shares)


@pytest.mark.parametrize("seed", range(40))
def test_every_line_reads_back(seed):
    rng = random.Random(seed)
    table = random_table(rng, allow_limp=bool(seed % 5))
    if seed % 3 == 0 and table.num_players > 2:
        table = with_empty_seats(rng, table)
    elif seed % 3 == 1:
        table = table.replace(stacks=10**15)
    hand = Hand(table, seed)
    while not hand.done:
        hand.step(random_action(rng, hand))
        for percentages in (False, True):
            line = line_of(hand, percentages)
            assert read_line(Hand(table), line) == played_actions(hand.events()), line


@pytest.mark.parametrize(
    ("table", "line", "totals"),
    [
        ("no-limit", "r1% r9999%", [4, 200]),
        ("pot-limit", "a all-in", [6, 18]),
        ("no-limit", "open to 3x, 3-bet to 9 bb; raise half pot", [6, 18, 36]),
    ],
)
def test_a_share_or_an_all_in_is_the_nearest_legal_raise(table, line, totals):
    assert read_line(Hand(table), line) == [RaiseTo(total) for total in totals]


def test_a_line_is_read_from_where_the_hand_stands_and_leaves_it_there():
    hand = play(Hand(), "6 c")
    assert read_line(hand, "k b50% c /") == [1, RaiseTo(6), 1]
    with pytest.raises(HoldemError, match="action 3, 'c': the line ends the hand"):
        read_line(hand, "b6 f c")
    assert line_of(hand) == "r6 c /"


def test_a_line_that_is_too_long_or_partly_lost_is_refused():
    with pytest.raises(HoldemError, match="at most 1,000,000"):
        read_line(Hand(), "c" * 1_000_001)
    batch = TableBatch(TableConfig(stacks=1000), 1)
    batch.reset()
    for _ in range(129):
        batch.step([2])
    with pytest.raises(HoldemError, match="last actions"):
        line_of(batch.hand(0))
