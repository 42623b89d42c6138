"""Users' text cannot steer the terminal, and no encoding makes a command fail."""

import io
import json
import signal
import sys

import pytest

from holdem_cli.main import main
from holdem_cli.output import progress
from holdem_cli.streams import plain_streams
from tests.formats.support import SAMPLES

CODES, SPELT = "\x1b]0;hi\x07\x1b[2J\x9b\r\u202e", r"\x1b]0;hi\x07\x1b[2J\x9b\r\u202e"


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def terminal(monkeypatch, tmp_path):
    """Makes the standard streams a terminal of some encoding, and gives its bytes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm-256color")
    for name in ("NO_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)

    def attach(encoding="utf-8", typed=b""):
        screen = Terminal(io.BytesIO(), encoding, newline="", write_through=True)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding))
        monkeypatch.setattr(sys, "stdout", screen)
        monkeypatch.setattr(sys, "stderr", screen)
        return screen.buffer

    return attach


@pytest.fixture
def holdem(terminal, monkeypatch):
    def run(*arguments, encoding="utf-8", typed=b""):
        screen = terminal(encoding, typed)
        monkeypatch.setattr(sys, "argv", ["holdem", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, screen.getvalue().decode(encoding)

    return run


def steers(text):
    return any(code in text for code in ("\x1b]", "\x07", "\x1b[2J", "\x9b", "\u202e"))


@pytest.mark.parametrize(
    "arguments",
    [
        ["ask", CODES, "--cards", "AsKd"],
        ["chart", "call", "--table", CODES],
        ["compare", CODES],
        ["connect", "call", "127.0.0.1", "1", "--table", CODES],
        ["dealer", "--table", CODES],
        ["exploit", CODES],
        ["match", CODES, "call"],
        ["play", CODES, "--terminal"],
        ["replay", CODES],
        ["solve", "--board", "2c7d9h", "--table", CODES],
        ["tournament", CODES],
        ["train", CODES],
    ],
    ids=lambda arguments: arguments[0],
)
def test_an_error_spells_out_escape_codes(holdem, arguments):
    status, shown = holdem(*arguments)
    assert status == 2 and r"\x1b]0;hi\x07" in shown and not steers(shown)


def test_so_does_one_in_a_file(holdem, tmp_path):
    (tmp_path / "escape.toml").write_text(
        f'table = {json.dumps(CODES)}\nentrants = ["call", "tag"]'
    )
    status, shown = holdem("tournament", "escape.toml")
    assert status == 2 and SPELT in shown and not steers(shown)


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_so_does_a_usage_error(holdem, encoding):
    status, shown = holdem("ask", "call", "--cards", "AsKd", CODES, encoding=encoding)
    assert status == 2 and "hi" in shown and not steers(shown)


def test_so_does_a_traceback(holdem, monkeypatch):
    def crash(*_):
        raise RuntimeError(CODES)

    monkeypatch.setattr("holdem_cli.commands.replay._replay", crash)
    status, shown = holdem("replay", "hands.phhs")
    assert status == 1 and shown.startswith("Traceback") and f"RuntimeError: {SPELT}\n" in shown


def test_a_progress_bar_is_drawn_and_what_is_printed_beside_it_stays_text(terminal):
    screen = terminal()
    with plain_streams(), progress("Dealing"):
        print("\x1b[41mred")
    shown = screen.getvalue().decode()
    assert "\x1b[?25l" in shown and r"\x1b[41mred" in shown and "\x1b[41m" not in shown


def test_a_chart_keeps_its_colours(holdem):
    status, shown = holdem("chart", "call")
    assert status == 0 and "\x1b[" in shown and r"\x1b" not in shown


def test_tabs_line_ends_and_any_script_pass(terminal):
    screen, text = terminal(), "a\tb\r\nÆ 山\u200d♠\n"
    with plain_streams():
        sys.stdout.writelines([text])
    assert screen.getvalue().decode() == text


@pytest.mark.parametrize(
    ("encoding", "spade"), [("ascii", r"\u2660"), ("cp1252", r"\u2660"), ("utf-16", "♠")]
)
def test_what_the_encoding_lacks_is_spelt_out(holdem, tmp_path, encoding, spade):
    text = (SAMPLES / "online-style.phhs").read_text("utf-8")
    (tmp_path / "hands.phhs").write_text(text.replace("p1 cbr 6", "p1 cbr 1 # ♠", 1), "utf-8")
    status, shown = holdem("replay", "hands.phhs", encoding=encoding)
    assert status == 1 and f"p1 cbr 1 # {spade}" in shown and "1 mismatched" in shown


def test_typing_what_is_no_text_does_not_end_a_game(holdem):
    status, shown = holdem("play", "call", "--terminal", typed=b"\xff\xfe\nq\n")
    assert status == 0 and "is not an action" in shown


@pytest.mark.parametrize("command", [["ask", "--cards", "AA", "--samples", "1"], ["chart"]])
def test_what_an_agents_native_code_writes_stays_out_of_the_json(
    command, tmp_path, capfd, monkeypatch
):
    (tmp_path / "loud.py").write_text(
        "import os\nclass Loud:\n    def range_strategy(self, state):\n"
        "        os.write(1, b'thinking')\n        return {1: 1}\n"
    )
    monkeypatch.setattr(sys, "argv", ["holdem", *command, f"{tmp_path / 'loud.py'}:Loud", "--json"])
    with pytest.raises(SystemExit):
        main()
    out, err = capfd.readouterr()
    assert json.loads(out)["table"] == "no-limit" and "thinking" in err


def test_kill_stops_any_command_as_ctrl_c_does(holdem, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _: signal.raise_signal(signal.SIGTERM))
    usual = signal.signal(signal.SIGTERM, signal.SIG_DFL)  # Ray leaves a handler of its own
    status, shown = holdem("play", "call", "--terminal")
    assert signal.signal(signal.SIGTERM, usual) == signal.SIG_DFL
    assert status == 0 and "Session: 0" in shown
