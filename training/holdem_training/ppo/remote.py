"""Runs an iteration's shards in other processes, here or on Ray, just as threads would."""

import functools
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, Self, TypeVar

import torch

from holdem_arena.workers.cluster import RayWorkers, Result
from holdem_arena.workers.local import LocalWorkers


class Work(Protocol):
    def on_cpu(self) -> Self:
        """A copy for a machine that may have no GPU."""


Task = TypeVar("Task", bound=Work)


def _on_worker(function: Callable[[Task], Result], task: Task) -> Result:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    return function(task)


def send_by_value(users_code: Iterable[object]) -> None:
    """Ray's workers may lack a user's files, so the code of these objects goes with each task."""
    from ray import cloudpickle

    for module in {each.__module__ for each in users_code if each is not None}:
        if not module.startswith(("holdem_", "torch.")):
            cloudpickle.register_pickle_by_value(sys.modules[module])


def on_workers(
    workers: RayWorkers | LocalWorkers, function: Callable[[Task], Result], tasks: Sequence[Task]
) -> list[Result]:
    """The results in the order of the tasks."""
    run = functools.partial(_on_worker, function)
    results = dict(workers.map(run, (task.on_cpu() for task in tasks)))
    return [results[at] for at in range(len(tasks))]
