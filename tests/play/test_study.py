import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from holdem_cli.study.decision import caption, choices, find_decision, play_of
from holdem_env import Hand, HoldemError, Range, TableConfig
from holdem_env.cards.starting_hands import GRID, read_holding
from tests.command import holdem, report
from tests.play.support import run

NO_LIMIT, SIX_MAX = TableConfig.load("no-limit"), TableConfig.load("six-max")
PICKY = """
from holdem_env import RaiseTo

class Picky:
    def act(self, view):
        print("thinking")
        (a, suit), (b, other_suit) = view.hole_cards
        return RaiseTo(7) if a == b else 1 if suit == other_suit else 0
"""


@pytest.fixture
def picky(tmp_path):
    """Raises pairs, calls with suited hands and folds the rest."""
    (tmp_path / "picky.py").write_text(PICKY)
    return f"{tmp_path / 'picky.py'}:Picky"


@pytest.mark.parametrize(
    "line",
    [
        "r6 c / k r6",
        "r6c/cr6",
        "R 3bb, C, X, B 50%",
        "raise pot; call / check, bet to 6",
        " raises to 6 - calls/checks - bets 6 ",
    ],
)
def test_a_line_may_be_written_in_many_ways(line):
    assert find_decision(NO_LIMIT, line, board="2c 7d 9h").line == "r6 c / k r6"


@pytest.mark.parametrize(
    ("table", "line", "position", "told"),
    [
        ("no-limit", "", "sb", "BTN first to act; pot 3"),
        ("limit", "rr", None, "BTN after BTN raise 4, BB raise 6; pot 10"),
        ("push-fold", "all-in", "big blind", "BB after BTN raise 20; pot 22"),
        ({"num_players": 3, "stacks": [9, 0, 9]}, "", "sb", "BTN first to act; pot 3"),
        ("six-max", "", "co", "CO after UTG fold, HJ fold; pot 150"),
        ("six-max", "r1,000", "CO", "CO after UTG raise 1000, HJ fold; pot 1,150"),
    ],
)
def test_a_line_and_a_position_lead_to_a_spot(table, line, position, told):
    assert caption(find_decision(TableConfig.load(table), line, position)) == told


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"line": "r3"}, r"action 1, 'r3'.*raise to 4\.\.200"),
        ({"line": "k"}, "not legal"),
        ({"line": "c f"}, "action 2"),
        ({"line": "r"}, "give the raise a size"),
        ({"line": "r2.25bb"}, "4.5 is not a whole number"),
        ({"line": "r6 z"}, "cannot read the line from 'z'"),
        ({"line": "r6 /"}, "preflop betting is not over"),
        ({"line": "f"}, "ends the hand"),
        ({"line": "c c"}, "needs 3 cards"),
        ({"line": "c" * 3000}, "at most 2,000"),
        ({"board": "2c7d9h"}, "needs 0 cards"),
        ({"position": "BB"}, "--line"),
        ({"position": "CO"}, "use BB, BTN"),
    ],
)
def test_a_bad_spot_is_explained(keys, words):
    with pytest.raises(HoldemError, match=words):
        find_decision(NO_LIMIT, **keys)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("rrcckfab0126.,% /", max_size=12), st.text("AKT2sdo10 ?", max_size=5))
def test_anything_typed_gives_a_decision_or_a_clear_error(line, cards):
    try:
        state = find_decision(SIX_MAX, line)
        assert state.legal.can_call and len(read_holding(cards, state.board)) == 2
    except HoldemError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("text", "cards"),
    [("AsKd", "As Kd"), ("kas", "Ah Kh"), ("AKo", "Ah Ks"), ("1010", "Ts Th"), ("10h 9H", "Th 9h")],
)
def test_cards_may_be_named_exactly_or_by_their_cell(text, cards):
    assert read_holding(text, ("As",)) == tuple(cards.split())


def test_the_grid_has_suited_hands_above_the_pairs():
    assert [row[:2] for row in GRID[:2]] == [["AA", "AKs"], ["AKo", "KK"]]
    assert len({name for row in GRID for name in row}) == 169


def test_a_policy_is_asked_with_its_own_sizes_and_the_given_cards():
    class Recorder:
        raise_sizes = (1.5, "max")

        def probabilities(self, observations, masks):
            self.seen = observations
            return np.tile([0.1, 0.2, 0.3, 0.4], (len(masks), 1))

    policy, state, held = Recorder(), find_decision(NO_LIMIT, "r6"), Range("AsKd")
    answer = choices(state, play_of(policy, state, held), held)
    assert [c.label for c in answer] == ["fold", "call 4", "raise to 24", "all-in 200"]
    assert [c.probability for c in answer] == pytest.approx([0.1, 0.2, 0.3, 0.4])
    hand = Hand(NO_LIMIT, hole_cards=["AsKd", None])
    hand.raise_to(6)
    assert np.array_equal(policy.seen[0], hand.observe(0)["observation"])


def test_a_chart_leaves_out_what_the_board_rules_out():
    chart = report("chart", "call", "--line", "c c", "--board", "AsAdAh")
    assert set(chart["hands"]) == {name for row in GRID for name in row} - {"AA"}


def test_chart_reports_each_cell_and_weighs_them_by_their_holdings(capsys, picky):
    code, text, _ = run(capsys, "chart", picky, "--json")
    chart = json.loads(text)
    assert (code, chart["position"], len(chart["hands"])) == (0, "BTN", 169)
    assert [action["label"] for action in chart["actions"]] == ["fold", "call 1", "raise to 7"]
    shares = [1326 * action["probability"] for action in chart["actions"]]
    assert shares == pytest.approx([936, 312, 78])
    assert [chart["hands"][name] for name in ("72o", "T9s", "55")] == np.eye(3).tolist()


def test_chart_reads_in_a_terminal_without_colour(capsys, picky):
    rows = [line.split() for line in run(capsys, "chart", picky)[1].splitlines()]
    assert rows[5] == GRID[1]
    assert rows[6] == ["F100", "R100", *["C100"] * 11]


def test_chart_saves_a_picture_in_the_actions_colours(capsys, picky, tmp_path):
    assert run(capsys, "chart", picky, "--out", tmp_path / "chart.PNG")[0] == 0
    counts = {
        rgb: n for n, rgb in Image.open(tmp_path / "chart.PNG").convert("RGB").getcolors(10**5)
    }
    folds, calls, raises = counts[63, 101, 146], counts[47, 138, 92], counts[204, 51, 40]
    assert [folds / raises, calls / raises] == pytest.approx([78 / 13, 78 / 13], rel=0.15)
    assert ".png, .svg or .pdf" in run(capsys, "chart", picky, "--out", tmp_path / "chart.doc")[2]


def test_ask_prints_the_distribution(capsys, picky):
    spot = ["--cards", "AsAd", "--line", "r6 c / k b6", "--board", "Ac7d2h"]
    assert "raise to 30  100.0%" in run(capsys, "ask", "equity", *spot)[1]
    answer = json.loads(run(capsys, "ask", picky, "--cards", "QQ", "--json")[1])
    raising = {"action": "raise", "amount": 7, "label": "raise to 7", "probability": 1.0}
    assert (answer["cards"], answer["actions"][-1]) == ("Qs Qh", raising)


@pytest.mark.parametrize(
    ("cards", "words"), [("AcKd", "given twice"), ("AK", "AKs for suited"), ("As", "two cards")]
)
def test_ask_names_bad_cards(capsys, cards, words):
    code, text, error = run(
        capsys, "ask", "call", "--cards", cards, "--line", "cc", "--board", "Ac7d2h"
    )
    assert (code, text) == (2, "")
    assert words in error


def test_a_long_name_in_another_script_neither_widens_a_chart_nor_warns(tmp_path, recwarn):
    (folder := tmp_path / ("德州扑克" * 5) / ("x" * 150)).mkdir(parents=True)
    (folder / "扑克.py").write_text(
        "from holdem_agents import load_agent\nagent = load_agent('call')"
    )
    widths = []
    for agent in "call", f"{folder}/扑克.py:agent":
        assert holdem("chart", agent, "--weighted", "--out", tmp_path / "a.svg").returncode == 0
        picture = (tmp_path / "a.svg").read_text()
        widths.append(float(re.search(r'width="([\d.]+)pt', picture)[1]))
    assert widths[1] < 1.1 * widths[0] and not recwarn and "as high as its weight" in picture
