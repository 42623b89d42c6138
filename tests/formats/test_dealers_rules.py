"""The client and the log reader follow whatever the competition's dealer allows."""

import random

import pytest

from holdem_arena.acpc import AcpcClient
from holdem_env import Hand, HoldemError, IllegalAction, PublicState, TableConfig
from holdem_env.histories import HistoryWriter, read_histories, to_phh
from tests.env.playing import play
from tests.formats.support import SHARED, needs_shared, replays
from tests.formats.their_dealer import TheirHand

UNEVEN = TableConfig.load("acpc-no-limit", num_players=3, stacks=[5000, 600, 5000])
TABLES = [
    UNEVEN,
    TableConfig(num_players=4, big_bet=2, stacks=[9, 30, 14, 21]),
    TableConfig(betting="fixed_limit", num_players=3, stacks=19),
    TableConfig(betting="fixed_limit", num_players=4, stacks=[7, 30, 12, 19]),
]


def their_hands(table, count):
    rng = random.Random(0)
    return [TheirHand(table, rng).play() for _ in range(count)]


@needs_shared
@pytest.mark.parametrize("game", ["limit-3p-short", "nolimit-3p-uneven"])
def test_every_hand_of_its_own_logs_matches_and_is_written_back(tmp_path, game):
    found = list(read_histories(path := SHARED / f"acpc/{game}.log"))
    lines = path.read_text().splitlines()
    assert [(r.status, r.checked) for r in found] == [("matched", True)] * len(lines)
    with HistoryWriter(tmp_path / "again.log") as writer:
        for replay in found:
            writer.write(list(replay.hands())[-1])
    written = (tmp_path / "again.log").read_text().splitlines()[1:-1]
    assert [line.split(":")[:4] for line in written] == [line.split(":")[:4] for line in lines]


@pytest.mark.parametrize("table", TABLES)
def test_the_reader_pays_random_hands_as_that_dealer_does(tmp_path, table):
    hands = [hand for hand in their_hands(table, 300) if hand.is_sound]
    log = "".join(hand.log_line(number) for number, hand in enumerate(hands))
    found = replays(tmp_path, log, "match.log", table)
    assert [(r.name, r.reason) for r in found if r.status != "matched"] == []
    assert [replay.payoffs for replay in found] == [hand.payoffs for hand in hands]


@pytest.mark.parametrize("table", TABLES)
def test_the_client_answers_just_when_that_dealer_asks(table):
    class Searching:
        def act(self, view):
            assert Hand.from_view(view).view(view.seat) == view
            return 1

    client = AcpcClient(Searching(), table)
    for number, hand in enumerate(their_hands(table, 100)):
        seat = number % table.num_players
        for message, asked in hand.messages(seat, number):
            assert client.respond(message) == (f"{message}:c" if asked else None)
        assert len(client.payoffs) == number + 1
        assert client.payoffs[-1] == hand.payoffs[seat] or not hand.is_sound


@pytest.mark.parametrize(
    ("betting", "allowed"),
    [
        ("r500cr600r900", True),  # the least that the first raise set, 400 more
        ("r500cr600r899", False),
        ("r500cr600r5001", False),
        ("r500fr600r900", False),  # nobody else has chips
    ],
)
def test_a_raise_after_a_short_all_in_has_that_dealers_limits(betting, allowed):
    client = AcpcClient("call", UNEVEN)
    message = f"MATCHSTATE:0:0:{betting}:AsAd||"
    if allowed:
        assert client.respond(message) == f"{message}:c"
    else:
        with pytest.raises(HoldemError, match="action 4"):
            client.respond(message)


def test_a_range_player_is_told_the_line_and_path_of_such_a_hand(tmp_path):
    line = "STATE:0:r500cr600r900f///:2c3d|AsAd|7h8h/KsKdQc/Jd/4s:-500|1100|-600\n"
    *_, last_decision, _ = replays(tmp_path, line, "match.log", UNEVEN)[0].hands()
    state = PublicState(last_decision)
    assert state.line == "r500 c r600 r900"
    assert [earlier.line for earlier, _ in state.path()] == ["", "r500", "r500 c", "r500 c r600"]


def test_our_own_tables_and_other_formats_keep_our_rules(tmp_path):
    with pytest.raises(IllegalAction):
        play(Hand(UNEVEN, 0), "500 c 600 900")
    line = "STATE:0:r500cr600r900f///:2c3d|AsAd|7h8h/KsKdQc/Jd/4s:-500|1100|-600\n"
    *_, hand = replays(tmp_path, line, "match.log", UNEVEN)[0].hands()
    assert hand.payoffs == [-500, 1100, -600]
    with pytest.raises(HoldemError, match=r"cannot be written as PHH.*cbr 900"):
        to_phh(hand)
