"""SlumbotClient: plays an agent against Slumbot's web service, or one that speaks as it does."""

import json
import os
import re
import time
from collections.abc import Mapping
from dataclasses import replace
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

import numpy as np

from holdem_agents.loading import as_agent
from holdem_arena.duplicate import Progress
from holdem_arena.match import check_hands
from holdem_arena.players.player import agent_choice
from holdem_arena.players.seating import NetworkLike
from holdem_arena.recording import kept_history
from holdem_arena.variance.estimates import mean_and_half
from holdem_env import Hand, HoldemError, RaiseTo, TableConfig
from holdem_env.cards.notation import parse_cards
from holdem_env.cards.range_notation import HOLDING_NAMES
from holdem_env.files import PathLike, quoted
from holdem_env.game.agents import tell
from holdem_env.game.protocols import AgentLike
from holdem_env.histories.acpc_notation import parse_state
from holdem_env.histories.phh_writer import numbered, to_phh
from holdem_env.histories.playback import Playback
from holdem_env.settings import positive_number

URL = "https://slumbot.com/slumbot/api/"
TABLE = "acpc-no-limit"
PAUSES = (0.5, 1, 2, 4, 8, 16)  # seconds before each new try
_MOST_BYTES = 2**20


class _Lost(Exception):
    """A request got no usable reply, so the service may or may not have taken it."""


class _NotTaken(_Lost):
    """It surely has not."""


def _hand_with(reply: Mapping[str, Any], theirs: str) -> Hand:
    """Seat 0 is the big blind."""
    seat, board, own = {0: 0, 1: 1}[reply["client_pos"]], reply["board"], reply["hole_cards"]
    holes = [theirs, "".join(own)] if seat else ["".join(own), theirs]
    streets = ["".join(board[start:stop]) for start, stop in ((0, 3), (3, 4), (4, 5))]
    cards = "/".join(["|".join(holes), *filter(None, streets)])
    script = parse_state(TableConfig.load(TABLE), re.sub("/+$", "", reply["action"]), cards)
    script.whole_hand_raises = script.acpc_dealer = False
    playback = Playback(script).run()
    if not script.knows(seat) or playback.board_cards < len(playback.hand.board):
        raise HoldemError("cards are missing")
    if playback.hand.actor != (seat if reply.get("winnings") is None else None):
        raise HoldemError("it is neither our turn nor the end, with the winnings")
    return playback.hand


def _followed(reply: Mapping[str, Any]) -> Hand:
    """The hand that a reply tells of. Unless Slumbot's cards are shown, any that fit stand in."""
    try:
        if reply.get("winnings") is None:
            return _hand_with(reply, "")
        seen = set(parse_cards("".join([*reply["hole_cards"], *reply["board"]])))
        unseen = (name for name in HOLDING_NAMES if seen.isdisjoint(parse_cards(name)))
        for theirs in ["".join(shown)] if (shown := reply.get("bot_hole_cards")) else unseen:
            hand = _hand_with(reply, theirs)
            if (hand.payoffs or [])[reply["client_pos"]] == reply["winnings"]:
                return hand
        raise HoldemError("those are not the winnings that the rules give")
    except (HoldemError, LookupError, TypeError) as error:
        told = {key: reply.get(key) for key in ("action", "board", "winnings")}
        cause = error if isinstance(error, HoldemError) else f"a field is wrong: {quoted(error)}"
        raise HoldemError(f"cannot follow Slumbot's reply, {quoted(told, 200)}: {cause}") from None


def _as_phh(hand: Hand, reply: Mapping[str, Any]) -> str:
    """With question marks for stand-in cards."""
    seat = reply["client_pos"]
    text = to_phh(hand, ["Slumbot", "Agent"] if seat else ["Agent", "Slumbot"])
    unshown = "" if reply.get("bot_hole_cards") else "".join(hand.hole_cards[1 - seat])
    return re.sub(rf"(dh p.|sm) {unshown}\b", r"\1 ????", text) if unshown else text


class SlumbotClient:
    """Plays an agent against Slumbot, at `acpc-no-limit`.

        client = SlumbotClient("search")
        client.play(1000, record="slumbot.phhs")
        print(client.report())

    Args:
        agent: An agent, or a name that `load_agent` takes, with any `network`.
        url: The address to which `login`, `new_hand` and `act` are added.
        login: A user's name and password. Slumbot also plays without.
        seed: Fixes the agent's random choices.
        timeout: The seconds to wait for each reply.

    Attributes:
        payoffs: The agent's net chips in each finished hand.
        lost: The hands that a dropped connection or a server's error left unfinished.
    """

    def __init__(
        self,
        agent: AgentLike,
        url: str = URL,
        *,
        login: tuple[str, str] | None = None,
        seed: int | None = None,
        timeout: float = 60.0,
        network: NetworkLike | None = None,
    ) -> None:
        if not re.match(r"https?://[^/]", url, re.IGNORECASE):
            raise HoldemError(f"the address must start with http:// or https://, not {quoted(url)}")
        self.table = TableConfig.load(TABLE)
        self.agent = as_agent(agent, self.table, network)
        self.payoffs, self.lost = list[int](), 0
        self._url, self._login = f"{url.rstrip('/')}/", login
        self._timeout = min(positive_number(timeout, "timeout"), 10**6)
        self._rng, self._token = np.random.default_rng(seed), dict[str, Any]()

    def _send(self, verb: str, fields: dict[str, Any]) -> dict[str, Any]:
        body = json.dumps(self._token | fields).encode()
        try:
            request = Request(self._url + verb, body, {"Content-Type": "application/json"})
            try:
                response = urlopen(request, timeout=self._timeout)
            except HTTPError as refusal:
                response = refusal
            with response:
                status, body = response.status, response.read(_MOST_BYTES)
                cut_short = bool(response.length) and len(body) < _MOST_BYTES
        except URLError as error:  # which is raised until the request has gone out
            raise _NotTaken(error.reason) from None
        except (OSError, HTTPException, ValueError) as error:
            raise _Lost(error) from None
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            raise _NotTaken(f"HTTP status {status}")
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR or cut_short:
            raise _Lost("the reply was cut short" if cut_short else f"HTTP status {status}")
        try:
            reply = dict(json.loads(body))
        except (ValueError, TypeError, RecursionError):
            reply = {"error_msg": f"HTTP status {status}, and no JSON object of up to 1 MB"}
        if reply.get("error_msg") or status != HTTPStatus.OK:
            cause = reply.get("error_msg") or f"HTTP status {status}"
            raise HoldemError(f"{self._url} refused {verb}: {quoted(cause, 200)}")
        self._token = {"token": reply["token"]} if reply.get("token") else self._token
        return reply

    def _post(self, verb: str, **fields: Any) -> dict[str, Any]:
        """Tries again, except with an action that may have arrived: it would be played twice."""
        pauses = iter(PAUSES)
        while True:
            try:
                return self._send(verb, fields)
            except _Lost as lost:
                if verb == "act" and not isinstance(lost, _NotTaken):
                    raise
                if (pause := next(pauses, None)) is None:
                    raise HoldemError(f"{self._url} does not answer: {lost}") from None
                time.sleep(pause)

    def _play_hand(self) -> tuple[Hand, dict[str, Any]]:
        if self._login and not self._token:
            self._post("login", username=self._login[0], password=self._login[1])
        reply = self._post("new_hand")
        while not (hand := _followed(reply)).done:
            action = agent_choice(self.agent, hand).draw(self._rng)
            word = "f" if action == 0 else "c" if hand.legal.call_amount else "k"
            word = f"b{action.amount}" if isinstance(action, RaiseTo) else word
            reply = self._post("act", incr=word)
        return hand, reply

    def _finish_a_hand(self) -> tuple[Hand, dict[str, Any]]:
        """After a lost one it starts a new session, as the old one may still be in that hand."""
        pauses = iter(PAUSES)
        while True:
            try:
                return self._play_hand()
            except _Lost as lost:
                self.lost, self._token = self.lost + 1, {}
                if (pause := next(pauses, None)) is None:
                    raise HoldemError(f"hand after hand is lost: {lost}") from None
                time.sleep(pause)

    def play(
        self, hands: int, *, record: PathLike | None = None, progress: Progress | None = None
    ) -> None:
        """Plays so many more hands to their end, and writes them to the new .phhs file `record`.

        Raises:
            HoldemError: The service refuses a request, stays away, or tells of an impossible hand.
        """
        hands = check_hands(hands)
        if record and (os.path.lexists(record) or not str(record).lower().endswith(".phhs")):
            raise HoldemError(f"record the hands in a .phhs file that is new, not in {record}")
        with kept_history(record) as writer:
            for number in range(1, hands + 1):
                hand, reply = self._finish_a_hand()
                self.payoffs.append(int(reply["winnings"]))
                if writer:
                    writer.write_text(numbered(number, _as_phh(hand, reply)))
                view = hand.view(seat := reply["client_pos"])
                if not reply.get("bot_hole_cards"):
                    shown = tuple(cards * (at == seat) for at, cards in enumerate(view.shown))
                    events = (e for e in view.events if e.kind != "show" or e.seat == seat)
                    view = replace(view, shown=shown, events=tuple(events))
                tell(self.agent, "hand_over", view)
                if progress:
                    progress(number, hands)

    def report(self) -> dict[str, Any]:
        """The win rate so far with half its 95% interval, which take one hand and two."""
        per_100 = 100 * np.array(self.payoffs) / self.table.big_blind
        return {
            "table": TABLE,
            "hands": len(per_100),
            "chips": sum(self.payoffs),
            "bb_per_100": float(per_100.mean()) if len(per_100) else None,
            "ci95": mean_and_half(per_100)[1] if len(per_100) > 1 else None,
            "lost_hands": self.lost,
        }
