"""The default network, and the policy that plays any network."""

from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Literal, TypeAlias

import numpy as np
import torch
from pydantic import Field
from torch import nn

from holdem_agents.inputs.features import feature_size, features
from holdem_agents.inputs.reading import checked
from holdem_env.arrays import Array
from holdem_env.errors import HoldemError
from holdem_env.layout import OBSERVATION_VERSION, observation_size
from holdem_env.settings import Settings
from holdem_env.table.config import TableConfig

# Called with the numbers of inputs and actions; the module maps a batch of inputs to logits.
NetworkClass: TypeAlias = Callable[[int, int], nn.Module]
Widths: TypeAlias = Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], Field(max_length=8)]

MASKED_LOGIT = -1e9
_CHUNK = 4096  # rows whose activations stay in the cache


class NetworkConfig(Settings):
    """A network's inputs and, unless a user brings their own, its layers."""

    inputs: Literal["features", "observation"] = "features"
    hidden: Widths = (96, 96)
    activation: Literal["relu", "tanh"] = "relu"

    def input_size(self, table: TableConfig) -> int:
        return (feature_size if self.inputs == "features" else observation_size)(table.num_players)

    def encode(self, observations: Array, table: TableConfig) -> Array:
        if self.inputs == "features":
            return features(observations, table)
        return checked(observations, table.num_players).copy()

    def build(self, table: TableConfig, own: NetworkClass | None = None) -> nn.Module:
        sizes = self.input_size(table), table.num_actions
        if own is None:
            return perceptron(sizes[0], self.hidden, sizes[1], self.activation)
        try:
            module = own(*sizes)
            shape = tuple(module.eval()(torch.zeros(2, sizes[0])).shape)
        except Exception as error:
            raise HoldemError(
                f"the network must be a torch module built by calling it with {sizes} (inputs, "
                f"actions), but that gave {type(error).__name__}: {error}"
            ) from error
        if shape != (2, sizes[1]):
            raise HoldemError(f"the network must give {sizes[1]} logits a row, not {shape[1:]}")
        return module


def perceptron(
    inputs: int, hidden: tuple[int, ...], outputs: int, activation: str = "relu"
) -> nn.Sequential:
    layers: list[nn.Module] = []
    for before, after in pairwise((inputs, *hidden)):
        layers += [
            nn.Linear(before, after),
            nn.ReLU(inplace=True) if activation == "relu" else nn.Tanh(),
        ]
    return nn.Sequential(*layers, nn.Linear((inputs, *hidden)[-1], outputs))


class NetworkPolicy:
    """A network that plays with the raise sizes of the table that it learned at."""

    observation_version = OBSERVATION_VERSION
    greedy = False  # for one that release 1 pickled

    def __init__(
        self,
        module: nn.Module,
        table: TableConfig,
        config: NetworkConfig,
        own_class: str | None = None,
        *,
        greedy: bool = False,
    ) -> None:
        self.module, self.table, self.config = module.eval(), table, config
        self.own_class = own_class  # the name of a user's network, kept for messages only
        self.greedy = greedy  # always takes its likeliest action
        self.raise_sizes = table.raise_sizes
        self.suit_symmetric = config.inputs == "features"

    def probabilities(self, observations: Array, action_masks: Array) -> Array:
        masks = np.asarray(action_masks)
        if masks.shape != (len(observations), self.table.num_actions):
            raise HoldemError(
                f"this agent needs a mask a row for its own raise sizes, {list(self.raise_sizes)}, "
                f"not the shape {masks.shape}; holdem_env.choose_action builds one"
            )
        out = np.empty(masks.shape, np.float32)
        with torch.inference_mode():
            for start in range(0, len(out), _CHUNK):
                rows = slice(start, start + _CHUNK)
                inputs = torch.from_numpy(self.config.encode(observations[rows], self.table))
                logits = self.module(inputs).masked_fill(
                    torch.from_numpy(masks[rows] == 0), MASKED_LOGIT
                )
                # Torch's softmax is several times faster down long columns than along short rows.
                out[rows] = logits.T.contiguous().softmax(0).T.numpy()
        return np.eye(out.shape[1], dtype=np.float32)[out.argmax(axis=1)] if self.greedy else out
