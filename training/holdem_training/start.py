"""What a run starts from, when that is a saved agent or recorded play and not random weights."""

import copy
from typing import Any

import torch
from torch import nn

from holdem_agents.networks.normalise import is_normalised
from holdem_agents.networks.policy import NetworkClass, NetworkPolicy
from holdem_env import ConfigError, TableConfig
from holdem_env.game.translation import likeliest
from holdem_env.table.sizes import size_array
from holdem_training.config import TrainConfig
from holdem_training.imitation import imitate, table_of_histories
from holdem_training.opponents import AgentNames

# The defaults of a run that starts from good play. Those for random weights would wreck it.
FINE_TUNING: dict[str, dict[str, Any]] = {
    "self_play": {
        "learning_rate": (5e-4, 1e-4),
        "warm_up": 1_000_000,
        "entropy": (0.03, 0.015),
        "barrier": (0.0003, 0.0001),
        "exploration": (0.03, 0.01),
    },
    "maskable_ppo": {"learning_rate": (1e-4, 2e-5), "ent_coef": (0.02, 0.015)},
    "distil": {},
    "settings": {},
}
_NEW_SIZE_HANDICAP = 2.0  # in logits, against the old size that a new one is copied from
_SMALLEST, _LARGEST = 0.2, 30.0  # the pot fractions that "min" and "max" are most like


def _initial_agent(config: TrainConfig, agents: AgentNames) -> NetworkPolicy:
    assert config.init is not None
    agent = agents.find(config.init, config.table if "table" in config.model_fields_set else None)
    if not isinstance(agent, NetworkPolicy):
        raise ConfigError(
            f"init: {config.init} has no network to start from; name a saved agent, a run or "
            "pretrained. To clone any other agent, record a match of it and use --imitate"
        )
    if is_normalised(agent.module):
        raise ConfigError(
            f"init: {config.init} normalises its inputs, which our trainers' networks do not; "
            "record a match of it and use --imitate"
        )
    return agent


def without_schedules(config: TrainConfig) -> TrainConfig:
    """The config, leaving unsaid the keys that have defaults for fine-tuning."""
    section = getattr(config, config.section)
    kept = section.model_fields_set - FINE_TUNING[config.section].keys()
    return config.replace(**{config.section: {key: getattr(section, key) for key in kept}})


def suited_to_start(config: TrainConfig, agents: AgentNames) -> TrainConfig:
    """The config, with what it leaves unsaid taken from its start and set for fine-tuning."""
    if config.init is None and not config.imitate:
        return config
    given, section = config.model_fields_set, getattr(config, config.section)
    defaults = FINE_TUNING[config.section]
    unsaid = {key: defaults[key] for key in defaults.keys() - section.model_fields_set}
    keys: dict[str, Any] = {config.section: section.replace(**unsaid)}
    sized = "raise_sizes" in config.table.model_fields_set
    if config.init is None:
        if "table" not in given:
            keys["table"] = table_of_histories(config.imitate)
    elif not (sized and "inputs" in config.network.model_fields_set):
        agent = _initial_agent(config, agents)
        if "table" not in given:
            keys["table"] = agent.table
        elif not sized:
            keys["table"] = config.table.replace(raise_sizes=agent.raise_sizes)
        if "network" not in given:
            keys["network"] = agent.config
        elif "inputs" not in config.network.model_fields_set:
            keys["network"] = config.network.replace(inputs=agent.config.inputs)
    return config.replace(**keys)


@torch.no_grad()
def with_raise_sizes(agent: NetworkPolicy, table: TableConfig) -> NetworkPolicy:
    """A copy for this table. A size that is new to it begins as a rarer twin of the nearest."""
    module = copy.deepcopy(agent.module)
    if agent.raise_sizes != table.raise_sizes:
        if agent.own_class:
            raise ConfigError(
                f"init: your own network has the raise sizes {list(agent.raise_sizes)}; "
                "give the table the same"
            )
        old, new = (
            size_array(sizes).clip(_SMALLEST, _LARGEST)
            for sizes in (agent.raise_sizes, table.raise_sizes)
        )
        rows, handicaps = [0, 1], [0.0, 0.0]
        for size, fraction in zip(table.raise_sizes, new, strict=True):
            known = size in agent.raise_sizes
            twin = agent.raise_sizes.index(size) if known else likeliest(old, fraction, 1.0, 0.0)
            rows.append(2 + twin)
            handicaps.append(0.0 if known else _NEW_SIZE_HANDICAP)
        last = [layer for layer in module.modules() if isinstance(layer, nn.Linear)][-1]
        last.weight = nn.Parameter(last.weight[rows])
        last.bias = nn.Parameter(last.bias[rows] - torch.tensor(handicaps))
        last.out_features = len(rows)
    return NetworkPolicy(module, table, agent.config, agent.own_class)


def starting_agent(
    config: TrainConfig, agents: AgentNames, network: NetworkClass | None
) -> NetworkPolicy | None:
    """The `init` agent, after any imitation, with the run's own network and raise sizes."""
    start = None
    if config.init is not None:
        start = with_raise_sizes(_initial_agent(config, agents), config.table)
        if bool(start.own_class) != (network is not None):
            theirs = f"your own network {start.own_class!r}" if start.own_class else "our network"
            remedy = "name it with" if start.own_class else "leave out"
            raise ConfigError(f"init: {config.init} has {theirs}; {remedy} --network")
        if start.config != config.network:
            raise ConfigError(
                f"init: {config.init} has the network ({start.config}), and this run asks for "
                f"({config.network}); leave [network] out to keep the agent's"
            )
    if not config.imitate:
        return start
    module = config.network.build(config.table, network) if start is None else start.module
    imitate(module, config)
    return NetworkPolicy(module, config.table, config.network)
