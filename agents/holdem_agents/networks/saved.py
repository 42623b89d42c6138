"""A saved agent: one safetensors file with the weights and what they were made for."""

import json
import reprlib
from typing import Any, Protocol, runtime_checkable

import torch
from torch import nn

from holdem_agents.networks.normalise import Normalise, is_normalised
from holdem_agents.networks.policy import NetworkClass, NetworkConfig, NetworkPolicy
from holdem_agents.tabular import TabularPolicy
from holdem_env.errors import HoldemError
from holdem_env.features.rows import FEATURES_VERSIONS
from holdem_env.files import PathLike
from holdem_env.layout import OBSERVATION_VERSION
from holdem_env.table.config import TableConfig
from holdem_env.tensor_file import read_arrays, write_arrays

# Version 2 adds `needs`, a list of what a reader must know to play the agent rightly.
AGENT_VERSION = 2
_KNOWN_NEEDS = "greedy", "normalised", "any_seats", "tabular", "tokens_1"
_GREEDY, _NORMALISED, _ANY_SEATS, _TABULAR, _TOKENS = _KNOWN_NEEDS
_VERSIONS = {"observation_version": (OBSERVATION_VERSION,), "features_version": FEATURES_VERSIONS}


@runtime_checkable
class Exportable(Protocol):
    """An agent that can give its play as a NetworkPolicy, as an Sb3Policy does."""

    def as_network(self) -> NetworkPolicy: ...


def save_agent(
    agent: NetworkPolicy | TabularPolicy | Exportable,
    path: PathLike,
    training: dict[str, Any] | None = None,
) -> None:
    """Writes a network as one file, which `load_agent(path)` and every command then play.

    The file holds the weights, the table and no code, and is written whole or not at all. So a
    module that is no plain perceptron (see `NetworkPolicy`) loads only when its class is named:
    `load_agent(path, network=Net)`, or `--network nets.py:Net`. That is called as
    `Net(inputs, actions)`, with the two numbers; a function that makes the module will do too.

    Args:
        agent: A `NetworkPolicy`, a `TabularPolicy` or an `Sb3Policy`.
        path: The file, by custom `NAME.safetensors`. One that exists is replaced.
        training: A note on how the agent was made, of values that JSON can hold.

    Raises:
        HoldemError: The agent is of another kind, or the file cannot be written.
    """
    try:
        json.dumps(training)
    except (TypeError, ValueError) as error:
        raise HoldemError(f"the note on training must fit in JSON: {error}") from None
    if isinstance(agent, TabularPolicy):
        table, arrays = agent.table.model_dump(), {"keys": agent.keys, "weights": agent.weights}
        told = {"observation_version": OBSERVATION_VERSION, "table": table, "needs": [_TABULAR]}
        write_arrays(path, "agent", AGENT_VERSION, arrays, told | {"training": training or {}})
        return
    policy = _network_of(agent)
    module, plain = policy.module, not policy.own_class
    if plain and isinstance(module, nn.Sequential):
        module = nn.Sequential(*module)  # numbers the layers, if the user had named them
    needs = {
        _GREEDY: policy.greedy,
        _NORMALISED: plain and is_normalised(module),
        _ANY_SEATS: policy.any_seats,
        _TOKENS: policy.config.inputs == "tokens",
    }
    about = {
        "observation_version": OBSERVATION_VERSION,
        "features_version": policy.config.features_version,
        "table": policy.table.model_dump(),
        "network": policy.config.model_dump(),
        "own_class": policy.own_class,
        "training": training or {},
        "needs": [need for need, needed in needs.items() if needed],
    }
    weights = {  # NumPy has no bfloat16, and float32 holds it exactly
        name: (each.float() if each.dtype == torch.bfloat16 else each).numpy(force=True)
        for name, each in module.state_dict().items()
    }
    write_arrays(path, "agent", AGENT_VERSION, weights, about)


def _network_of(agent: object) -> NetworkPolicy:
    if isinstance(agent, NetworkPolicy):
        return agent
    if isinstance(agent, Exportable):
        return agent.as_network()
    if hasattr(agent, "get_vec_normalize_env"):
        remedy = "wrap a Stable-Baselines3 model as Sb3Policy(model, table)"
    elif isinstance(agent, nn.Module):
        remedy = "wrap a torch module as NetworkPolicy(module, table)"
    else:
        remedy = "a file holds weights and no code, so name any other agent as file.py:name"
    raise HoldemError(
        f"save_agent takes a NetworkPolicy, a TabularPolicy or an Sb3Policy, not a "
        f"{type(agent).__name__}; {remedy}"
    )


def read_agent(
    path: PathLike, network: NetworkClass | None = None
) -> NetworkPolicy | TabularPolicy:
    """The agent in a file. `network` makes the module, if that was of the user's own class."""
    weights, about = read_arrays(path, "agent", AGENT_VERSION)
    needs = about.get("needs") if about["version"] > 1 else []
    if not isinstance(needs, list) or any(need not in _KNOWN_NEEDS for need in needs):
        raise HoldemError(
            f"{path} needs {reprlib.repr(needs)}, and this release knows {list(_KNOWN_NEEDS)}; "
            "upgrade holdem-env"
        )
    for key, supported in _VERSIONS.items():
        if about.get(key) not in supported and (key, needs) != ("features_version", [_TABULAR]):
            raise HoldemError(
                f"{path} has {key} {about.get(key)!r}, and this release has "
                f"{' and '.join(map(str, supported))}; "
                "upgrade holdem-env"
            )
    try:
        table = TableConfig(**about["table"])
        if _TABULAR in needs:
            return TabularPolicy(weights["keys"], weights["weights"], table)
        config = NetworkConfig(**about["network"])
    except (KeyError, TypeError, HoldemError) as error:
        raise HoldemError(f"{path} is damaged: its description is wrong at {error}") from None
    own_class = about.get("own_class")
    if own_class and network is None:
        raise HoldemError(
            f"{path} holds the weights of your own network {own_class!r}, and a file never "
            "chooses the code to run; name it with --network file.py:name, or network= in Python"
        )
    with torch.random.fork_rng(devices=[]):  # loading must not move a user's random stream
        module = config.build(table, network if own_class else None)
    if _NORMALISED in needs and isinstance(module, nn.Sequential):
        module.insert(0, Normalise(config.input_size(table)))
    try:
        module.load_state_dict({name: torch.from_numpy(each) for name, each in weights.items()})
    except RuntimeError as error:
        raise HoldemError(f"the weights in {path} do not fit the network: {error}") from None
    return NetworkPolicy(
        module, table, config, own_class, greedy=_GREEDY in needs, any_seats=_ANY_SEATS in needs
    )
