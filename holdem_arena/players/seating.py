"""Seating: from agents as users give them to players, and names that tell those apart."""

import itertools
import os
import sys
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

from holdem_agents import load_agent
from holdem_agents.loading import is_user_code
from holdem_arena.players.player import Player
from holdem_arena.players.trusted import BotPlayer, PolicyPlayer
from holdem_env import HoldemError, TableConfig
from holdem_env.files import PathLike
from holdem_env.game.protocols import Agent, AgentLike, check_fit, is_policy

# A user's network class, made from its numbers of inputs and outputs, or the path to import it by.
NetworkLike: TypeAlias = Callable[[int, int], object] | str
Networks: TypeAlias = NetworkLike | Sequence[NetworkLike | None] | None


def numbered_apart(names: Sequence[str], taken: Collection[str | None] = ()) -> list[str]:
    """The names, with (2), (3) and so on after those that repeat or are taken."""
    distinct: list[str] = []
    for name in names:
        tries = (f"{name} ({copy})" if copy > 1 else name for copy in itertools.count(1))
        distinct.append(next(each for each in tries if each not in distinct and each not in taken))
    return distinct


def network_of_each(network: Networks, agents: int) -> list[NetworkLike | None]:
    """Each agent's network class, from one for them all or a list with an entry for each."""
    if isinstance(network, str) or not isinstance(network, Sequence):
        return [network] * agents
    if len(network) != agents:
        raise HoldemError(
            f"network lists {len(network)} for {agents} agents; give one class for them all, or "
            "one for each agent in order, with None for an agent that needs none"
        )
    return list(network)


def _load_anew(spec: PathLike, table: TableConfig, network: NetworkLike | None) -> Agent:
    """Runs a `file.py:name` again, so that what it keeps in its globals is not shared."""
    if is_user_code(spec):
        file = str(Path(str(spec).rpartition(":")[0]).resolve())
        for name, module in list(sys.modules.items()):
            keys = getattr(module, "__dict__", {})
            if name != "__main__" and keys.get("__file__") == file and not keys.get("__spec__"):
                del sys.modules[name]
    return load_agent(spec, table, network=network)


def seat_agent(
    agent: AgentLike,
    table: TableConfig,
    name: str | None,
    network: NetworkLike | None = None,
    plays_on: bool = False,
) -> Player:
    """A trusted player for an agent. Without a `name`, it is called by its spec or its class.

    With `plays_on`, the agent's mistakes are counted as faults instead of raised.
    """
    rebuild = None
    if isinstance(agent, str | os.PathLike):
        name, rebuild = name or os.fspath(agent), partial(_load_anew, agent, table, network)
        agent = rebuild()
    name = name or type(agent).__name__
    check_fit(agent, table, name)
    if is_policy(agent):
        return PolicyPlayer(name, agent, table, plays_on)
    return BotPlayer(name, agent, rebuild, plays_on)
