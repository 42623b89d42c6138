"""The ways to players outside this process: a user's agent, and a program that speaks ACPC."""

import contextlib
import json
from collections.abc import Iterator
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from holdem_arena.acpc import AcpcBot
from holdem_arena.players.base import Choice, certain
from holdem_arena.players.guard import FaultError
from holdem_arena.players.host import host_agent
from holdem_arena.workers.child import Child
from holdem_env.errors import HoldemError
from holdem_env.game.actions import RaiseTo
from holdem_env.game.hand import Hand
from holdem_env.game.moves import legal_move, offered_moves
from holdem_env.table.config import TableConfig

_OUT_OF_TIME = "its time ran out"


class ProcessLink:
    """A user's bot or policy in a process of its own, which `start` replaces with a new one."""

    forgets = True

    def __init__(self, spec: str, table: TableConfig, folder: str) -> None:
        self._spec, self._table, self._folder = spec, table, folder
        self._child: Child | None = None

    def _ask(self, seconds: float, *request: Any) -> Any:
        assert self._child
        self._child.send(request)
        try:
            _, message = self._inbox.get(timeout=seconds)
            reply = json.loads(message or b"")
        except Empty:
            raise FaultError("timeout", _OUT_OF_TIME, fatal=True) from None
        except ValueError:
            raise FaultError("crash", "its process ended", fatal=True) from None
        if "fault" in reply:
            raise FaultError(reply["fault"], reply["detail"])
        return reply["value"]

    def start(self, seconds: float) -> None:
        self._inbox: SimpleQueue[tuple[Child, bytes | None]] = SimpleQueue()
        self._child = Child(host_agent, self._inbox, folder=self._folder, quiet=True)
        self._agent = self._ask(seconds, "load", self._spec, self._table)
        if "refused" in self._agent:
            raise HoldemError(self._agent["refused"])

    def choose(self, hand: Hand, seconds: float) -> Choice:
        assert hand.actor is not None
        sizes = self._agent["raise_sizes"]
        if not self._agent["policy"]:
            number, amount = self._ask(seconds, "act", hand.view(hand.actor))
            return certain(legal_move(hand, RaiseTo(amount) if amount else number, sizes))
        seen = hand.observe(hand.actor, sizes)
        masks = seen["action_mask"][None]
        chances = self._ask(seconds, "probabilities", seen["observation"][None], masks)
        return Choice(
            np.array(chances, float) * masks, np.array([offered_moves(hand, sizes)], np.int64)
        )

    def hand_over(self, hand: Hand, seat: int, seconds: float) -> None:
        if self._agent["watches"]:
            self._ask(seconds, "hand_over", hand.view(seat))

    def reset(self, seconds: float) -> None:
        self._ask(seconds, "reset")

    def stop(self) -> None:
        if self._child:
            self._child.close()
        self._child = None


class AcpcLink:
    """A program that speaks ACPC. One on a port stays connected until its owner closes `bot`."""

    def __init__(self, bot: AcpcBot) -> None:
        self.bot, self.forgets = bot, bot.command is not None

    @contextlib.contextmanager
    def _within(self, seconds: float) -> Iterator[None]:
        self.bot.timeout = seconds
        try:
            yield
        except TimeoutError:
            raise FaultError("timeout", _OUT_OF_TIME, fatal=True) from None
        except ConnectionError as error:
            raise FaultError("crash", str(error), fatal=True) from None
        except HoldemError as error:
            raise FaultError("illegal", str(error)) from None

    def start(self, seconds: float) -> None:
        with self._within(seconds):
            self.bot.start(seconds)
            if not self.forgets:
                self.bot.reset()  # leaves behind a hand that it dropped out of

    def choose(self, hand: Hand, seconds: float) -> Choice:
        assert hand.actor is not None
        with self._within(seconds):
            return certain(legal_move(hand, self.bot.act(hand.view(hand.actor))))

    def hand_over(self, hand: Hand, seat: int, seconds: float) -> None:
        with self._within(seconds):
            self.bot.hand_over(hand.view(seat))

    def reset(self, seconds: float) -> None:
        """The protocol has no word for it."""

    def stop(self) -> None:
        if self.forgets:
            self.bot.close()
