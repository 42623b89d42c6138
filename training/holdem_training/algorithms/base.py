"""Algorithm: the base of the one-file algorithms, and of a user's own."""

import copy
import typing
from typing import Any

import numpy as np
import torch
from torch import nn

from holdem_agents import NetworkPolicy, TabularPolicy
from holdem_env import ConfigError
from holdem_env.arrays import Array
from holdem_env.settings import Settings
from holdem_training.algorithms.memory import Memory
from holdem_training.algorithms.whitening import Whitening
from holdem_training.learners import LearnerSetup
from holdem_training.tensors import flatten, restore

_TORCH, _PLAIN = nn.Module | torch.optim.Optimizer, np.ndarray | np.number | int | float
_SCALAR = ".scalar"


class Algorithm:
    """A way to train, which a run gives its folder, resuming, evaluations and curves.

    Write `begin`, `learn` and `agent`, and name the class in `algorithm = "file.py:Class"`. The
    annotation of `settings` says which keys the config's `[settings]` may have.

    A checkpoint holds every attribute that is a torch module, an optimiser, a tensor, an array, a
    number or a `Memory`. Whatever else `begin` makes must hold nothing that training changes.

    Attributes:
        settings: The run's `[settings]`.
        table: The TableConfig to train at.
        device: Where torch is to compute.
        iteration: How many calls of `learn` there have been before this one.
        rng: For all of this call's chance. It and torch are seeded from the run's seed and
            `iteration`, so a resumed run goes on exactly.
    """

    settings: Settings

    def __init__(self, setup: LearnerSetup) -> None:
        self._setup, self.table, self.device = setup, setup.config.table, setup.device
        self.settings = settings_of(type(self), setup.config.settings)
        self.iteration, self.rng = 0, np.random.default_rng(setup.config.seed)
        self._started = False
        self.whitening: Whitening | None = None
        self.begin()
        if setup.start and not self._started:
            raise ConfigError(
                f"{type(self).__name__} has no policy_network for `init` or `imitate`"
            )

    def begin(self) -> None:
        """Makes the networks and the batch. Raises ConfigError at a table that it cannot take."""

    def learn(self, progress: float) -> tuple[int, dict[str, float]]:
        """Plays and learns for a moment, `progress` of the way from 0 to 1 through the run.

        Returns the number of decisions that it played, and any figures for TensorBoard.
        """
        raise ConfigError(f"{type(self).__name__} needs a method learn(self, progress)")

    def agent(self) -> NetworkPolicy | TabularPolicy:
        """A copy of what it has learned, to be evaluated and saved. See `agent_from`."""
        raise ConfigError(f"{type(self).__name__} needs a method agent(self)")

    def network(self) -> nn.Module:
        """A new network, as `[network]` or `--network` has it, with an output for each action."""
        setup = self._setup
        if not (self.whitening or setup.network):  # it could not be folded into a user's own
            self.whitening = Whitening(setup.config.network, self.table).to(self.device)
        return setup.config.network.build(self.table, setup.network).to(self.device)

    def policy_network(self) -> nn.Module:
        """As `network`, but it begins as the agent of `init` or `imitate`, if the run has one."""
        module, self._started = self.network(), True
        if self._setup.start:
            module.load_state_dict(self._setup.start.module.state_dict())
            if self.whitening:
                self.whitening.take_out_of(_first_layer(module))
        return module

    def inputs(self, observations: Array) -> torch.Tensor:
        """What those networks take for a batch of observations: by default the features.

        Unless the network is your own, they are whitened: made uncorrelated and alike in size.
        """
        inputs = self.tensor(self._setup.config.network.encode(observations, self.table))
        return self.whitening(inputs) if self.whitening else inputs

    def tensor(self, array: Any) -> torch.Tensor:
        """An array on the run's device."""
        return torch.as_tensor(array, device=self.device)

    def agent_from(self, module: nn.Module) -> NetworkPolicy:
        """An agent that plays the softmax of a copy of such a network."""
        setup, own = self._setup, copy.deepcopy(module)
        if self.whitening:
            self.whitening.fold_into(_first_layer(own))
        return NetworkPolicy(own.cpu(), self.table, setup.config.network, setup.own_class)

    # What a run calls.

    def iterate(self, iteration: int, progress: float) -> tuple[int, dict[str, float]]:
        """Seeds the chance, and calls `learn`."""
        self.iteration = iteration
        self.rng = np.random.default_rng((self._setup.config.seed, iteration))
        torch.manual_seed(int(self.rng.integers(2**63)))
        decisions, figures = self.learn(progress)
        if decisions < 1:
            raise ConfigError(f"{type(self).__name__}.learn must play at least one decision")
        return int(decisions), {name: float(value) for name, value in figures.items()}

    def _own(self, kind: Any) -> dict[str, Any]:
        found = vars(self).items()
        return {name: each for name, each in found if isinstance(each, kind) and name[0] != "_"}

    def arrays(self) -> dict[str, Array]:
        """Everything that a checkpoint holds."""
        arrays = flatten(self._own(_TORCH | Memory))
        arrays |= {name: each.numpy(force=True) for name, each in self._own(torch.Tensor).items()}
        for name, each in self._own(_PLAIN).items():  # NumPy's scalars round unlike Python's
            arrays[name + _SCALAR * isinstance(each, np.generic)] = np.asarray(each)
        return arrays

    def restore(self, arrays: dict[str, Array]) -> None:
        """Goes on from a checkpoint."""
        restore(self._own(_TORCH | Memory), arrays)
        for name, array in arrays.items():
            if isinstance(now := getattr(self, name, None), torch.Tensor):
                now.data = self.tensor(array)  # in place, as an optimiser may hold it
            elif name.endswith(_SCALAR):
                setattr(self, name.removesuffix(_SCALAR), array[()])
            elif "/" not in name:
                setattr(self, name, array if array.ndim else array.item())


def _first_layer(module: nn.Module) -> nn.Linear:
    return next(each for each in module.modules() if isinstance(each, nn.Linear))


def settings_of(algorithm: type[Algorithm], given: Settings) -> Settings:
    """The keys of a config's `[settings]`, checked by the class that the algorithm declares."""
    kind = typing.get_type_hints(algorithm)["settings"]
    try:
        return kind(**given.model_dump())
    except ConfigError as error:
        raise ConfigError(f"settings: {error}") from None
