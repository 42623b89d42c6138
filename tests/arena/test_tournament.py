import csv
import json
import os
import signal
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest

from holdem_arena.tournament.places import place_shares
from holdem_arena.tournament.round_robin import runoff_ranks
from holdem_arena.tournament.run import run_tournament
from holdem_cli.standings import print_tournament
from holdem_env import HoldemError
from holdem_env.histories import read_histories
from tests.arena.support import EXAMPLES, wait_for, write
from tests.command import HOLDEM, holdem

NAMES = ["<b>x</b>", "=1+1", "[red]a\x1b[2J", 'ü;@"&']
LEAGUE = {
    "name": "<script>alert(1)</script>",
    "hands": 1200,
    "match_hands": 500,
    "entrants": [
        {"name": name, "agent": agent}
        for name, agent in zip(NAMES, ["fold", "raise", "call", "equity"], strict=True)
    ],
}


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    folder = tmp_path_factory.mktemp("league")
    return run_tournament(LEAGUE, folder, workers=1), folder


def test_standings_are_the_mean_of_the_cross_table(league):
    result, _ = league
    assert [player.name for player in result.players] == NAMES
    totals = [result.players[number].total_bb for number in result.order]
    assert totals == sorted(totals, reverse=True)
    assert (result.players[3].rank, result.players[3].runoff_rank) == (1, 1)
    for player, row, curve in zip(result.players, result.cross_table, result.winnings, strict=True):
        assert player.bb_per_100 == pytest.approx(np.mean([cell.value for cell in row if cell]))
        assert player.hands == result.played[-1] == 3600
        assert player.total_bb == pytest.approx(curve[-1], abs=0.01)


def test_the_cross_table_marks_what_is_significant(league):
    table = league[0].cross_table
    assert (table[0][1].value, table[1][0].value, table[0][1].significant) == (-75, 75, True)
    assert (table[1][2].value, table[1][2].significant) == (0, False)
    assert table[0][0] is None


def test_run_off_ignores_what_was_won_from_those_already_out():
    # 0 fleeces 3 and so has the best total, but loses to both 1 and 2.
    wins = {(0, 1): -2, (0, 2): -1, (0, 3): 100, (1, 2): 1, (1, 3): 5, (2, 3): 5}
    assert runoff_ranks({pair: (won, -won) for pair, won in wins.items()}, 4) == [3, 1, 2, 4]
    assert runoff_ranks({(0, 1): (0, 0)}, 2) == [1, 1]
    assert runoff_ranks({(0, 1, 2): (1, -3, 2)}, 3) == [2, 3, 1]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data)


def test_names_stay_text_in_every_output(league, capsys):
    result, folder = league
    shown = [name.replace("\x1b", "\\x1b") for name in NAMES]
    print_tournament(result)
    terminal = capsys.readouterr().out
    assert all(name in terminal for name in shown)
    assert "\x1b" not in terminal
    assert json.loads((folder / "results.json").read_text()) == result.to_dict()
    for file, column in (("standings.csv", "name"), ("cross_table.csv", "opponent")):
        rows = csv.DictReader((folder / file).read_text("utf-8").splitlines())
        assert {row[column] for row in rows} == set(shown) - {"=1+1"} | {"'=1+1"}
    page = Page((folder / "report.html").read_text("utf-8"))
    assert {*shown, LEAGUE["name"]} <= set(page.texts)
    assert not {"b", "script", "link", "img"} & set(page.tags)
    assert not {"src", "href"} & page.attributes
    assert page.tags.count("polyline") == 8  # a curve and a key for each player


def test_only_missing_damaged_or_changed_matches_are_played_again(league, tmp_path):
    result, folder = league
    (tmp_path / "matches").mkdir()
    for number, file in enumerate(sorted((folder / "matches").iterdir())):
        text = file.read_text()
        spoilt = {0: text[:50], 1: text.replace('"counts":[[', '"counts":[[1'), 2: "[]"}
        (tmp_path / "matches" / file.name).write_text(spoilt.get(number, text))

    def run(config, **options):
        calls = []
        again = run_tournament(config, tmp_path, progress=lambda *c: calls.append(c), **options)
        return again, calls[0]

    assert run(LEAGUE) == (result, (15, 18))
    larger, start = run(LEAGUE | {"entrants": [*LEAGUE["entrants"], "fold"]}, workers=1)
    assert (start, larger.cross_table[3][2]) == ((18, 30), result.cross_table[3][2])
    pair = LEAGUE | {"entrants": LEAGUE["entrants"][:2]}
    assert run(pair)[1] == (3, 3)
    assert run(pair | {"seed": 1}, workers=1)[1] == (0, 3)
    assert run(pair, fresh=True, workers=1)[1] == (0, 3)


def test_after_a_kill_the_same_command_gives_the_same_standings(tmp_path):
    # While `hold` exists the last entrant never answers, so the run cannot end before the kill.
    source = """
        import os, time
        class Bot:
            def act(self, view):
                while os.path.exists("hold"):
                    time.sleep(0.05)
                return 1
    """
    write(tmp_path / "held.py", source)
    (tmp_path / "hold").touch()
    text = """
        hands = 40
        match_hands = 20
        trusted = true
        secret = "the same in both runs"
        entrants = ["random", "equity", "held.py:Bot"]
        clock = { bank = 600, start = 600 }
    """
    config = write(tmp_path / "cup.toml", text)
    command = ["tournament", "cup.toml", "--json"]
    with subprocess.Popen([*HOLDEM, *command], cwd=tmp_path) as process:
        wait_for(lambda: len(list(tmp_path.glob("runs/cup-results/matches/*.json"))) > 1)
        os.kill(process.pid, signal.SIGKILL)
    (tmp_path / "hold").unlink()
    assert not (tmp_path / "runs/cup-results/results.json").exists()
    resumed = holdem(*command, cwd=tmp_path)
    assert "2 of 6 matches were saved" in resumed.stderr
    assert json.loads(resumed.stdout) == run_tournament(config, workers=1).to_dict()


def test_larger_tables_seat_every_group_and_record_every_hand(tmp_path):
    config = {"table": {"num_players": 3}, "hands": 30, "entrants": ["random"] * 3 + ["fold"]}
    unrecorded = run_tournament(config, tmp_path, workers=1)
    result = run_tournament(config, tmp_path, workers=1, record=tmp_path / "all.phhs")
    assert result == unrecorded
    assert [player.name for player in result.players][:2] == ["random", "random (2)"]
    replays = list(read_histories(tmp_path / "all.phhs"))
    assert [replay.status for replay in replays] == ["matched"] * 120
    won = sum(
        list(replay.hands())[-1].payoffs[replay.players.index("random")]
        for replay in replays
        if "random" in replay.players
    )
    assert result.players[0].raw_bb_per_100 == pytest.approx(100 * won / 2 / 90)
    assert result.cross_table[0][3].value == -result.cross_table[3][0].value


def test_freeze_outs_follow_the_schedule_and_pay_out_every_prize(tmp_path):
    config = {
        "format": "Freeze out",
        "table": {"stacks": 40},
        "games": 25,
        "prizes": [70, 30],
        "blind_schedule": [
            {"small_blind": 1, "big_blind": 2, "hands": 2},
            {"small_blind": 5, "big_blind": 10, "ante": 1},
        ],
        "entrants": ["fold", "raise", "equity"],
    }
    result = run_tournament(config, tmp_path, workers=1, record=tmp_path / "all.log")
    assert sum(player.mean_prize for player in result.players) == pytest.approx(100)
    assert sum(player.mean_place for player in result.players) == pytest.approx(6)
    folder = result.players[0]
    assert (folder.places[0].share, folder.games, result.games_cut_short) == (0, 25, 0)
    assert all(place.low <= place.share <= place.high > place.low for place in folder.places)
    assert result.cross_table[1][0].value + result.cross_table[0][1].value == pytest.approx(1)
    hands = [list(replay.hands())[-1] for replay in read_histories(tmp_path / "all.log")]
    assert [hand.table.big_blind for hand in hands[:3]] == [2, 2, 10]
    assert sum(max(hand.stacks) == 120 for hand in hands) == 25
    assert "place_3_high" in (tmp_path / "standings.csv").read_text()


def test_a_freeze_out_that_cannot_end_goes_by_chips_and_ties_share():
    config = {"format": "freeze-out", "games": 3, "max_hands": 4, "entrants": ["fold", "fold"]}
    result = run_tournament(config)
    assert result.games_cut_short == 3
    assert [(p.rank, p.mean_place, p.mean_prize) for p in result.players] == [(1, 1.5, 0.5)] * 2
    shares = place_shares(np.array([[2, 1, 2]]))
    assert shares.tolist() == [[[0, 0.5, 0.5], [1, 0, 0], [0, 0.5, 0.5]]]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"entrants": ["call"]}, "2 to 100 entrants"),
        ({"entrants": "call"}, "give a list"),
        ({"entrants": ["call", "equty"]}, "entrant 'equty'.*no built-in agent"),
        ({"entrants": ["call", "gone.py:Bot"]}, "there is no file"),
        ({"entrants": ["call", "no_such_module:Bot"]}, "there is no module"),
        ({"entrants": ["call", f"{EXAMPLES}/pot_odds_bot.py:PotOdds"]}, "has no 'PotOdds'"),
        ({"entrants": ["call", {"command": ["./gone"]}]}, "no program that can be run"),
        ({"entrants": ["call", {"agent": "call", "port": 9}]}, "exactly one of"),
        ({"entrants": ["call", {"agnet": "call"}]}, "did you mean 'agent'"),
        ({"entrants": [{"name": "a", "agent": "call"}] * 2}, "two entrants have the name 'a'"),
        ({"entrants": ["call"] * 40, "table": "six-max", "budget": 10**9}, "the limit is 20,000"),
        ({"table": "six-max"}, "seats 6 players, and there are 2"),
        ({"table": {"num_players": 3, "stacks": [9, 0, 9]}}, "no stack of 0"),
        ({"table": 5}, "a table is a preset"),
        ({"hands": 0}, "hands: must be a whole number"),
        ({"format": "swiss"}, "is no format"),
        ({"games": 5}, 'games belongs to format = "freeze-out"'),
        ({"clock": {"bank": 0}}, "bank: should be greater than 0"),
        ({"format": "freeze-out", "table": "acpc-limit"}, "stacks that can run out"),
        ({"format": "freeze-out", "prizes": [3, 2, 1]}, "3 for 2 places"),
        ({"format": "freeze-out", "entrants": ["call", {"port": 9}]}, "round-robins only"),
    ],
)
def test_a_bad_config_is_refused_by_name(keys, message):
    with pytest.raises(HoldemError, match=message):
        run_tournament({"entrants": ["call", "fold"]} | keys, workers=1)


@pytest.mark.parametrize(
    ("name", "smaller"),
    [("tournament", ("hands = 2000", "hands = 200")), ("freeze_out", ("games = 40", "games = 4"))],
)
def test_the_example_configs_enter_the_example_bot(tmp_path, name, smaller):
    bot = write(tmp_path / "pot_odds_bot.py", (EXAMPLES / "pot_odds_bot.py").read_text())
    assert len(bot.read_text().splitlines()) <= 20
    text = (EXAMPLES / f"{name}.toml").read_text()
    assert smaller[0] in text
    config = write(tmp_path / "example.toml", text.replace(*smaller))
    done = holdem("tournament", config, "--out", tmp_path / "out")
    assert "Pot odds" in done.stdout, done.stderr
    entered = json.loads((tmp_path / "out/results.json").read_text())["players"][0]
    assert entered["rank"] <= 3
    assert not any(entered["faults"].values())
