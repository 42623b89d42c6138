"""The link to a user's agent in a process of its own. host.py is what runs there."""

import dataclasses
import json
from queue import Empty, SimpleQueue
from types import SimpleNamespace
from typing import Any

import numpy as np

from holdem_arena.players.faults import FaultError, out_of_time
from holdem_arena.players.guard import Link
from holdem_arena.players.host import host_agent
from holdem_arena.players.player import Choice, agent_choice, certain, policy_choice
from holdem_arena.workers.child import Child
from holdem_env import Event, Hand, HoldemError, PublicState, TableConfig
from holdem_env.arrays import Array
from holdem_env.game.actions import Action, RaiseTo, action_of
from holdem_env.game.agents import legal_move


class ProcessLink(Link):
    """The agent that `spec` names, run in `folder`, with `start_seconds` to load.

    With `said_to_forget`, a bot that declares nothing of its memory is taken to have none.
    """

    def __init__(
        self,
        spec: str,
        table: TableConfig,
        folder: str,
        start_seconds: float,
        said_to_forget: bool = False,
    ) -> None:
        super().__init__()
        self._spec, self._table, self._folder = spec, table, folder
        self._said_to_forget = said_to_forget
        self._start_seconds = start_seconds
        self._child: Child | None = None

    def _ask(self, seconds: float, *request: Any) -> Any:
        assert self._child
        self._child.send(request)
        try:
            _, message = self._inbox.get(timeout=seconds)
            reply = json.loads(message or b"")
        except Empty:
            raise out_of_time(seconds, fatal=True) from None
        except ValueError:
            raise FaultError("crash", "its process ended", "crashed", fatal=True) from None
        self.imports |= reply["imports"] | self.imports  # an edit during the match must show
        if "fault" in reply:
            raise FaultError(*reply["fault"], trace=reply["trace"])
        return reply["value"]

    def _new_child(self) -> Child:
        return Child(host_agent, self._inbox, folder=self._folder, quiet=True)

    @property
    def is_policy(self) -> bool:
        """Whether the agent, once started, answers with a distribution."""
        return self._agent["policy"] or self._agent["ranges"]

    def start(self) -> None:
        """Loads the agent in a new process. A spec that names no agent raises HoldemError."""
        self._inbox: SimpleQueue[tuple[Child, bytes | None]] = SimpleQueue()
        self._child = self._new_child()
        self._agent = self._ask(self._start_seconds, "load", self._spec, self._table)
        if "refused" in self._agent:
            raise HoldemError(self._agent["refused"])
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
        sizes = self._agent["raise_sizes"]

        def chances_of(observations: Array, masks: Array) -> Array:
            return np.array(self._ask(seconds, "probabilities", observations, masks), float) * masks

        def range_strategy(state: PublicState) -> dict[Action, list[float]]:
            answer = self._ask(seconds, "range_strategy", state)
            return {action_of(move): chances for move, chances in answer}

        if self._agent["policy"]:
            return policy_choice(hand, sizes, chances_of)
        if self._agent["ranges"]:
            return agent_choice(SimpleNamespace(range_strategy=range_strategy), hand)
        number, amount = self._act(hand, seconds)
        return certain(legal_move(hand, RaiseTo(amount) if amount else number, sizes))

    def hand_over(self, hand: Hand, seat: int, seconds: float) -> None:
        """Calls the bot's `hand_over`, if it has one."""
        if self._agent["watches"]:
            self._ask(seconds, "hand_over", hand.view(seat))

    def stop(self) -> None:
        """Kills the process."""
        if self._child:
            self._child.close()
        self._child = None
