"""`holdem connect --slumbot`, against a mock of the service on loopback."""

import json
import random
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from holdem_arena import SlumbotClient
from holdem_env import Hand, HoldemError, RaiseTo
from holdem_env.histories import read_histories
from tests.command import holdem, refusal, report


class Dealer:
    """Seat 0 is the big blind. Its token changes with each reply, and it plays at random."""

    def __init__(self):
        self.rng, self.token, self.shows = random.Random(0), 0, True
        self.hands, self.paid, self.requests, self.mishaps = 0, [], [], {}

    def play(self, word):
        street, free = self.hand.street, not self.hand.legal.can_fold
        assert word[0] in ("kb" if free else "fcb")
        self.hand.step(RaiseTo(int(word[1:])) if word[0] == "b" else int(word != "f"))
        self.action += word + "/" * (self.hand.street - street)

    def own_word(self):
        legal, luck = self.hand.legal, self.rng.random()
        if legal.raise_to and luck < 0.3:
            return f"b{min(legal.raise_to[1], int(legal.raise_to[0] * 200 ** (luck / 0.3) ** 4))}"
        return "k" if not legal.can_fold else "f" if luck > 0.85 else "c"

    def answer(self, verb, body):
        if body.get("token", f"t{self.token}") != f"t{self.token}":
            return {"error_msg": "Unknown token"}
        if verb == "login":
            right = body == {"username": "ann", "password": "secret"}
            return {"token": f"t{self.token}"} if right else {"error_msg": "Bad login"}
        if verb == "new_hand":
            self.hand, self.action = Hand("acpc-no-limit", self.hands), ""
            self.seat, self.hands = self.hands % 2, self.hands + 1
        else:
            self.play(body["incr"])
        while self.hand.actor == 1 - self.seat:
            self.play(self.own_word())
        hand, self.token = self.hand, self.token + 1
        reply = {"token": f"t{self.token}", "action": self.action, "client_pos": self.seat}
        reply |= {"hole_cards": hand.hole_cards[self.seat], "board": hand.board}
        if hand.done:
            self.paid.append(hand.payoffs[self.seat])
            reply["winnings"] = self.paid[-1]
            reply |= {"bot_hole_cards": hand.hole_cards[1 - self.seat]} if self.shows else {}
        return reply


@pytest.fixture
def service(monkeypatch, tmp_path):
    """`mishaps` are by the request's number: "drop", "cut", a status, or changes to the reply."""
    dealer = Dealer()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            verb = self.path.removeprefix("/api/")
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            mishap = dealer.mishaps.get(len(dealer.requests), {})
            dealer.requests.append(verb)
            refused = isinstance(mishap, int)
            reply = "busy" if refused else dealer.answer(verb, body)
            text = json.dumps(reply | mishap if isinstance(mishap, dict) else reply).encode()
            if mishap != "drop":
                self.send_response(mishap if refused else 200)
                self.send_header("Content-Length", len(text) + (mishap == "cut"))
                self.end_headers()
                self.wfile.write(text)

        def log_message(self, *_):
            pass

    monkeypatch.setattr("holdem_arena.slumbot.PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("SLUMBOT_USERNAME", raising=False)
    monkeypatch.chdir(tmp_path)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        dealer.url = f"http://127.0.0.1:{server.server_port}/api"
        yield dealer
        server.shutdown()


@pytest.mark.parametrize("shows", [True, False])
def test_it_plays_records_and_reports(service, tmp_path, shows):
    service.shows = shows
    found = report(
        "connect", "--slumbot", "random", "--url", service.url, "--hands", 60, "--seed", 0
    )
    assert (found["hands"], found["chips"], found["lost_hands"]) == (60, sum(service.paid), 0)
    assert found["bb_per_100"] == pytest.approx(sum(service.paid) / 60) and found["ci95"] > 0
    assert ("????" in (tmp_path / found["record"]).read_text()) != shows
    replays = list(read_histories(found["record"]))
    assert len(replays) == 60 and not any(each.status == "mismatch" for each in replays)
    if shows:
        won = [list(r.hands())[-1].payoffs[r.players.index("Agent")] for r in replays]
        assert won == service.paid


def test_a_bot_is_shown_no_card_that_slumbot_kept_hidden(service):
    class Bot:
        ends = []  # noqa: RUF012

        def act(self, view):
            return 1

        def hand_over(self, view):
            self.ends.append(view)

    service.shows = False
    SlumbotClient(Bot(), service.url).play(10)
    assert any(view.shown[view.seat] for view in Bot.ends)
    assert not any(view.shown[1 - view.seat] for view in Bot.ends)
    assert not any(e.cards and e.seat == 1 - view.seat for view in Bot.ends for e in view.events)


@pytest.mark.parametrize("mishap", ["drop", "cut", 503])
def test_an_action_that_may_have_arrived_is_never_sent_again(service, mishap):
    service.mishaps = {1: mishap}
    (client := SlumbotClient("call", service.url)).play(3)
    assert service.requests[:3] == ["new_hand", "act", "new_hand"]
    assert (client.lost, client.payoffs) == (1, service.paid[-3:])


def test_a_request_that_does_no_harm_twice_is_tried_again(service):
    service.mishaps = {0: "drop", 1: 500, 3: 429}
    (client := SlumbotClient("call", service.url)).play(2)
    assert service.requests[:5] == ["new_hand"] * 3 + ["act"] * 2 and not client.lost


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        ({"error_msg": "Illegal \x1b[0m bet"}, r"refused new_hand: 'Illegal \\x1b"),
        (404, "HTTP status 404"),
        ({"action": "b101"}, "a raise here is to 200"),
        ({"action": "f", "winnings": 70}, "not the winnings that the rules give"),
        ({"action": ""}, "neither our turn nor the end"),
        ({"action": "b300c/"}, "neither our turn nor the end|cards are missing"),
        ({"hole_cards": None}, "a field is wrong"),
        ({"client_pos": 2}, "a field is wrong"),
        ({"padding": "x" * 2**20}, "no JSON object of up to 1 MB"),
    ],
    ids=range(9),
)
def test_a_reply_that_is_wrong_stops_it_with_the_cause(service, mishap, message):
    service.mishaps = {0: mishap}
    with pytest.raises(HoldemError, match=message):
        SlumbotClient("call", service.url).play(1)


def test_when_the_service_stays_away_the_hands_so_far_are_kept(service):
    service.mishaps = dict.fromkeys(range(20, 99), 502)
    done = holdem("connect", "--slumbot", "call", "--url", service.url, "--record", "h.phhs")
    assert done.returncode == 2 and "does not answer: HTTP status 502" in done.stderr
    assert f"in {len(service.paid)} hands" in done.stdout
    assert len(list(read_histories("h.phhs"))) == len(service.paid) > 1
    assert "is new" in refusal(
        "connect", "--slumbot", "call", "--url", service.url, "--record", "h.phhs"
    )


def test_it_logs_in_from_the_environment_and_never_prints_the_password(service, monkeypatch):
    words = "connect", "--slumbot", "call", "--url", service.url, "--hands", 1
    monkeypatch.setenv("SLUMBOT_USERNAME", "ann")
    monkeypatch.setenv("SLUMBOT_PASSWORD", "hunter2")
    assert "Bad login" in (said := refusal(*words)) and "hunter2" not in said
    monkeypatch.setenv("SLUMBOT_PASSWORD", "secret")
    assert report(*words)["ci95"] is None


def test_bad_options_are_named(service):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        silent = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert "does not answer" in refusal("connect", "--slumbot", "call", "--url", silent)
    slumbot = "connect", "call", "--slumbot", "--url"
    assert "must start with http" in refusal(*slumbot, "slumbot")
    assert "plays acpc-no-limit" in refusal(*slumbot, service.url, "--table", "limit")
    assert "host and port, or --slumbot" in refusal("connect", "call")
