"""Gathers rollouts on Ray workers, through the same `collect` as local threads."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator

import torch

from holdem_agents.networks.policy import NetworkClass
from holdem_arena.workers.cluster import RayWorkers
from holdem_training.ppo.learner import Gather
from holdem_training.ppo.rollout import Job, Rollout


def _on_worker(collect: Callable[[Job], Rollout], job: Job) -> Rollout:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    return collect(job)


@contextlib.contextmanager
def ray_gather(address: str, network: NetworkClass | None) -> Iterator[Gather]:
    with RayWorkers(address) as workers:
        if network is not None:
            from ray import cloudpickle

            # The workers may not have the user's file, so its code travels with the job.
            cloudpickle.register_pickle_by_value(sys.modules[network.__module__])

        def gather(collect: Callable[[Job], Rollout], jobs: list[Job]) -> list[Rollout]:
            shards = dict(
                workers.map(functools.partial(_on_worker, collect), [job.on_cpu() for job in jobs])
            )
            # Ray's arrays are read-only, which torch warns about.
            return [Rollout(*(array.copy() for array in shards[at])) for at in range(len(jobs))]

        yield gather
