"""Wherever hands are played at a raked table, the players together lose the rake."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from holdem_agents import load_agent
from holdem_arena import play_match, run_tournament
from holdem_arena.acpc import AcpcBot, AcpcClient, AcpcDealer
from holdem_env import TableConfig
from holdem_env.histories import read_histories
from tests.play.support import call_down, session_of

RAKED = {"rake": 0.25}  # callers make a pot of 4 chips, and the house takes 1


def test_with_side_pots_the_corrected_result_is_that_of_plain_play():
    table = TableConfig(num_players=3, stacks=[8, 14, 20], rake=0.3, rake_cap=7)
    players = play_match(["call", "raise", "random"], table, 18_000).players
    for player in players:
        assert player.bb_per_100 == pytest.approx(player.raw_bb_per_100, abs=1.5 * player.raw_ci95)
        assert player.raw_ci95 < 10
    assert sum(player.bb_per_100 for player in players) < -200


def test_a_round_robin_stands_on_results_after_the_rake():
    result = run_tournament({"table": RAKED, "entrants": ["call", "call"], "hands": 400})
    assert sum(row.bb_per_100 for row in result.players) == pytest.approx(-50)


def test_a_raked_freeze_out_ends_and_pays_every_prize():
    table = RAKED | {"stacks": 20}
    keys = {"format": "freeze-out", "games": 6, "prizes": [7, 3], "table": table}
    result = run_tournament(keys | {"entrants": ["call", "raise", "random"]})
    assert sum(row.mean_prize for row in result.players) == pytest.approx(10)


def test_the_dealer_and_its_client_count_chips_after_the_rake():
    table = TableConfig(**RAKED)
    client, bot = AcpcClient("call", table), AcpcBot(table, port=0)
    with ThreadPoolExecutor(1) as pool, AcpcDealer([bot, "call"], table, bank=60) as dealer:
        playing = pool.submit(client.play, "127.0.0.1", bot.listen())
        dealer.start(30)
        dealer.play(20)
    playing.result()
    assert sum(player["chips"] for player in dealer.report()["players"]) == -20
    assert client.payoffs == [payoffs[0] for payoffs in dealer.payoffs]


def test_the_browser_table_shows_stacks_and_winnings_after_the_rake(tmp_path):
    table = TableConfig(**RAKED)
    session = session_of(load_agent("call", table), table=table, out=tmp_path / "hands.phhs")
    call_down(session)
    seats = session.timeline.frames[-1].seats
    assert sum(session.winnings) == -1 and sum(int(seat.won or 0) for seat in seats) == 3
    assert [int(seat.stack) - 200 for seat in seats] == session.winnings
    (replay,) = read_histories(tmp_path / "hands.phhs")
    assert sorted(replay.payoffs) == sorted(session.winnings)
