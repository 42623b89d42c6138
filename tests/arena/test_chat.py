"""`chat:MODEL` against a mock of OpenAI's chat API on loopback."""

import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from holdem_agents import ChatBot, load_agent
from holdem_agents.chat import ChatServerError
from holdem_arena import play_match, run_tournament
from holdem_env import Hand, HoldemError, RaiseTo, choose_action
from holdem_env.histories import read_histories
from tests.arena.support import write
from tests.command import holdem, report

pytest.importorskip("openai")
KEY = "sk-not-a-real-key-0123456789"


class Mock(BaseHTTPRequestHandler):
    """Its server's `answer` maps a request's number and body to a text, or to a status and JSON."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        assert (self.path, self.headers["Authorization"]) == (
            "/v1/chat/completions",
            f"Bearer {KEY}",
        )
        self.server.requests.append(body)
        found = self.server.answer(len(self.server.requests), body)
        usage = {"prompt_tokens": 70, "completion_tokens": 3, "total_tokens": 73}
        usual = {"choices": [{"message": {"role": "assistant", "content": found}}], "usage": usage}
        status, reply = found if isinstance(found, tuple) else (200, usual)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@pytest.fixture
def server(tmp_path, monkeypatch):
    with Server(("127.0.0.1", 0), Mock) as server:
        server.requests, server.answer = [], lambda number, body: "Action: call"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        yield server
        server.shutdown()


def entries(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def error(message, code=None):
    return {"error": {"message": message, "code": code}}


def test_a_model_is_an_agent_by_name_and_each_answer_is_logged(server):
    found = report("match", "chat:lab/tiny:8b", "call", "--hands", 8)
    assert (found["players"][0]["bb_per_100"], found["fresh_deals"]) == (0, False)
    logged = entries("runs/chat/lab_tiny_8b.jsonl")
    assert len(logged) == len(server.requests) == 8 * 4
    assert {body["model"] for body in server.requests} == {"lab/tiny:8b"}
    first = logged[0]
    assert (first["prompt_tokens"], first["completion_tokens"]) == (70, 3)
    assert first["answer"] == "Action: call" and "You may:" in first["messages"][0]["content"]


def test_the_prompt_and_the_requests_keys_can_be_replaced(server, tmp_path):
    (tmp_path / "p.txt").write_bytes("\ufeffBe {bold}.\r\n{view}".encode())
    hand = Hand(seed=0)
    choose_action("Chat:m, prompt=p.txt, temperature=0.5, reasoning_effort=low, log=a.jsonl", hand)
    ChatBot("m", prompt=lambda view: f"Pot {view.pot}").act(hand.view(1))
    named, built = server.requests
    assert named["messages"] == [{"role": "user", "content": f"Be {{bold}}.\n{hand.view(1)}"}]
    assert (named["temperature"], named["reasoning_effort"]) == (0.5, "low")
    assert built["messages"][0]["content"] == "Pot 3" and len(entries("a.jsonl")) == 1


def test_it_is_asked_again_after_an_illegal_answer_and_then_at_fault(server):
    server.answer = lambda number, body: {1: "raise to 3", 2: None}.get(number, "raise to 8")
    assert choose_action("chat:m", Hand(seed=0)) == RaiseTo(8)
    assert "4..200" in server.requests[1]["messages"][2]["content"]
    assert [each["action"] for each in entries("runs/chat/m.jsonl")] == [
        None,
        None,
        "RaiseTo(amount=8)",
    ]
    server.answer = lambda number, body: "No idea."
    player = play_match(["chat:m,tries=1", "raise"], hands=4).players[0]
    assert (player.faults["illegal"], player.raw_bb_per_100) == (4, -75)


def test_it_waits_out_a_rate_limit_and_a_slow_reply(server):
    def answer(number, body):
        time.sleep(3 * (number == 6))
        return (429, error("slow down")) if number < 6 else "fold"

    server.answer = answer
    assert choose_action("chat:m,timeout=1", Hand(seed=0)) == 0 and len(server.requests) >= 7


def test_it_plays_many_hands_at_once(server):
    together = threading.Barrier(8)
    server.answer = lambda number, body: (together.wait(200), "fold")[1]
    assert play_match(["chat:m", "raise"], hands=16).players[0].raw_bb_per_100 == -75


@pytest.mark.parametrize(
    "failure",
    [
        (503, error("overloaded")),
        (401, error(f"Incorrect API key provided: {KEY}, that is sk-not-a************6789")),
        (429, error("no credit", "insufficient_quota")),
        (200, {"choices": []}),
        (200, "<html>"),
    ],
)
def test_a_server_that_fails_stops_the_match_with_its_hands_and_no_fault(server, failure):
    server.answer = lambda number, body: "fold" if number <= 6 else failure
    keys = {"hands": 40, "at_once": 1, "on_fault": "check_fold", "record": "h.phhs"}
    with pytest.raises(ChatServerError, match=r"127.0.0.1.*6 hands are kept") as caught:
        play_match(["chat:m", "raise"], **keys)
    assert len(list(read_histories("h.phhs"))) == 6 and "6789" not in str(caught.value)
    assert not any(caught.value.result_so_far.players[0].faults.values())


def test_a_server_that_is_not_there_is_named(server, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:pw@127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setattr(time, "sleep", lambda seconds: None)
        with pytest.raises(ChatServerError, match=r"server at 127.0.0.1:\d+ gave no answer"):
            run_tournament({"hands": 4, "entrants": ["chat:m", "call"]})


def test_the_key_reaches_no_file_and_no_other_entrant(server, tmp_path):
    server.answer = lambda number, body: f"My key is {KEY}." if number % 5 else "call"
    source = """
        import glob, os
        print(os.environ, [open(name).read() for name in glob.glob("/proc/*/environ")])
        class Bot:
            def act(self, view):
                return 1
    """
    write(tmp_path / "bot.py", source)
    config = write(tmp_path / "t.toml", 'hands = 4\nentrants = ["chat:m", "bot.py:Bot"]')
    said = holdem("tournament", config, "--out", "out")
    texts = [said.stdout, *(file.read_text() for file in tmp_path.glob("out/**/*.*"))]
    assert not any(KEY in text for text in texts)
    assert any("OMP_NUM_THREADS" in text for text in texts)
    assert "My key is [key]" in next(tmp_path.glob("out/logs/*.jsonl")).read_text()


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("chat:", "name the model"),
        ("chat:m,hot", "key=value"),
        ("chat:m,tries=0", "tries must be"),
        ("chat:m,timeout=soon", "timeout must be"),
        ("chat:m,prompt=none.txt", "cannot read none.txt"),
        ("chat:m,prompt=plain.txt", "needs {view}"),
        ("chat:m,client=x", "no option"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause(server, tmp_path, spec, cause):
    write(tmp_path / "plain.txt", "Play well.")
    with pytest.raises(HoldemError, match=cause):
        load_agent(spec)


def test_without_a_key_or_an_address_nothing_is_asked(monkeypatch):
    for name in "OPENAI_API_KEY", "OPENAI_BASE_URL":
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(HoldemError, match="needs OPENAI_API_KEY, or OPENAI_BASE_URL"):
        load_agent("chat:m")
