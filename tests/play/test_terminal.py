import io
import sys
from pathlib import Path

import pytest

from holdem_env.histories import read_histories
from tests.play.support import cards_in, run, session_of

HANDS = Path(__file__).with_name("hands.phhs")


@pytest.fixture
def play(monkeypatch, capsys):
    """Runs `holdem play` with these lines typed in, where the web extra cannot be imported."""
    for name in ("starlette", "uvicorn"):
        monkeypatch.setitem(sys.modules, name, None)

    def played(typed, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        return run(capsys, "play", *arguments)

    return played


def test_a_hand_is_played_in_text_without_the_extra(play, tmp_path):
    typed = ["what", "r 3", "k", "h", "Raise to 6", "q"]
    out = tmp_path / "hands.phhs"
    code, text, _ = play(typed, "fold", "--terminal", "--seed", 0, "--record", out)
    assert code == 0
    assert text.startswith("Table: no-limit\n")
    assert "'what' is not an action" in text
    assert text.count("Legal now: fold, call 1, raise to 4..200") == 3
    assert "fold would play" in text
    assert text.endswith("Session: +2 (+1.0 bb) in 1 hand\n")
    assert cards_in(text) == set(session_of("fold").hand.hole_cards[0])
    assert [replay.payoffs for replay in read_histories(out)] == [[-2, 2]]


def test_a_call_for_the_whole_stack_says_all_in_and_the_rake_is_named(play, tmp_path):
    (tmp_path / "table.toml").write_text("stacks = [6, 200]\nrake = 0.1\n")
    _, text, _ = play(["c", "c"], "raise", "--terminal", "--table", tmp_path / "table.toml")
    assert "call 4 (all-in) >" in text
    assert "heads-up, rake 10%" in text
    assert "The rake is 1\n" in text


def test_the_end_of_input_leaves_the_table(play):
    code, text, _ = play(["c"], "call", "--terminal")
    assert code == 0
    assert "Flop" in text
    assert text.endswith("in 0 hands\n")


def test_a_history_is_shown_in_text_and_names_stay_text(play):
    code, text, _ = play([""] * 4, "--history", HANDS, "--terminal")
    assert code == 0
    assert "Three raises to 0.70" in text
    assert "Hand 5. Skipped" in text
    assert "\x1b" not in text


def test_without_the_extra_the_browser_table_says_what_to_do(play):
    code, _, error = play([], "call")
    assert code == 2
    assert "`web` extra" in error
    assert "--terminal" in error


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["eqity"], "equity"),
        ([HANDS], "--history"),
        (["call", "--history", HANDS], "takes no agents"),
        (["--history", "absent.phhs"], "cannot read"),
        (["call", "--out", HANDS], "exists already"),
        (["call", "--out", "hands.txt"], ".phhs"),
        (["call", "--out", HANDS / "hands.phhs"], "cannot write"),
        (["call", "--timeout", "nan"], "--timeout"),
    ],
)
def test_bad_options_are_named(play, arguments, words):
    code, _, error = play([], "--terminal", *arguments)
    assert code == 2
    assert words in error
