"""How training scales with workers: python -m benchmarks.scaling, from the project's folder.

One worker and two take turns at data-parallel training: as threads, as processes, and as the nodes
of a Ray cluster on loopback. The part that only the main process can do then gives a projection.
Needs the `ray` extra, two cores, and a machine that is doing nothing else.
"""

import itertools
import json
import operator
import pickle
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import Any

import cloudpickle
import torch
from torch.utils.flop_counter import FlopCounterMode

from holdem_agents.cores import worker_threads
from holdem_arena.workers.cluster import RayWorkers
from holdem_arena.workers.local import LocalWorkers
from holdem_training import TrainConfig
from holdem_training.learners import LearnerSetup
from holdem_training.self_play.loop import SelfPlay
from tests.ray_cluster import two_nodes

CONFIG = TrainConfig(table="acpc-no-limit")
SHARD = CONFIG.self_play.tables * CONFIG.self_play.steps  # decisions
GIGABIT = 125e6  # bytes a second
ROUNDS = 15


class InTurn:
    """Gives the workers one task at a time, so that only one of them is ever busy."""

    def __init__(self, workers: Any) -> None:
        self.workers = workers

    def map(self, function: Callable[[Any], Any], tasks: Iterable[Any]) -> Iterator[Any]:
        for index, task in enumerate(tasks):
            yield index, dict(self.workers.map(function, [task]))[0]


class Metered:
    """Does each task in this process, and counts what a worker would spend and be sent."""

    def __init__(self) -> None:
        self.seconds = self.bytes = 0.0

    def map(self, function: Callable[[Any], Any], tasks: Iterable[Any]) -> Iterator[Any]:
        for index, task in enumerate(tasks):
            request, start = cloudpickle.dumps((function, task)), time.perf_counter()
            reply = pickle.dumps(operator.call(*pickle.loads(request)))
            self.seconds += time.perf_counter() - start
            self.bytes += len(request) + len(reply)
            yield index, pickle.loads(reply)


def trainer(threads: Executor, workers: Any = None, shards: int = 2) -> Callable[[], float]:
    """A function that trains for one more iteration, and gives the seconds that it took."""
    config = CONFIG.replace(self_play={"shards": shards, "data_parallel": True})
    learner = SelfPlay(LearnerSetup(config, threads, torch.device("cpu"), workers=workers))
    iterations = itertools.count()

    def iterate() -> float:
        start = time.perf_counter()
        learner.iterate(next(iterations), 0.5)
        return time.perf_counter() - start

    iterate()
    return iterate


def two_against_one(one: Callable[[], float], two: Callable[[], float]) -> dict[str, float]:
    times = [(one(), two()) for _ in range(ROUNDS)]
    alone, together = (2 * SHARD / statistics.median(each) for each in zip(*times, strict=True))
    return {"one worker": alone, "two workers": together, "ratio": together / alone}


def projection(threads: Executor) -> dict[str, float]:
    """As if each worker waited for all the main process's work, and for all on a gigabit link."""
    iterate, shards = trainer(threads, meter := Metered(), 8), 3 * 8
    meter.seconds = meter.bytes = 0
    total = sum(iterate() for _ in range(3))
    worker, serial = meter.seconds / shards, (total - meter.seconds) / shards
    link = meter.bytes / shards / GIGABIT
    return {
        "bytes a decision": meter.bytes / shards / SHARD,
        "a worker's seconds a shard": worker,
        "serial seconds a shard": serial,
        "a gigabit link's seconds a shard": link,
    } | {
        f"{count} workers, {name}": count * (worker + serial) / (worker + count * (serial + wait))
        for count in (16, 64)
        for name, wait in (("one machine", 0.0), ("gigabit", link))
    }


def multiplication(threads: Executor) -> dict[str, float]:
    """The trainer's matrix products on one core, against large products and nothing else."""
    iterate, square, rates = trainer(threads, Metered()), torch.randn(1024, 1024), []
    with FlopCounterMode(display=False) as counter:
        iterate()
    iterate, operations = trainer(threads), counter.get_total_flops()
    for _ in range(ROUNDS):
        ours, start = operations / iterate(), time.perf_counter()
        for _ in range(5):
            square @ square
        rates.append((ours / 1e9, 5 * 2 * 1024**3 / (time.perf_counter() - start) / 1e9))
    ours, limit = map(statistics.median, zip(*rates, strict=True))
    return {"training, GFLOP/s": ours, "the limit, GFLOP/s": limit, "share": ours / limit}


def measure() -> Iterator[tuple[str, dict[str, float]]]:
    torch.set_flush_denormal(True)
    with worker_threads(1) as one, worker_threads(2) as two:
        yield "threads", two_against_one(trainer(one), trainer(two))
        with LocalWorkers(2) as local:
            yield "processes", two_against_one(trainer(one, InTurn(local)), trainer(one, local))
        with two_nodes() as cluster, RayWorkers(cluster.address) as ray:
            yield "Ray", two_against_one(trainer(one, InTurn(ray)), trainer(one, ray))
        yield "projection", projection(one)
        yield "multiplication", multiplication(one)


if __name__ == "__main__":
    for name, figures in measure():
        print(json.dumps({name: figures}, indent=2), flush=True)
