"""Finds the fixed opponents of a run, which are named in its config or given as objects."""

import os
from collections.abc import Mapping
from typing import Any

from holdem_agents import load_agent
from holdem_agents.networks.policy import NetworkClass
from holdem_env import HoldemError, TableConfig
from holdem_env.game.protocols import Agent, check_fit
from holdem_training.config import TrainConfig
from holdem_training.sections.opponents import Opponent


class AgentNames:
    """A config holds only names, so an agent object gets one like `<MyBot>` and is kept here."""

    def __init__(self, network: NetworkClass | None) -> None:
        self._network = network
        self._objects: dict[str, Any] = {}

    def named(self, agent: Any) -> Any:
        """An agent, or an opponent's settings, as a config takes it."""
        if agent is None or isinstance(agent, str | os.PathLike | Opponent):
            return agent
        if isinstance(agent, Mapping):
            return {
                key: self.named(value) if key == "agent" else value for key, value in agent.items()
            }
        name = f"<{type(agent).__name__} {len(self._objects) + 1}>"
        self._objects[name] = agent
        return name

    def find(self, name: str, table: TableConfig | None, network: str | None = None) -> Agent:
        """The agent of this name, checked to fit the table."""
        if name in self._objects:
            if table is not None:
                check_fit(self._objects[name], table, name)
            return self._objects[name]
        if name.startswith("<") and name.endswith(">"):
            raise HoldemError(f"this run was given {name} as an object; pass it to train() again")
        return load_agent(name, table, network=network or self._network)

    def opponents(self, config: TrainConfig) -> list[tuple[Agent, float]]:
        """Each of the config's, with its share of the tables."""
        found = [self.find(each.agent, config.table, each.network) for each in config.opponents]
        return list(zip(found, config._shares(), strict=True))
