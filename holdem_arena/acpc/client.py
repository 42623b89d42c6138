"""AcpcClient: seats an agent at another program's table."""

import contextlib
import math
import re
import socket
import time

import numpy as np

from holdem_agents.loading import as_agent
from holdem_arena.acpc.connection import Connection, Junk
from holdem_arena.acpc.messages import VERSION, action_text
from holdem_arena.players.player import agent_choice
from holdem_arena.players.seating import NetworkLike
from holdem_env import Action, Hand, HoldemError, IllegalAction
from holdem_env.files import quoted
from holdem_env.game.agents import tell
from holdem_env.game.protocols import AgentLike, is_bot
from holdem_env.histories.acpc_notation import add_betting, load_acpc_table, parse_state
from holdem_env.histories.playback import Playback
from holdem_env.histories.script import Mismatch
from holdem_env.settings import whole_number
from holdem_env.table.config import TableLike

_STATE = re.compile(r"MATCHSTATE:([0-9]{1,2}):([0-9]{1,20}):([^:]*):([^:]*)")
_ACTIONS = re.compile(r"(?:[fc]|r[0-9]*+)++")
_SECONDS_BETWEEN_TRIES = 0.1


def _deal(state: re.Match[str]) -> tuple[str, ...]:
    """The position, the hand's number and the cards."""
    return state.group(1, 2, 4)


class AcpcClient:
    """Seats an agent at a dealer that speaks the ACPC protocol.

        client = AcpcClient("equity", "acpc-no-limit")
        client.play("localhost", 18791)
        print(sum(client.payoffs))

    Args:
        agent: An agent, or a name that `load_agent` takes.
        table: The dealer's game, which the protocol does not tell: a preset's name, an ACPC game
            file, a table file or a TableConfig.
        seed: Fixes a policy's random choices.
        network: Your own network class or its `file.py:name`, if a saved agent needs one.

    Attributes:
        payoffs: The agent's net chips in each finished hand.
        junk: The number of lines that were ignored.
    """

    _followed: tuple[tuple[str, ...], str, Playback] | None = None  # see `_playback`

    def __init__(
        self,
        agent: AgentLike,
        table: TableLike,
        seed: int | None = None,
        *,
        network: NetworkLike | None = None,
    ) -> None:
        self.table = load_acpc_table(table)
        self.agent = as_agent(agent, self.table, network)
        self.payoffs: list[int] = []
        self.junk = 0
        self._rng = np.random.default_rng(seed)
        self._in_hand = False

    def respond(self, line: str) -> str | None:
        """The answer to one of the dealer's lines, or None where the agent is not to act.

        Use it to carry the messages yourself. A state that the table rules out raises HoldemError.
        """
        line = line.strip()
        if not (found := _STATE.fullmatch(line)):
            self.junk += bool(line) and line[0] not in "#;"
            return None
        seat, playback = int(found[1]), self._follow(found)
        hand, self._in_hand = playback.hand, True
        if hand.actor == seat:
            action = action_text(self._decide(hand), self.table, playback.earlier_streets())
            return f"{line}:{action}"
        if playback.finished and hand.payoffs:
            self._in_hand = False
            self.payoffs.append(hand.payoffs[seat])
            tell(self.agent, "hand_over", hand.view(seat))
        elif playback.unasked == seat:
            return f"{line}:c"
        return None

    def _playback(self, state: re.Match[str]) -> Playback:
        """The last state's, if this one only adds actions: each repeats the whole hand."""
        followed, self._followed = self._followed, None
        if followed is not None:
            deal, betting, playback = followed
            added = state[3][len(betting) :]
            same_deal = _deal(state) == deal
            if same_deal and state[3].startswith(betting) and _ACTIONS.fullmatch(added):
                add_betting(playback.script, added)
                return playback
        script = parse_state(self.table, state[3], state[4])
        if not script.knows(int(state[1])):
            raise Mismatch("it does not give this position's cards")
        return Playback(script)

    def _follow(self, state: re.Match[str]) -> Playback:
        try:
            playback = self._playback(state).run()
            if not playback.hand.done and playback.board_cards < len(playback.hand.board):
                raise Mismatch("it does not give the board")
        except HoldemError as error:
            action = f" at {error.action}" if isinstance(error, Mismatch) and error.action else ""
            raise HoldemError(
                f"cannot follow {quoted(state[0], 200)}{action}: {error}. "
                "Is the dealer's game the one given as the table?"
            ) from None
        self._followed = _deal(state), state[3], playback
        return playback

    def _decide(self, hand: Hand) -> Action:
        if hand.legal.call_amount < 0:
            return 1  # the dealer has lowered the price, which no agent of ours has met
        try:
            return agent_choice(self.agent, hand).draw(self._rng)
        except IllegalAction as error:
            raise IllegalAction(f"the agent's action: {error}") from None

    def play(self, host: str, port: int, *, wait: float = 10.0, timeout: float = math.inf) -> None:
        """Plays until the dealer hangs up, which between hands is how a match ends.

        `wait` is the seconds to keep trying to connect, and `timeout` the longest silence. Running
        out of either, or a hang-up within a hand, raises HoldemError.
        """
        self._warm_up()
        with contextlib.closing(Connection(_connect(host, port, wait))) as link:
            try:
                link.send([VERSION], time.monotonic() + timeout)
                while True:
                    self._take_turn(link, time.monotonic() + timeout)
            except ConnectionError:
                if self._in_hand or not self.payoffs:
                    when = f"in hand {len(self.payoffs) + 1}" if self._in_hand else "before a deal"
                    raise HoldemError(f"the dealer at {host}:{port} hung up {when}") from None
            except TimeoutError:
                raise HoldemError(f"the dealer sent nothing for {timeout:g} s") from None

    def _warm_up(self) -> None:
        """Compiles and loads off the dealer's clock. A bot is not asked, as it might remember."""
        hand, rng = Hand(self.table, 0), np.random.default_rng(0)
        while not hand.done:
            if not is_bot(self.agent):
                agent_choice(self.agent, hand).draw(rng)
            hand.step(min(hand.legal_actions().keys() - {0}, default=0))
        hand.events()
        with contextlib.suppress(Mismatch):  # a raise past the cap is put to the dealer's rules
            Playback(parse_state(load_acpc_table("acpc-limit"), "rrrr", "|")).run()

    def _take_turn(self, link: Connection, deadline: float) -> None:
        try:
            line = link.receive(deadline)
        except Junk:
            self.junk += 1
            return
        if answer := self.respond(line):
            link.send([answer], deadline)


def _connect(host: str, port: int, wait: float) -> socket.socket:
    port, deadline = whole_number(port, 1, 65_535, "port"), time.monotonic() + wait
    while True:
        try:
            return socket.create_connection((host, port), min(max(wait, 1), 3600))
        except (OSError, UnicodeError) as error:
            if not isinstance(error, ConnectionRefusedError) or time.monotonic() >= deadline:
                raise HoldemError(f"no dealer answers at {host}:{port}: {error}") from None
        time.sleep(_SECONDS_BETWEEN_TRIES)
