import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from holdem_arena.acpc import AcpcDealer
from holdem_cli.main import app
from holdem_env.histories import read_histories
from tests.formats.support import SAMPLES, sample

LOG = SAMPLES / "three-handed.log"


def holdem(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_replay_counts_the_hands_of_every_file(tmp_path):
    (omaha := tmp_path / "omaha.phh").write_text("variant = 'PO'\n")
    result = holdem("replay", SAMPLES / "online-style.phhs", LOG, omaha, "--json")
    report = json.loads(result.stdout)
    assert [report[key] for key in ("hands", "matched", "mismatched", "skipped")] == [8, 7, 0, 1]
    assert result.exit_code == 0 and "Omaha" in str(report["skip_reasons"])


def test_replay_names_the_hand_and_the_action_at_fault(tmp_path):
    text = (
        (SAMPLES / "online-style.phhs").read_text().replace("p1 cbr 6", "p1 cbr 1 # \\u001b[2J", 1)
    )
    (path := tmp_path / "hands.phhs").write_text(text)
    result = holdem("replay", path)
    assert result.exit_code == 1 and "\x1b" not in result.stdout
    assert "hands.phhs:12: hand 2, action 10 'p1 cbr 1 #" in result.stdout
    assert "a raise here is to 2..175" in result.stdout


def test_replay_goes_on_after_a_file_that_it_cannot_read(tmp_path):
    result = holdem("replay", tmp_path / "absent.phhs", LOG, "--json")
    assert (result.exit_code, json.loads(result.stdout)["matched"]) == (2, 3)
    assert "cannot read" in result.stderr and "absent.phhs" in result.stderr


def test_replay_takes_a_folder_and_goes_on_after_another_sites_file(tmp_path):
    (tmp_path / "march").mkdir()
    text = (SAMPLES / "irregular/site-text.txt").read_text()
    (tmp_path / "march/wrong.txt").write_text(text.replace("collected $0.25", "collected $0.20"))
    (tmp_path / "a.txt").write_text("Winamax Poker - CashGame - HandId: #1-2-3")
    (tmp_path / "b.ohh").write_text((SAMPLES / "irregular/ohh.ohh").read_text())
    result = holdem("replay", tmp_path, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["matched"]) == (2, 1) and "Winamax" in result.stderr
    assert [found["file"] for found in report["mismatches"]] == [str(tmp_path / "march/wrong.txt")]


def players_of(*files):
    report = json.loads(holdem("replay", *files, "--json").stdout)
    return {player.pop("name"): player for player in report["players"]}


def test_replay_sums_up_each_player_whatever_the_seat():
    players = players_of(LOG)
    nets = [(name, player["net"], player["hands"]) for name, player in players.items()]
    assert nets == [("cy", 19_300, 3), ("bo", 725, 3), ("ann", -20_025, 3)]
    # bo made 7.5, -0.5 and 0.25 big blinds, and Student's t for three is 4.3027.
    assert players["bo"]["bb_per_100"] == pytest.approx(241.67, abs=0.01)
    assert players["bo"]["ci95"] == pytest.approx(4.3027 * 441.82 / 3**0.5, abs=0.1)
    *_, row, _, _, _, _, counts = holdem("replay", LOG).stdout.splitlines()
    assert row.split()[:6] == ["bo", "3", "+725", "+241.7", "±", "1,097.6"]
    assert counts.startswith("3 hands: 3 matched")


@pytest.mark.parametrize("table", ["six-max", "limit"])
def test_the_summary_of_a_recorded_match_is_the_matchs_own(tmp_path, table):
    agents = ["random", "call", "raise", "fold", "random", "random"][: 2 if table == "limit" else 6]
    options = ["--table", table, "--hands", 120, "--record", tmp_path / "a.phhs", "--json"]
    match = json.loads(holdem("match", *agents, *options).stdout)
    replayed = sorted(players_of(tmp_path).values(), key=lambda player: player["bb_per_100"])
    played = sorted(match["players"], key=lambda player: player["raw_bb_per_100"])
    assert len(replayed) == len(agents)
    assert json.loads(holdem("replay", tmp_path, "--json").stdout)["table"] == table
    for ours, theirs in zip(replayed, played, strict=True):
        assert ours["bb_per_100"] == pytest.approx(theirs["raw_bb_per_100"])
        for key in ("vpip", "pfr", "three_bet", "aggression", "showdown"):
            assert ours[key] == pytest.approx(theirs[key]), key


def test_the_summary_is_in_the_files_money_after_the_rake_and_one_hand_gives_no_win_rate():
    players = players_of(SAMPLES / "irregular/rake.phh")
    assert {name: each["net"] for name, each in players.items()} == {"p1": -1, "p2": -6, "p3": 6.35}
    assert players["p3"]["bb_per_100"] is players["p3"]["ci95"] is None


def test_the_summary_says_what_it_leaves_out(tmp_path, monkeypatch):
    monkeypatch.setattr("holdem_cli.commands.replay.MOST_PLAYERS_PRINTED", 2)
    (path := tmp_path / "match.log").write_text(LOG.read_text().replace("|750|", "|751|"))
    said = holdem("replay", path).stdout
    assert "Results of 2 hands at acpc-no-limit with num_players = 3 (left out: 1 damaged" in said
    assert "2 of 3 players" in said and "\nann " not in said
    assert players_of(path)["bo"]["net"] == -25


def test_no_sum_mixes_units_or_counts_a_hand_twice(tmp_path):
    dollars = sample("irregular/site-text.txt")
    euros = dollars.replace("$", "€").replace("USD", "EUR").replace("Hand #", "Hand #1")
    chips = sample("dialects/converter-wording.txt").replace("ada", "mossy_gate")
    for name, text in {"a": dollars + euros + chips, "a (copy)": dollars}.items():
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    report = json.loads(holdem("replay", tmp_path, "--json").stdout)
    rows = [
        (p["unit"], p["hands"], p["net"]) for p in report["players"] if p["name"] == "mossy_gate"
    ]
    assert rows == [("EUR", 1, 0.15), ("USD", 1, 0.15), ("tournament chips", 1, 170)]
    assert (report["summed_up"], report["duplicates"], report["table"]) == (3, 1, None)
    said = holdem("replay", tmp_path).stdout
    assert "+0.15 EUR" in said and "+170 tournament chips" in said and "1 read before" in said


def test_the_summary_has_what_a_player_who_cashed_out_took_home():
    players = players_of(SAMPLES / "dialects/stars-cash-out.txt")
    assert {name: each["net"] for name, each in players.items()} == {"ada": 28, "bo": -50}


def test_chips_that_vanish_with_no_stated_rake_are_reported():
    unstated, stated = SAMPLES / "irregular/rake.phh", SAMPLES / "ggpoker.txt"
    assert json.loads(holdem("replay", unstated, stated, "--json").stdout)["missing"] == {
        "chips": 0.65
    }
    assert "0.65 chips went missing" in " ".join(holdem("replay", unstated).stdout.split())


@pytest.mark.parametrize(
    ("names", "nets"),
    [
        (["Hero", "", " "], {"Hero": -1, "p2": -6, "p3": 6.35}),
        (["p2", "", ""], {"p2": -1, "p2 (unnamed)": -6, "p3": 6.35}),
    ],
)
def test_unnamed_players_stay_apart(tmp_path, names, nets):
    (path := tmp_path / "a.phh").write_text(f"{sample('irregular/rake.phh')}players = {names}")
    assert {name: each["net"] for name, each in players_of(path).items()} == nets


def test_a_match_is_recorded_as_pokerstars_text(tmp_path):
    result = holdem("match", "random", "random", "--hands", "20", "--record", tmp_path / "a.txt")
    assert result.exit_code == 0
    assert [(r.checked, r.unit) for r in read_histories(tmp_path)] == [(True, "chips")] * 20


def test_the_viewer_steps_through_a_folder_of_every_format():
    shown = CliRunner().invoke(
        app, ["play", "--terminal", "--history", str(SAMPLES / "irregular")], input="\n" * 500
    )
    assert shown.exit_code == 0
    for words in ("mossy_gate wins 0.25", "Basil wins 2", "p3 wins 12.35", "Board 2"):
        assert words in shown.stdout


def test_connect_plays_at_the_port_that_dealer_prints(tmp_path):
    table = ["--table", str(SAMPLES / "heads-up.game"), "--json"]
    options = ["--hands", "30", "--bank", "60", "--wait", "60", "--record", tmp_path / "match.log"]
    command = [sys.executable, "-m", "holdem_cli", "dealer", "port:0", "fold", *table, *options]
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True) as dealer:
        port = next(line for line in dealer.stderr if line.strip().isdigit())
        client = json.loads(holdem("connect", "raise", "127.0.0.1", port.strip(), *table).stdout)
        report = json.loads(dealer.communicate()[0])
    assert (client["hands"], client["chips"]) == (30, 45)
    assert [(p["chips"], p["bb_per_100"]) for p in report["players"]] == [(45, 75), (-45, -75)]
    assert [replay.checked for replay in read_histories(tmp_path / "match.log")] == [True] * 30


def test_a_dealer_that_is_stopped_keeps_the_hands_so_far(tmp_path, monkeypatch):
    play_hand, dealt = AcpcDealer.play_hand, []

    def interrupted(dealer):
        if len(dealt) == 3:
            raise KeyboardInterrupt
        dealt.append(play_hand(dealer))
        return dealt[-1]

    monkeypatch.setattr(AcpcDealer, "play_hand", interrupted)
    assert holdem("dealer", "call", "raise", "--record", tmp_path / "match.log").exit_code
    assert [replay.checked for replay in read_histories(tmp_path / "match.log")] == [True] * 3
