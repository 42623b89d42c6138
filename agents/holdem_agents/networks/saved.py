"""A saved agent: one safetensors file with the weights and what they were made for."""

from typing import Any

import torch

from holdem_agents.inputs.features import FEATURES_VERSION
from holdem_agents.networks.policy import NetworkClass, NetworkConfig, NetworkPolicy
from holdem_agents.networks.tensor_file import read_tensors, write_tensors
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.files import PathLike
from holdem_env.layout import OBSERVATION_VERSION
from holdem_env.table.config import TableConfig

AGENT_VERSION = 1
_VERSIONS = {"observation_version": OBSERVATION_VERSION, "features_version": FEATURES_VERSION}


def save_agent(
    policy: NetworkPolicy, path: PathLike, training: dict[str, Any] | None = None
) -> None:
    """Writes a trained agent, whole or not at all. `training` is a note on how it was made."""
    about = {
        **_VERSIONS,
        "table": policy.table.model_dump(),
        "network": policy.config.model_dump(),
        "own_class": policy.own_class,
        "greedy": policy.greedy,
        "training": training or {},
    }
    write_tensors(path, "agent", AGENT_VERSION, policy.module.state_dict(), about)


def read_agent(path: PathLike, network: NetworkClass | None = None) -> NetworkPolicy:
    weights, about = read_tensors(path, "agent", AGENT_VERSION)
    for key, supported in _VERSIONS.items():
        if about.get(key) != supported:
            raise HoldemError(
                f"{path} has {key} {about.get(key)!r}, and this release has {supported}; "
                "upgrade holdem-env"
            )
    try:
        table, config = TableConfig(**about["table"]), NetworkConfig(**about["network"])
    except (KeyError, TypeError, ConfigError) as error:
        raise HoldemError(f"{path} is damaged: its description is wrong at {error}") from None
    own_class = about.get("own_class")
    if own_class and network is None:
        raise HoldemError(
            f"{path} holds the weights of your own network {own_class!r}, and a file never "
            "chooses the code to run; name it with --network file.py:name, or network= in Python"
        )
    with torch.random.fork_rng(devices=[]):  # loading must not move a user's random stream
        module = config.build(table, network if own_class else None)
    try:
        module.load_state_dict(weights)
    except RuntimeError as error:
        raise HoldemError(f"the weights in {path} do not fit the network: {error}") from None
    return NetworkPolicy(module, table, config, own_class, greedy=about.get("greedy") is True)
