"""The list of hands, the players' summary and the viewer's reasons, without a browser."""

from pathlib import Path

import pytest

from holdem_cli.table.archive import Archive
from holdem_cli.table.hand_summary import summarise
from holdem_cli.table.history import caveat
from holdem_cli.table.search import Query, search
from holdem_cli.table.summary import Summary
from tests.play.histories import LOG, SAMPLES, heads_up, read_replays, write

CHECKED_DOWN = "d db Ah9c4d, p1 cc, p2 cc, d db 2s, p1 cc, p2 cc, d db Jc, p1 cc, p2 cc"


def found(replays, query):
    archive = Archive(replays)
    assert archive.is_read(300)
    return search(archive, query).places.tolist()


@pytest.fixture(scope="module")
def summaries(tmp_path_factory):
    hands = [
        heads_up("p2 f"),
        heads_up(f"p2 cbr 10, p1 cc, {CHECKED_DOWN}"),
        heads_up("p2 cbr 30, p1 cbr 90, p2 f", ("Basil", "Cy"), ("QhQd", "????"), blind=10),
        heads_up("p2 cc, p1 cbr 3"),
        heads_up("p2 cbr 200, p1 cc", ("Cy", "random"), ("????", "AsAc")),
        heads_up("p2 f", variant="F7S"),
    ]
    path = tmp_path_factory.mktemp("hands") / "hands.phhs"
    return [summarise(replay) for replay in write(path, hands, first=74)]


@pytest.mark.parametrize(
    ("query", "places"),
    [
        (Query(), [1, 2, 3, 4, 5, 6]),
        (Query(player="Cy"), [3, 5]),
        (Query(player="C"), []),
        (Query("BAS"), [1, 2, 3, 4]),
        (Query("basil cy"), [3]),
        (Query("random"), [5]),
        (Query("As"), [1, 2, 4, 5]),
        (Query("KdAs"), [1, 2, 4]),
        (Query("AsAh9c"), [2]),
        (Query("QQ+, 22"), [3, 5]),
        (Query("basil QQ+"), [3]),
        (Query("AKo", player="Basil"), []),
        (Query("79"), [6]),
        (Query("77"), [1, 2, 4]),
        (Query("#77"), [4]),
        (Query("\\ [ ,"), []),
        (Query(only="played"), [2, 3, 4, 5]),
        (Query(player="Ann", only="played"), [2]),
        (Query(only="showdown"), [2, 5]),
        (Query(player="Basil", only="flop"), [2]),
        (Query(only="all-in"), [5]),
        (Query(player="Basil", only="won"), [3]),
        (Query("77", only="lost"), [1, 2]),
        (Query(only="damaged"), [4]),
        (Query(only="skipped"), [6]),
        (Query(only="open"), [5]),
        (Query(sort="last"), [6, 5, 4, 3, 2, 1]),
        (Query(sort="pot"), [5, 3, 2, 4, 1, 6]),
        (Query(sort="blinds"), [5, 2, 3, 4, 1, 6]),
        (Query(sort="small"), [1, 4, 2, 3, 5, 6]),
        (Query(sort="win"), [3, 2, 1, 4, 5, 6]),
        (Query(player="Basil", sort="win"), [3, 1, 2, 4]),
        (Query(player="Basil", sort="loss"), [2, 1, 3, 4]),
    ],
    ids=str,
)
def test_hands_are_found_and_ordered(summaries, query, places):
    assert found([hand.replay for hand in summaries], query) == places


def test_a_whole_name_finds_that_player_alone(tmp_path):
    replays = write(
        tmp_path / "a.phhs", [heads_up("p2 f", ("Bill", "x")), heads_up("p2 f", ("Billy", "x"))]
    )
    assert [found(replays, Query(text)) for text in ("bill", "Bil", "billy")] == [[1], [1, 2], [2]]


def test_a_summary_has_no_card_or_result_that_the_file_does_not_give():
    _, no_flop, all_in = map(summarise, read_replays(Path(__file__).with_name("hands.phhs"))[:3])
    assert no_flop.board == all_in.board == ()
    assert [seat.cards for seat in all_in.seats] == [(), ("9c", "9d")]
    assert {(seat.net, seat.paid) for seat in all_in.seats} == {(None, False)}


def test_every_format_is_summarised_with_the_chips_that_its_replay_has():
    replays = [replay for replay in read_replays(SAMPLES) if replay.payoffs]
    assert len(replays) > 20
    for hand in map(summarise, replays):
        assert [seat.net for seat in hand.seats] == hand.replay.net
        assert any(seat.paid for seat in hand.seats)
        assert all(seat.paid for seat in hand.seats if seat.net > 0)


def summary_of(summaries):
    summary = Summary()
    for hand in summaries:
        summary.add(hand)
    return summary


def test_a_win_rate_counts_each_hand_in_its_own_big_blinds(summaries):
    summary = summary_of(summaries)
    basil = summary.players()[0]
    assert (basil.name, basil.hands, basil.net) == ("Basil", 3, -1 - 10 + 30)
    assert basil.bb_per_100 == pytest.approx(100 * (-0.5 - 5 + 3) / 3)
    assert "stakes vary" in summary.sheet([basil], 6).note
    assert "stakes vary" not in summary_of(summaries[:2]).sheet([basil], 2).note


def test_an_order_by_money_keeps_the_units_apart(tmp_path):
    sizes = [("USD", 10), ("EUR", 20), ("USD", 30), ("EUR", 4)]
    hands = [heads_up(f"p2 cbr {n}, p1 cbr 99, p2 f", currency=unit) for unit, n in sizes]
    assert found(write(tmp_path / "a.phhs", hands), Query(sort="pot")) == [2, 4, 3, 1]


def test_the_viewer_tells_of_a_cash_out_and_of_a_duplicate():
    first, again = read_replays([SAMPLES / "dialects/stars-cash-out.txt"] * 2)
    assert caveat(first) == "ada cashed out, for a net of +28.00."
    assert "read before" in caveat(again)


def test_a_name_in_two_seats_of_a_hand_has_played_one_hand(tmp_path):
    replays = write(tmp_path / "a.phhs", [heads_up("p2 cbr 6, p1 f", ("bot", "bot"))] * 2)
    (bot,) = summary_of(map(summarise, replays)).players()
    assert (bot.hands, bot.net, bot.vpip) == (2, 0, 0.5)


@pytest.mark.parametrize(
    ("hand", "words"),
    [
        (heads_up("p1 cc"), "action 3 'Ann cc': out of turn: 'Basil' is to act"),
        (heads_up("p1 cc", ("p2", "p1")), "action 3 'p2 cc': out of turn: 'p1' is to act"),
        (heads_up("P1 cc # p2", ("a\\1", "b")), "1 cc # p2': out of turn: 'b' is to act"),
        (heads_up("p2 cbr 200, p1 cbr 200"), "no raise is allowed here: 'Ann' may only fold"),
        (
            heads_up("p2 f", finishing_stacks=[199, 201]),
            "'Basil f': the recorded payoffs are ['Ann' -1, 'Basil' 1], but the actions give",
        ),
        (heads_up("p2 cc", finishing_stacks=[199, 201]), "the actions stop while 'Ann' is to act"),
        (heads_up("p3 f"), "'p3 f': 'p3' is not one of the players p1 to p2"),
    ],
)
def test_a_reason_uses_the_names_at_the_table(tmp_path, hand, words):
    assert words in caveat(write(tmp_path / "a.phhs", [hand])[0])


def test_so_does_one_for_an_acpc_log(tmp_path):
    (path := tmp_path / "a.log").write_text(LOG.read_text().replace("r20000fc", "r20000fr20000"))
    assert "'cy' may only fold or call" in caveat(read_replays(path)[1])


@pytest.mark.parametrize("name", ["stars-cash.txt", "three-handed.log", "*.phhs", "*.ohh"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_read_in_pieces_gives_the_same_hands(tmp_path, monkeypatch, name, encoding):
    def read():
        return [
            (r.name, r.line, r.status, r.reason, r.payoffs, r.duplicate) for r in read_replays(path)
        ]

    text = (sample := sorted(SAMPLES.rglob(name))[0]).read_text("utf-8")
    (path := tmp_path / sample.name).write_text((text + "\n") * 40, encoding, newline="\r\n")
    whole = read()
    for size in 4001, 6007:
        monkeypatch.setattr("holdem_env.files.PIECE_BYTES", size)
        assert path.stat().st_size > 2 * size and read() == whole
