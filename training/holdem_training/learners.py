"""What a run needs of a training algorithm, and the algorithms by name."""

import pkgutil
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import torch

from holdem_agents.networks.policy import NetworkClass, NetworkPolicy
from holdem_agents.tabular import TabularPolicy
from holdem_agents.user_code import import_object
from holdem_arena import RayWorkers
from holdem_arena.workers.local import LocalWorkers
from holdem_env import Agent
from holdem_env.arrays import Array
from holdem_training.config import TrainConfig

# A learner is imported only when it is used.
_LEARNERS = {
    "self_play": "holdem_training.self_play.loop:SelfPlay",
    "maskable_ppo": "holdem_training.sb3.maskable_ppo:Sb3SelfPlay",
    "distil": "holdem_training.distil.learner:Distil",
    "cfr": "holdem_training.algorithms.cfr:CFR",
    "deep_cfr": "holdem_training.algorithms.deep_cfr:DeepCFR",
    "nfsp": "holdem_training.algorithms.nfsp:NFSP",
    "ppo": "holdem_training.algorithms.ppo:PPO",
}
Trained: TypeAlias = NetworkPolicy | TabularPolicy


@dataclass(frozen=True)
class LearnerSetup:
    """All that a learner is made from."""

    config: TrainConfig
    threads: Executor
    device: torch.device
    network: NetworkClass | None = None  # a user's own
    workers: RayWorkers | LocalWorkers | None = None  # to use in place of the threads
    # Fixed agents, each with its share of the tables. Self-play has the rest.
    opponents: Sequence[tuple[Agent, float]] = ()
    # The agent to begin as, with the run's own network and raise sizes.
    start: NetworkPolicy | None = None
    cores: int = 256  # the most that may be busy at once

    @property
    def own_class(self) -> str | None:
        """The name of the user's network."""
        own = self.network
        return None if own is None else getattr(own, "__name__", type(own).__name__)


class Learner(Protocol):
    """A training algorithm. Its randomness must come from the seed and the iteration's number."""

    def iterate(self, iteration: int, progress: float) -> tuple[int, dict[str, float]]:
        """Plays and learns once, `progress` of the way through the run.

        Returns the decisions made, and figures for the log.
        """

    def agent(self) -> Trained:
        """A copy of the agent as it now plays, to be evaluated and saved."""

    def arrays(self) -> dict[str, Array]:
        """Everything that a checkpoint must hold."""

    def restore(self, arrays: dict[str, Array]) -> None:
        """Goes on from a checkpoint. Raises RuntimeError if its arrays do not fit."""


def learner_class(algorithm: str) -> Any:
    """One of ours by its name, or else the user's own."""
    if algorithm in _LEARNERS:
        return pkgutil.resolve_name(_LEARNERS[algorithm])
    return import_object(algorithm)


def make_learner(setup: LearnerSetup) -> Learner:
    return learner_class(setup.config.algorithm)(setup)
