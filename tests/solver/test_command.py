import json
import re

import pytest
from PIL import Image
from typer.testing import CliRunner

from holdem_cli.main import app
from holdem_env import HoldemError
from tests.command import report
from tests.solver.support import IP, OOP, TO_RIVER

RIVER = ["--line", TO_RIVER, "--board", "2c2d7h8s3c"]
TOY = [*RIVER, "--oop", "aa, qq", "--ip", "KK", "--sizes", "100%", "--max-raises", "1"]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


def test_the_command_gives_the_published_value(tmp_path):
    table = tmp_path / "table.toml"
    table.write_text("small_blind = 250\nbig_blind = 500\nbig_bet = 500\nstacks = 10000")
    (tmp_path / "ip.txt").write_bytes(IP.replace(",", "\r\n").encode("utf-8-sig"))
    spot = ["--table", table, "--line", TO_RIVER, "--board", "Ah Jc 6s 6d Td"]
    ranges = ["--oop", OOP, "--ip", f"@{tmp_path / 'ip.txt'}"]
    found = report("solve", *spot, *ranges, "--sizes", "0.5,1,max", "--target", "0.1")
    assert found["values"] == pytest.approx([707.78, 292.22], abs=0.5)
    assert 0 < found["exploitability"] <= 0.1 and found["iterations"] > 100 and found["seconds"] > 0
    labels = [action["label"] for action in found["strategy"]["actions"]]
    assert labels == ["check", "bet 500", "bet 1,000", "all-in 9,500"]


def test_a_solution_is_printed_drawn_saved_and_asked(tmp_path):
    file, picture = tmp_path / "toy.solution", tmp_path / "toy.png"
    printed = run("solve", *TOY, "--target", "0.01", "--save", file, "--out", picture)
    assert re.search(r"out of position +12.0 +3.000\d +75.0%", printed)
    assert re.search(r"bet 4 +75.0%", printed)
    assert min(Image.open(picture).size) > 500
    grid = run("solve", "--load", file)
    assert "R100" in grid and "Over the range" in grid
    assert "KsKh      1.000  50.0%   50.0%" in run(
        "solve", "--load", file, "--then", "r4", "--cards", "KhKs"
    )
    assert "short of the target" in run("solve", *TOY, "--max-iterations", "2")


def test_an_agent_is_graded_on_its_own_ranges_or_on_those_given():
    graded = run("solve", *TOY, "--agent", "call", "--json")["grade"]
    # The aces move in and are called. The kings win half the pots, and would lose by betting.
    assert graded["values"] == pytest.approx([(4 + 198) / 2, 2])
    assert graded["leaks"][0]["action"] == "all-in 198"
    printed = run("solve", *RIVER, "--agent", "call", "--target", "5")
    assert printed.count("1,081.0") == 2 and "Where the agent loses most" in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--oop", "AA,AKx"], "--oop: cannot read 'AKx'"),
        (["--ip", ""], "--ip: the range '' is empty"),
        (["--ip", "2c2d,2c2h"], "ip: the board rules out the whole range '2h2c,2d2c'"),
        (["--oop", "@nowhere.txt"], "--oop: cannot read nowhere.txt"),
        (["--sizes", "half"], "--sizes: 'half' is no raise size"),
        (["--river-sizes", ","], "--river-sizes: ',' lists no size"),
        (["--then", "k k"], "--then and --deal: the line ends the hand"),
        (["--then", "r5"], "--then and --deal: action 1 .* not in the solved tree"),
        (["--oop", "AA", "--cards", "KK"], "the player to act has none of 'KK'"),
        (["--save", "."], "it is a folder"),
        (["--out", "grid.gif"], ".png, .svg or .pdf"),
        (["--load", "x.solution"], "--line does not go with --load"),
        (["--memory", "0.00001"], "To make it smaller"),
        (["--agent", "raise"], "never takes action 2"),
    ],
)
def test_bad_input_is_refused_before_solving(options, message, monkeypatch):
    monkeypatch.setattr("holdem_solver.solving._iterate_to", None)
    with pytest.raises(HoldemError, match=message):
        run("solve", *RIVER, *options)


def test_a_chart_can_weigh_by_the_agents_range():
    spot = ["chart", "equity", "--line", "r6 r18", "--json"]
    plain, weighted = run(*spot), run(*spot, "--weighted")
    assert len(plain["hands"]) == 169 and plain["actions"][0]["probability"] > 0.1
    assert weighted["weights"] == dict.fromkeys(["AA", "KK", "QQ"], 1.0)
    assert weighted["range"] == "QQ+" and weighted["actions"][0]["probability"] == 0
