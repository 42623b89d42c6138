"""Sessions, requests and card checks that the tests of the table share."""

import http.client
import json
import re
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from holdem_agents import load_agent
from holdem_cli.main import main
from holdem_cli.table.opponent import Opponent
from holdem_cli.table.session import Session
from holdem_env import TableConfig

SHARED_HANDS = Path(__file__).parents[3] / "shared" / "hands"
_CARDS = re.compile(r"\b(?:[2-9TJQKA][cdhs])+\b")


class Bot:
    def __init__(self, act):
        self.act = act


def session_of(*agents, table="no-limit", seed=0, hint="equity", timeout=300.0, out=None, **keys):
    config = TableConfig.load(table, num_players=len(agents) + 1, **keys)

    def seat(name, agent):
        return Opponent(
            name, load_agent(agent, config) if isinstance(agent, str) else agent, timeout
        )

    opponents = [seat(f"bot #{n}", agent) for n, agent in enumerate(agents, 1)]
    return Session(config, opponents, seat("coach", hint), seed, out)


def call_down(session):
    while not session.hand.done:
        session.advance() if session.opponent_to_act else session.act(1)


def cards_in(text):
    return {run[at : at + 2] for run in _CARDS.findall(text) for at in range(0, len(run), 2)}


def seen_by_person(hand):
    view = hand.view(0)
    return {*view.hole_cards, *view.board, *(card for cards in view.shown for card in cards)}


def fetch(url, path, body=None, **headers):
    """The status, headers and text of the answer. A body makes the request a POST."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    if body is not None:
        headers = {"Content-Type": "application/json"} | headers
        body = body if isinstance(body, str) else json.dumps(body)
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    try:
        connection.request("GET" if body is None else "POST", path, body, headers)
        answer = connection.getresponse()
        return answer.status, answer.headers, answer.read().decode()
    finally:
        connection.close()


def run(capsys, *arguments):
    """The exit code, stdout and stderr of the `holdem` command."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
        patch.setattr(sys, "argv", ["holdem", *map(str, arguments)])
        main()
    return ended.value.code, *capsys.readouterr()
