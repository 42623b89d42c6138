import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest

from tests.arena.support import wait_for
from tests.command import HOLDEM
from tests.play.support import fetch, run, session_of

if not (find_spec("starlette") and find_spec("uvicorn")):
    pytest.skip("needs the web extra", allow_module_level=True)

from holdem_cli.web import messages
from holdem_cli.web.app import play_app
from holdem_cli.web.server import listen
from tests.play.browsing import serving


@pytest.fixture(scope="module")
def table():
    """A table at the person's first turn, which no test here may move."""
    session = session_of("call")
    with serving(play_app(session)) as url:
        yield url, {"turn": messages.turn(session), "action": "call"}
    assert len(session.timeline.frames) == 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Dest": "document"},
    ],
)
def test_requests_from_other_sites_are_refused(table, headers):
    url, move = table
    assert fetch(url, "/api/move", move, **headers)[0] == 403
    for path in ("/api/state", "/api/hint", "/api/session.phhs"):
        assert fetch(url, path, **headers)[0] == 403


def test_a_link_from_elsewhere_and_a_forwarded_port_open_the_page(table):
    assert fetch(table[0], "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document")[0] == 200
    assert fetch(table[0], "/api/state", Host="localhost:9000")[0] == 200


@pytest.mark.parametrize("path", ["/", "/api/state", "/main.js", "/absent"])
def test_every_answer_forbids_framing_and_outside_sources(table, path):
    policy = fetch(table[0], path)[1]["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in policy
    assert "default-src 'self'" in policy


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"action": "raise", "amount": 3}, 400),
        ({"action": "raise", "amount": 10**30}, 400),
        ({"action": "raise", "amount": -1}, 400),
        ({"action": "raise", "amount": 6.5}, 400),
        ({"action": "raise"}, 400),
        ({"action": "deal"}, 400),
        ({"action": "advance"}, 400),
        ({"action": "peek"}, 400),
        ({"turn": [1, 1, "earlier session"]}, 409),
        ({"padding": "x" * 2000}, 413),
    ],
)
def test_a_bad_move_is_refused_with_a_reason(table, change, status):
    url, move = table
    answer = fetch(url, "/api/move", move | change)
    assert answer[0] == status
    assert json.loads(answer[2])["error"]


def test_only_json_posts_move(table):
    url, move = table
    assert fetch(url, "/api/move", move, Content_Type="text/plain")[0] == 415
    assert fetch(url, "/api/move", "[" * 900)[0] == 400
    assert fetch(url, "/api/move")[0] == 405
    assert fetch(url, "/../app.py")[0] == 404


def test_a_move_sent_twice_is_played_once():
    session = session_of("call")
    move = {"turn": messages.turn(session), "action": "call"}
    with serving(play_app(session)) as url:
        assert [fetch(url, "/api/move", move)[0] for _ in range(2)] == [200, 409]


def test_what_is_sent_does_not_depend_on_hidden_cards():
    one, other = session_of("call", "fold", seed=2), session_of("call", "fold", seed=2)
    other.key = one.key
    while not one.hand.done:
        other.hand = one.hand.resample(0, seed=1)
        assert other.hand.hole_cards != one.hand.hole_cards
        if not one.opponent_to_act:
            assert one.hint() == other.hint()
        other.timeline = type(one.timeline)(other.hand, one.names, [0])
        one.timeline = type(one.timeline)(one.hand, one.names, [0])
        assert messages.play_state(one) == messages.play_state(other)
        one.advance() if one.opponent_to_act else one.act(1)


@pytest.mark.parametrize(
    ("keys", "sizes"),
    [
        ({}, [4, 4, 4, 5, 6, 200]),
        ({"table": "pot-limit"}, [4, 4, 4, 5, 6]),
        ({"table": "acpc-no-limit", "stacks": "unlimited"}, [200, 200, 200, 250, 300]),
    ],
)
def test_the_size_buttons_are_legal_fractions_of_the_pot(keys, sizes):
    offer = messages.play_state(session_of("call", **keys))["legal"]["raise"]
    assert [size["amount"] for size in offer["sizes"]] == sizes
    assert offer["most"] < 2**53


def test_a_taken_port_is_named(capsys):
    with listen(0) as taken:
        code, _, error = run(
            capsys, "play", "call", "--hint", "call", "--port", taken.getsockname()[1]
        )
    assert code == 2
    assert "cannot listen on port" in error


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_on_loopback_until_interrupted():
    command = [sys.executable, "-m", "holdem_cli", "play", "call", "--port", "0", "--no-browser"]
    command += ["--hint", "call"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            url = server.stdout.readline().split()[4]
            assert url.startswith("http://127.0.0.1:")
            assert server.stdout.readline() == "Table: no-limit\n"
            assert json.loads(fetch(url, "/api/state")[2])["names"] == ["You", "call"]
            server.send_signal(signal.SIGINT)
            assert "in 0 hands" in server.communicate(timeout=60)[0]
            assert server.returncode == 0
        finally:
            server.kill()


def test_ctrl_c_ends_the_table_while_a_bot_hangs(tmp_path):
    source = "import time\nclass Bot:\n    def act(self, view):\n"
    (tmp_path / "bot.py").write_text(source + "        open('asked', 'w'), time.sleep(600)")
    with (
        subprocess.Popen(
            [
                *HOLDEM,
                "play",
                "bot.py:Bot",
                "--hint",
                "call",
                "--no-browser",
                "--port",
                "0",
                "--timeout",
                "600",
            ],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as table,
        ThreadPoolExecutor(1) as thread,
    ):
        try:
            url = next(found[0] for line in table.stdout if (found := re.search(r"http\S+", line)))
            for action in "call", "advance":
                turn = json.loads(fetch(url, "/api/turn")[2])
                answer = thread.submit(fetch, url, "/api/move", turn | {"action": action})
                wait_for(lambda answer=answer: answer.done() or (tmp_path / "asked").exists())
            table.send_signal(signal.SIGINT)
            said = table.communicate(timeout=120)[0]
        finally:
            table.kill()
    assert "Session:" in said and "Traceback" not in said
