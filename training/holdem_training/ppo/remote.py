"""Gathers rollouts on Ray workers, through the same `collect` as local threads."""

import functools
import sys
from collections.abc import Callable, Iterable
from typing import TypeAlias

import torch

from holdem_arena.workers.cluster import RayWorkers
from holdem_training.ppo.rollout import Job, Rollout

Gather: TypeAlias = Callable[[Callable[[Job], Rollout], list[Job]], Iterable[Rollout]]


def _on_worker(collect: Callable[[Job], Rollout], job: Job) -> Rollout:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    return collect(job)


def ray_gather(workers: RayWorkers, users_code: Iterable[object]) -> Gather:
    """The workers may not have a user's files, so the code of these objects goes with each job."""
    from ray import cloudpickle

    for module in {each.__module__ for each in users_code if each is not None}:
        if not module.startswith(("holdem_", "torch.")):
            cloudpickle.register_pickle_by_value(sys.modules[module])

    def gather(collect: Callable[[Job], Rollout], jobs: list[Job]) -> list[Rollout]:
        task = functools.partial(_on_worker, collect)
        shards = dict(workers.map(task, [job.on_cpu() for job in jobs]))
        # Ray's arrays are read-only, which torch warns about.
        return [Rollout(*(array.copy() for array in shards[at])) for at in range(len(jobs))]

    return gather
