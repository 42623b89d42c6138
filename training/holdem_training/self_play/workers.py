"""Where an iteration's shards run: on threads, in other processes here, or on Ray."""

import copy
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

from torch import nn

from holdem_agents.cores import prepare_worker, safe_in_threads
from holdem_arena import RayWorkers
from holdem_arena.workers.local import LocalWorkers
from holdem_env.settings import Settings
from holdem_training.sections.values import Count
from holdem_training.self_play.trajectory import Batch


class ParallelSettings(Settings):
    """How many shards an iteration plays side by side, and whether each has its own learner."""

    shards: Count = 2
    data_parallel: bool | None = None  # by default, `train` chooses

    @property
    def learns_apart(self) -> bool:
        """Whether there are several learners."""
        return bool(self.data_parallel) and self.shards > 1


class Shard(NamedTuple):
    """One worker's part of an iteration: the networks that play, by name, and a seed."""

    networks: dict[str, nn.Module]
    seed: tuple[int, ...]

    def on_cpu(self) -> "Shard":
        """The same for a machine that may have no GPU."""
        if all(next(each.parameters()).is_cpu for each in self.networks.values()):
            return self
        copies = copy.deepcopy(self.networks)
        return Shard({name: each.cpu() for name, each in copies.items()}, self.seed)


class Workers:
    """The `threads`, or else the `processes`, for a run with these fixed opponents and network."""

    def __init__(
        self,
        threads: Executor,
        processes: RayWorkers | LocalWorkers | None,
        opponents: Sequence[object],
        network: object,
    ) -> None:
        self.threads, self._processes = threads, processes
        self._safe_in_threads = all(map(safe_in_threads, opponents))
        if isinstance(processes, RayWorkers):
            from ray import cloudpickle

            # Ray's workers may lack a user's files, so that code goes with each task.
            given = [network, *opponents, *(getattr(each, "module", None) for each in opponents)]
            for module in {each.__module__ for each in given if each is not None}:
                if not module.startswith(("holdem_", "torch.")):
                    cloudpickle.register_pickle_by_value(sys.modules[module])

    def map(self, collect: Callable[[Shard], Batch], shards: Sequence[Shard]) -> list[Batch]:
        """Each shard's batch, in order."""

        def task(shard: Shard) -> Batch:
            prepare_worker()
            return collect(shard)

        if self._processes:
            results = dict(self._processes.map(task, map(Shard.on_cpu, shards)))
            # Copies, because Ray's arrays are read-only, which torch warns about.
            return [copy.deepcopy(results[at]) for at in range(len(shards))]
        if self._safe_in_threads:
            return list(self.threads.map(task, shards))
        return list(map(collect, shards))
