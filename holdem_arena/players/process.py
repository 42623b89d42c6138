"""The link to a user's agent in a process of its own. host.py is what runs there."""

import contextlib
import dataclasses
import json
from collections.abc import Iterator
from functools import partial
from queue import Empty
from types import SimpleNamespace
from typing import Any, Literal

from pydantic import BaseModel

from holdem_arena.players.faults import FaultError, out_of_time
from holdem_arena.players.guard import Link
from holdem_arena.players.host import host_agent
from holdem_arena.players.player import Choice, agent_choice, certain, policy_choice
from holdem_arena.workers.child import Child
from holdem_arena.workers.launcher import Launcher
from holdem_env import Event, Hand, IllegalAction, PublicState, TableConfig
from holdem_env.arrays import Array
from holdem_env.game.actions import Action, RaiseTo, action_of
from holdem_env.game.agents import distributions, legal_move
from holdem_env.table.sizes import parse_sizes

_MOST_IMPORTS = 10_000
_TRAITS = "policy", "ranges", "remembers", "declares", "watches"


class _Reply(BaseModel):
    """An agent can write any bytes in its host's place, so a reply is checked like all input."""

    value: Any
    imports: dict[str, str | None]
    fault: tuple[Literal["crash", "illegal"], str, str] | None = None
    trace: str = ""


class ProcessLink(Link):
    """The agent that `spec` names, with any `network` class, and `start_seconds` to load.

    With `said_to_forget`, a bot that declares nothing of its memory is taken to have none.
    """

    answerer = staticmethod(host_agent)

    def __init__(
        self,
        spec: str,
        table: TableConfig,
        launcher: Launcher,
        start_seconds: float,
        said_to_forget: bool = False,
        network: str | None = None,
    ) -> None:
        super().__init__()
        self._load, self._launcher = ("load", spec, table, network), launcher
        self._start_seconds, self._said_to_forget = start_seconds, said_to_forget
        self._child: Child | None = None
        self.refusal: str | None = None  # why the spec names no agent for the table, if it does not

    @contextlib.contextmanager
    def _making_sense(self) -> Iterator[None]:
        try:
            yield
        except IllegalAction:
            raise
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
            detail = self._launcher.breach or "its process ended, or sent what is no answer"
            raise FaultError("crash", detail, "crashed", fatal=True) from None

    def _ask(self, seconds: float, *request: Any) -> Any:
        assert self._child
        try:
            with self._launcher.on_its_clock(), self._making_sense():
                reply = _Reply.model_validate(json.loads(self._child.ask(request, seconds)))
        except Empty:
            raise out_of_time(seconds, fatal=True) from None
        if len(self.imports) < _MOST_IMPORTS:
            self.imports |= reply.imports | self.imports  # an edit during the match must show
        if reply.fault:
            raise FaultError(*reply.fault, trace=reply.trace)
        return reply.value

    @property
    def is_policy(self) -> bool:
        """Whether the agent, once started, answers with a distribution."""
        return self._agent["policy"] or self._agent["ranges"]

    def start(self) -> None:
        """Loads the agent in a new process."""
        self._child = Child(self.answerer, self._launcher)
        traits = self._ask(self._start_seconds, *self._load)
        with self._making_sense():
            if "refused" in traits:
                self.refusal = str(traits["refused"])
                raise FaultError("crash", self.refusal)
            self._agent = {name: bool(traits[name]) for name in _TRAITS}
            self._sizes = parse_sizes(traits["raise_sizes"])
        self.forgets = not self._agent["remembers"] or (
            self._said_to_forget and not self._agent["declares"]
        )
        self._sent: tuple[Event, ...] = ()

    def varies(self, situations: int) -> bool:
        """Has a policy spot-checked in its process, with as long for that as it had to load."""
        return self._agent["policy"] and self._ask(self._start_seconds, "varies", situations)

    def _act(self, hand: Hand, seconds: float) -> tuple[int, int]:
        """Sends only the events that are new, or a long hand would take quadratic time."""
        assert hand.actor is not None
        view = hand.view(hand.actor)
        known = len(self._sent) if view.events[: len(self._sent)] == self._sent else 0
        self._sent, news = view.events, dataclasses.replace(view, events=view.events[known:])
        return self._ask(seconds, "act", news, known)

    def reset(self, seconds: float) -> None:
        """Calls the bot's `reset`, if it has one."""
        self._ask(seconds, "reset")

    def choose(self, hand: Hand, seconds: float) -> Choice:
        """Sends a view, an observation or the public state. The answer is checked here."""

        def probabilities(observations: Array, masks: Array) -> Any:
            return self._ask(seconds, "probabilities", observations, masks)

        def range_strategy(state: PublicState) -> dict[Action, list[float]]:
            answer = self._ask(seconds, "range_strategy", state)
            return {action_of(move): chances for move, chances in answer}

        with self._making_sense():
            if self._agent["policy"]:
                policy = SimpleNamespace(probabilities=probabilities)
                return policy_choice(hand, self._sizes, partial(distributions, policy))
            if self._agent["ranges"]:
                return agent_choice(SimpleNamespace(range_strategy=range_strategy), hand)
            number, amount = self._act(hand, seconds)
            return certain(legal_move(hand, RaiseTo(amount) if amount else number, self._sizes))

    def hand_over(self, hand: Hand, seat: int, seconds: float) -> None:
        """Calls the bot's `hand_over`, if it has one."""
        if self._agent["watches"]:
            self._ask(seconds, "hand_over", hand.view(seat))

    def stop(self) -> None:
        """Kills the process."""
        if self._child:
            self._child.close()
        self._child = None
