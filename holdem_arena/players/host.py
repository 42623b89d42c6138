"""What runs in the process of a user's agent. It is told a seat's view and nothing more."""

import compileall
import dataclasses
import json
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import holdem_agents
from holdem_agents import features, load_agent
from holdem_agents.user_code import file_digest, loaded_user_files
from holdem_arena.fairness.spot_check import answers_vary
from holdem_arena.players.faults import FaultError, fault_of, trace_of
from holdem_env import (
    Event,
    Hand,
    HoldemError,
    IllegalAction,
    PublicState,
    Range,
    TableConfig,
    View,
    choose_action,
    equity,
    rank_hand,
)
from holdem_env.arrays import Array
from holdem_env.game.actions import RaiseTo, split_action
from holdem_env.game.agents import distributions, range_chances, tell
from holdem_env.game.awaiting import awaited
from holdem_env.game.protocols import is_policy, is_range_player, raise_sizes_of, remembers


@cache
def compile_for_bots(solver: bool = False) -> None:
    """Compiles our modules, and the kernels that bots are likely to call; a sandbox cannot."""
    for module in [each for name, each in sys.modules.items() if name.startswith("holdem_")]:
        compileall.compile_file(getattr(module, "__file__", None) or "", quiet=2)
    rank_hand("AsKsQsJsTs")
    equity(["AsKs", "2c2d"], "QsJsTs")
    equity(["AsKs", None], samples=1)
    equity(["AsKs", Range("22+")], samples=1)
    hand = Hand.from_view((view := Hand().view(1)), seed=0)
    for version in (1, 2):
        features(view.observation()["observation"][None], view.table, version)
    agents = [load_agent(name) for name in ("equity", "tag")]
    agents += [holdem_agents.SearchAgent("call", view.table, "quick")] if solver else []
    while not hand.done:
        for agent in agents:
            choose_action(agent, hand)
        hand.check_or_call()


class Host:
    """Holds the agent, and answers a request with the method that it names."""

    def __init__(self) -> None:
        self._agent: Any = None
        self._events: tuple[Event, ...] = ()  # of the latest view that it acted on
        self._spec, self._modules, self._files = "", 0, set[str]()  # as last reported
        self._traced = set[str]()

    def __call__(self, request: tuple[Any, ...]) -> bytes:
        name, *arguments = request
        value, fault = None, None
        try:
            value = getattr(self, name)(*arguments)
        except (Exception, SystemExit) as error:
            fault = self._fault(error)
        reply = {"value": value, "imports": self._new_imports()}
        if fault:
            reply |= {"fault": [fault.kind, fault.detail, fault.summary], "trace": fault.trace}
        return json.dumps(reply).encode()

    def _new_imports(self) -> dict[str, str | None]:
        """The digest of each of the user's files that has been loaded since the last call."""
        if self._modules == len(sys.modules):
            return {}
        self._modules, known = len(sys.modules), self._files
        self._files = loaded_user_files(self._spec)
        return {file: file_digest(Path(file)) for file in self._files - known}

    def _fault(self, error: BaseException) -> FaultError:
        """Each new kind of mistake also goes to the agent's log."""
        if (fault := fault_of(error)).summary not in self._traced:
            self._traced.add(fault.summary)
            os.write(2, trace_of(error).encode(errors="replace"))
        return fault

    def load(self, spec: str, table: TableConfig, network: str | None) -> dict[str, Any]:
        self._spec = spec
        try:
            self._agent, self._table = load_agent(spec, table, network=network), table
        except HoldemError as error:
            if error.__cause__:  # the agent's own code failed
                raise error.__cause__ from None
            return {"refused": str(error)}
        self.reset()
        return self._traits()

    def _traits(self) -> dict[str, Any]:
        return {
            "policy": is_policy(self._agent),
            "ranges": is_range_player(self._agent),
            "raise_sizes": raise_sizes_of(self._agent, self._table),
            "remembers": remembers(self._agent),
            "declares": hasattr(self._agent, "remembers"),
            "watches": hasattr(self._agent, "hand_over"),
        }

    def reset(self) -> None:
        tell(self._agent, "reset")

    def varies(self, situations: int) -> bool:
        return answers_vary(self._agent, self._table, situations)

    def act(self, news: View, known: int) -> tuple[int, int]:
        self._events = self._events[:known] + news.events
        action = awaited(self._agent.act(dataclasses.replace(news, events=self._events)))
        if (pair := split_action(action))[0] < 0:
            shown = action if isinstance(action, RaiseTo) else repr(action)[:60]
            raise IllegalAction(f"{shown} is no action; return 0, 1, a raise's number or RaiseTo")
        return pair

    def probabilities(self, observations: Array, masks: Array) -> list[list[float]]:
        return distributions(self._agent, observations, masks).tolist()

    def range_strategy(self, state: PublicState) -> list[tuple[int, list[float]]]:
        return [(move, each.tolist()) for move, each in range_chances(self._agent, state).items()]

    def hand_over(self, view: View) -> None:
        tell(self._agent, "hand_over", view)


def host_agent() -> Callable[[Any], bytes]:
    """The function that answers a ProcessLink's requests: a method's name, then its arguments."""
    return Host()
