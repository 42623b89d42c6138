"""A user's own code plays in a process of its own, which the table outlives."""

import io
import os
import sys

import pytest

from holdem_cli.table.lineup import start_session
from holdem_env import HoldemError, RaiseTo, TableConfig
from tests.play.support import cards_in, run

BOT = """
import os, pathlib

class Bot:
    def __init__(self):
        with open("starts", "a") as starts:
            print(os.getpid(), file=starts)

    def act(self, view):
        print("thinking aloud")
        exec(pathlib.Path("deed").read_text())
        return 1

class Policy:
    def probabilities(self, observations, masks):
        return masks / masks.sum(axis=1, keepdims=True)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(BOT)
    return tmp_path


def answer_to_a_raise(session, folder, deed):
    """Whether the bot calls a raise, after doing the deed, and the remarks on that."""
    (folder / "deed").write_text(deed)
    session.number = 0  # the person has the button, and so acts first
    session._deal()
    session.act(RaiseTo(6))
    session.advance()
    log = (line for frame in session.timeline.frames for line in frame.log)
    return not session.hand.done, [line.text for line in log if line.kind == "remark"]


def test_a_bot_plays_on_after_an_error_or_a_crash_and_the_terminal_says_where(folder, capfd):
    session = start_session(TableConfig(), ["bot.py:Bot"], hint="call", timeout=300)
    called, remarks = answer_to_a_raise(session, folder, "raise KeyError(view.hole_cards)")
    assert (called, remarks) == (False, ["Bot raised KeyError at <string>:1"])
    printed = capfd.readouterr().err
    assert 'bot.py", line 11, in act' in printed
    assert "KeyError: ('??', '??')" in printed
    assert not cards_in(printed) & set(session.hand.hole_cards[1])

    assert answer_to_a_raise(session, folder, "os.abort()") == (False, ["Bot crashed"])
    assert 'bot.py", line 11 in act' in capfd.readouterr().err

    assert answer_to_a_raise(session, folder, "") == (True, [])
    assert "thinking aloud" in capfd.readouterr().err
    session.close()
    starts = [int(pid) for pid in (folder / "starts").read_text().split()]
    assert len(starts) == 2
    with pytest.raises(ProcessLookupError):
        os.kill(starts[1], 0)


def test_a_bot_that_hangs_in_c_is_ended_and_started_again(folder, capfd):
    session = start_session(TableConfig(), ["bot.py:Bot"], hint="call", timeout=0.2)
    for _ in range(2):
        called, remarks = answer_to_a_raise(session, folder, "sum(range(10**18))")
        assert not called
        assert "Bot gave no answer in 0.2 s" in remarks[0]
    session.close()
    assert "most recent call first" in capfd.readouterr().err
    assert len((folder / "starts").read_text().split()) >= 2


def test_a_users_policy_gives_the_hint_from_its_process():
    session = start_session(TableConfig(), ["call"], hint="bot.py:Policy", timeout=300)
    ours = start_session(TableConfig(), ["call"], hint="random", timeout=300)
    assert [c.label for c in session.hint()] == [c.label for c in ours.hint()]
    assert [c.probability for c in session.hint()] == pytest.approx([1 / 7] * 7)
    session.close()


def test_a_bot_that_cannot_be_loaded_is_refused_with_its_traceback(folder, capfd):
    (folder / "bot.py").write_text("import absent_library\n")
    with pytest.raises(HoldemError, match=r"cannot load bot\.py:Bot: ModuleNotFoundError"):
        start_session(TableConfig(), ["bot.py:Bot"], hint="call")
    assert 'bot.py", line 1' in capfd.readouterr().err


def test_a_crash_does_not_end_play_in_the_terminal(folder, monkeypatch, capfd):
    (folder / "deed").write_text("os._exit(1)")
    monkeypatch.setattr(sys, "stdin", io.StringIO("r 6\nq\n"))
    code, text, _ = run(capfd, "play", "bot.py:Bot", "--terminal", "--hint", "call")
    assert code == 0
    assert "Bot crashed" in text
    assert text.endswith("Session: +2 (+1.0 bb) in 1 hand\n")
