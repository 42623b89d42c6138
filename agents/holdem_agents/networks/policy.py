"""The default network, and the policy that plays any network."""

import math
import reprlib
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Literal, TypeAlias, get_args

import numpy as np
import torch
from pydantic import Field
from torch import nn

from holdem_agents.inputs.tokens import token_inputs
from holdem_agents.networks.normalise import is_normalised
from holdem_env.arrays import Array
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.features.reading import checked, seats_of
from holdem_env.features.rows import feature_size, features
from holdem_env.features.v2.rows import features_v2
from holdem_env.game.agents import require_numbers
from holdem_env.layout import OBSERVATION_VERSION, observation_size, token_shape
from holdem_env.settings import Settings
from holdem_env.table.config import TableConfig, TableLike

# Called with the numbers of inputs and actions; the module maps a batch of inputs to logits.
NetworkClass: TypeAlias = Callable[[int, int], nn.Module]
Inputs: TypeAlias = Literal["features_v2", "features", "observation", "tokens"]  # the default first
Widths: TypeAlias = Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], Field(max_length=8)]

MASKED_LOGIT = -1e9
_CHUNK = 4096  # rows whose activations stay in the cache
_ACTIVATIONS: dict[type, str] = {nn.ReLU: "relu", nn.Tanh: "tanh"}


class NetworkConfig(Settings):
    """A network's inputs and, unless a user brings their own, its layers."""

    inputs: Inputs = "features_v2"
    hidden: Widths = (96, 96)
    activation: Literal["relu", "tanh"] = "relu"

    @property
    def takes_features(self) -> bool:
        """Whether the inputs are either version of the features."""
        return self.inputs.startswith("features")

    @property
    def features_version(self) -> int:
        """That of the features which the network takes, or else those which its critic takes."""
        return 2 if self.inputs in ("features_v2", "tokens") else 1

    def input_size(self, table: TableConfig) -> int:
        """How many numbers the network takes for one decision at this table."""
        if self.inputs == "observation":
            return observation_size(table.num_players)
        if self.inputs == "tokens":
            return math.prod(token_shape(table.num_players))
        return feature_size(table.num_players, self.features_version)

    def encode(self, observations: Array, table: TableConfig) -> Array:
        """The network's inputs in a new array, a row for each observation."""
        if self.inputs == "observation":
            return checked(observations, table.num_players).copy()
        if self.inputs == "tokens":
            return token_inputs(observations, table.num_players)
        return features(observations, table, self.features_version)

    def build(self, table: TableConfig, own: NetworkClass | None = None) -> nn.Module:
        """An untrained network: the perceptron, or else the user's `own` class."""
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
    """Linear layers with an activation, "relu" or "tanh", between each two."""
    layers: list[nn.Module] = []
    for before, after in pairwise((inputs, *hidden)):
        layers += [
            nn.Linear(before, after),
            nn.ReLU(inplace=True) if activation == "relu" else nn.Tanh(),
        ]
    return nn.Sequential(*layers, nn.Linear((inputs, *hidden)[-1], outputs))


def _as_perceptron(module: nn.Module, config: NetworkConfig) -> NetworkConfig | None:
    """The config that builds a module like this one, if there is one."""
    if not isinstance(module, nn.Sequential) or type(module).forward is not nn.Sequential.forward:
        return None
    layers = list(module)[is_normalised(module) :]
    linear, activations = layers[::2], {type(layer) for layer in layers[1::2]}
    if len(layers) % 2 == 0 or len(activations) > 1 or not activations <= _ACTIVATIONS.keys():
        return None
    if any(
        type(layer) is not nn.Linear or layer.state_dict().keys() != {"weight", "bias"}
        for layer in linear
    ):
        return None
    try:
        return config.replace(
            hidden=tuple(layer.out_features for layer in linear[:-1]),
            activation=_ACTIVATIONS[activations.pop()] if activations else config.activation,
        )
    except ConfigError:  # too deep or too wide to be built on a file's word
        return None


def _run(module: nn.Module, inputs: torch.Tensor) -> torch.Tensor:
    """The module's answer, on whatever device and in whatever precision it has its weights."""
    weight = next((each for each in module.parameters() if each.is_floating_point()), inputs)
    return module(inputs.to(weight.device, weight.dtype))


@torch.no_grad()
def _fitting(
    module: nn.Module, table: TableConfig, choices: list[NetworkConfig], only_one: bool
) -> NetworkConfig:
    """The first of the `choices` whose inputs the module turns into a logit for each action."""
    fitting, faults = [], []
    for config in choices:
        size = config.input_size(table)
        try:
            answer = _run(module, torch.zeros(2, size))
        except Exception as error:
            fault = f"raised {type(error).__name__}: {error}"
        else:
            if not isinstance(answer, torch.Tensor):
                fault = f"gave a {type(answer).__name__} instead of a tensor"
            elif answer.shape != (2, table.num_actions):
                fault = f"gave the shape {tuple(answer.shape)}"
            else:
                fitting.append(config)
                continue
        faults.append(f"On 2 rows of the {config.inputs}, {size} numbers each, it {fault}")
    if not fitting:
        raise HoldemError(
            f"the module does not fit this {table.num_players}-player table. It must give "
            f"{table.num_actions} logits a row: fold, check or call, and the raise sizes "
            f"{list(table.raise_sizes)}. {'. '.join(faults)}"
        )
    if only_one and len(fitting) > 1:
        raise HoldemError(
            "the module accepts both the features and the observation; say which it learned on, "
            'with inputs="features", inputs="features_v2" or inputs="observation"'
        )
    return fitting[0]


class NetworkPolicy:
    """A torch module as an agent, which plays the softmax of its logits over the legal actions.

    The module maps a batch of inputs to one logit for each action: fold, check or call, and then
    each of the table's raise sizes. Its inputs are either version of `features`, the tokens, or
    the observations. It is shared and not copied, so the agent follows further training.
    Playing puts it in evaluation mode: call `module.train()` before you train on.

    >>> from torch import nn
    >>> module = nn.Sequential(nn.Linear(120, 64), nn.ReLU(), nn.Linear(64, 9))
    >>> agent = NetworkPolicy(module, "no-limit")
    >>> agent.config.inputs, agent.own_class
    ('features', None)

    Args:
        module: The network, on any device.
        table: The table that it learned at: a preset's name, a file or a `TableConfig`. The agent
            keeps those raise sizes at any table with the same betting and number of players.
        config: The `[network]` settings of a training run. Leave it out for your own module.
        own_class: The name that messages give to the module's class. Giving one also means that
            the saved agent loads only with `load_agent(path, network=...)`.
        inputs: "features", "features_v2", "tokens" or "observation". Needed only if the module
            would accept more than one of them.
        greedy: Always take the likeliest legal action instead of sampling.
        any_seats: Play at tables of every size. That takes version 2 of the features.

    Attributes:
        module, table, greedy, any_seats: As given, the table as a `TableConfig`.
        config: Its `inputs`, and for a plain perceptron its `hidden` widths and `activation`.
        own_class: None for a plain perceptron, which loads with no class named: an
            `nn.Sequential` of `nn.Linear` layers with `nn.ReLU` or `nn.Tanh` between them, and at
            most 8 hidden layers of at most 4,096 units. Otherwise the name of the module's class.
        raise_sizes: The sizes behind its numbered actions.
        suit_symmetric: Whether renaming the suits changes nothing, as is so with the features.

    Raises:
        HoldemError: The module takes neither kind of input, or gives other than a logit an action.
    """

    observation_version = OBSERVATION_VERSION
    greedy = any_seats = False  # for one that release 1 pickled

    def __init__(
        self,
        module: nn.Module,
        table: TableLike,
        config: NetworkConfig | None = None,
        own_class: str | None = None,
        *,
        inputs: Inputs | None = None,
        greedy: bool = False,
        any_seats: bool = False,
    ) -> None:
        if not isinstance(module, nn.Module):
            raise HoldemError(
                f"the module must be an instance of torch.nn.Module, not {reprlib.repr(module)}"
            )
        self.module, self.table = module.eval(), TableConfig.load(table)
        said = config is not None and "inputs" in config.model_fields_set
        kinds = [inputs] if inputs else [config.inputs] if config and said else get_args(Inputs)
        choices = [(config or NetworkConfig()).replace(inputs=kind) for kind in kinds]
        config = _fitting(module, self.table, choices, only_one=config is None)
        plain = None if own_class else _as_perceptron(module, config)
        self.config = plain or config
        self.own_class = None if plain else own_class or type(module).__name__
        if any_seats and config.inputs != "features_v2":
            raise HoldemError(
                f"any_seats takes a module on features_v2, not on the {config.inputs}"
            )
        self.greedy, self.any_seats = bool(greedy), bool(any_seats)
        self.raise_sizes = self.table.raise_sizes
        self.suit_symmetric = config.takes_features

    def _encode(self, observations: Array) -> Array:
        if not self.any_seats:
            return self.config.encode(observations, self.table)
        seats = seats_of(observations, self.table.num_players)
        return features_v2(checked(observations, seats), seats, self.table.streets)

    def probabilities(self, observations: Array, action_masks: Array) -> Array:
        """The chance of each action: a row for each observation, and 0 where its mask is 0.

        The masks must be for the agent's own `raise_sizes`, as `choose_action` makes them.
        """
        masks = np.asarray(action_masks)
        if masks.shape != (len(observations), self.table.num_actions):
            raise HoldemError(
                f"this agent needs a mask a row for its own raise sizes, {list(self.raise_sizes)}, "
                f"not the shape {masks.shape}; holdem_env.choose_action builds one"
            )
        if self.module.training:  # dropout would give one view two answers
            self.module.eval()
        out = np.empty(masks.shape, np.float32)
        with torch.inference_mode():
            for start in range(0, len(out), _CHUNK):
                rows = slice(start, start + _CHUNK)
                inputs = torch.from_numpy(self._encode(observations[rows]))
                logits = _run(self.module, inputs).to("cpu", torch.float32)
                # A module may itself rule an action out with -inf; a legal one must still win.
                illegal = torch.from_numpy(masks[rows] == 0)
                logits = logits.clamp(min=MASKED_LOGIT / 2).masked_fill(illegal, MASKED_LOGIT)
                # Torch's softmax is several times faster down long columns than along short rows.
                out[rows] = logits.T.contiguous().softmax(0).T.numpy()
        require_numbers(out, "the network")
        return np.eye(out.shape[1], dtype=np.float32)[out.argmax(axis=1)] if self.greedy else out
