import json
import subprocess
import sys

from typer.testing import CliRunner

from holdem_arena.acpc import AcpcDealer
from holdem_cli.main import app
from holdem_env.histories import read_histories
from tests.formats.support import SAMPLES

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


def test_a_match_is_recorded_as_pokerstars_text(tmp_path):
    result = holdem("match", "random", "random", "--hands", "20", "--record", tmp_path / "a.txt")
    assert result.exit_code == 0
    assert [replay.checked for replay in read_histories(tmp_path)] == [True] * 20


def test_the_viewer_steps_through_a_folder_of_every_format():
    shown = CliRunner().invoke(
        app, ["play", "--terminal", "--history", str(SAMPLES / "irregular")], input="\n" * 500
    )
    assert shown.exit_code == 0
    for words in ("mossy_gate wins 0.25", "Basil wins 2", "p3 wins 12.35", "2 boards were dealt"):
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
