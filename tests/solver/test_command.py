import json
import re

import pytest
from PIL import Image

from holdem_solver.cfr.solver import Solver
from tests.command import holdem, refusal, report
from tests.solver.support import IP, OOP, TO_RIVER

RIVER = ["--line", TO_RIVER, "--board", "2c2d7h8s3c"]
TOY = [*RIVER, "--oop", "aa, qq", "--ip", "KK", "--sizes", "100%", "--max-raises", "1"]


def run(*arguments):
    done = holdem(*arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done.stdout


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
    assert "KsKh      1.000     33%  50.0% (0.0000)  50.0% (" in run(
        "solve", "--load", file, "--then", "r4", "--cards", "KhKs"
    )
    assert "short of the target" in run("solve", *TOY, "--max-iterations", "2")


def test_a_solutions_file_names_it_as_an_agent(tmp_path):
    file = tmp_path / "toy.solution"
    solved = report("solve", *TOY, "--target", "0.01", "--save", file)["strategy"]["holdings"]
    asked = report("ask", file, *RIVER, "--cards", "QsQh")["actions"]
    assert [each["probability"] for each in asked] == pytest.approx(solved["QsQh"])
    assert report("chart", file, *RIVER, "--weighted")["range"] == "AA,QQ"
    graded = report("solve", "--load", file, "--agent", file)["grade"]
    assert graded["values"][1] == pytest.approx(1, abs=0.01)
    assert "plays only from its spot" in refusal("ask", file, "--cards", "AA")


def test_an_agent_is_graded_on_its_own_ranges_or_on_those_given():
    graded = run("solve", *TOY, "--agent", "call", "--json")["grade"]
    # The aces move in and are called. The kings win half the pots, and would lose by betting.
    assert graded["values"] == pytest.approx([(4 + 198) / 2, 2])
    assert graded["leaks"][0]["action"] == "all-in 198"
    printed = run("solve", *RIVER, "--agent", "call", "--target", "5")
    assert re.search(r"exploitable here for \d,\d{3}% of the pot", printed)
    assert printed.count("1,081.0") == 2 and "Where the agent loses most" in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--oop", "AA,AKx"], "--oop: cannot read 'AKx'"),
        (["--ip", ""], "--ip: the range '' is empty"),
        (["--ip", "2c2d,2c2h"], "ip: the board rules out the whole range '2h2c,2d2c'"),
        (["--oop", "@nowhere.txt"], "--oop: cannot read nowhere.txt"),
        (["--sizes", "half"], "--sizes: 'half' is no raise size"),
        (["--sizes", "33,75"], "--sizes: a size of 33 would bet 33 pots; write 33%"),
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
    assert re.search(message, refusal("solve", *RIVER, *options))


@pytest.mark.parametrize(
    ("sizes", "bets", "moved"),
    [
        ("33%,75 %", [4, 9], []),
        ("0.1,2500%", [4, 194], ["10% of the pot (1) is moved to the legal least, 4", "most, 194"]),
    ],
)
def test_sizes_may_be_percentages_and_a_moved_one_is_told(sizes, bets, moved):
    spot = ["--line", "r6 c / k k / k k", "--board", "2c2d7h8s3c", "--oop", "AA", "--ip", "KK"]
    done = holdem("solve", *spot, "--sizes", sizes, "--json")
    assert [each["amount"] for each in json.loads(done.stdout)["strategy"]["actions"][1:]] == bets
    assert done.stderr.count("moved") == len(moved) and all(text in done.stderr for text in moved)


def test_an_interrupted_solve_is_saved_and_shown(tmp_path, monkeypatch):
    def iterate(solver, usual=Solver.iterate):
        if solver.iterations == 3:
            raise KeyboardInterrupt
        usual(solver)

    monkeypatch.setattr(Solver, "iterate", iterate)
    done = holdem("solve", *TOY, "--save", tmp_path / "toy.solution")
    assert done.returncode == 130 and "after 3 iterations" in done.stdout
    assert report("solve", "--load", tmp_path / "toy.solution")["iterations"] == 3


@pytest.mark.parametrize(
    "command",
    [
        ["solve", *TOY],
        ["ask", "call", "--cards", "AA"],
        ["chart", "call"],
        ["exploit", "fold", "--hands", "4"],
    ],
)
def test_the_table_is_named(command):
    assert "pot-limit" in run(*command, "--table", "pot-limit")
    assert report(*command, "--table", "pot-limit")["table"] == "pot-limit"


def test_a_chart_can_weigh_by_the_agents_range():
    spot = ["chart", "equity", "--line", "r6 r18", "--json"]
    plain, weighted = run(*spot), run(*spot, "--weighted")
    assert len(plain["hands"]) == 169 and plain["actions"][0]["probability"] > 0.1
    assert weighted["weights"] == dict.fromkeys(["AA", "KK", "QQ"], 1.0)
    assert weighted["range"] == "QQ+" and weighted["actions"][0]["probability"] == 0
