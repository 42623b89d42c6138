"""How training gains from a second worker: python benchmarks/scaling.py [SEEDS]

One learner on one core takes turns with two data-parallel workers on the `river` endgame, for the
same decisions. Each is timed to the first of its evaluations with an exact exploitability below a
target. Then the two race one learner that has both cores, and their exchanges give a projection.
Needs two cores and an idle machine.
"""

import contextlib
import itertools
import json
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from measures import race
from peers import Player, by_hands

from holdem_agents import BASELINES
from holdem_agents.cores import worker_threads
from holdem_arena.workers.local import LocalWorkers
from holdem_training import TrainConfig, TrainState, train
from holdem_training.learners import Learner, LearnerSetup
from holdem_training.self_play.data_parallel import Team
from holdem_training.self_play.group import Group
from holdem_training.self_play.loop import SelfPlay

DECISIONS, EVALUATIONS = 5_000_000, 10
LINKS = {"10 Gbit/s": 1.25e9, "1 Gbit/s": 1.25e8}  # bytes a second
LATENCY = 1e-4  # seconds a message, assumed for those links
TABLES = ("no-limit", "limit", "six-max", "flop-holdem", "river", "leduc")
RACES = {name: TrainConfig(table=name) for name in TABLES} | {
    "an opponent": TrainConfig(opponents=[{"agent": "equity", "share": 0.5}]),
    "small shards": TrainConfig(self_play={"tables": 256, "steps": 8}),
}


def curve(seed: int, workers: int) -> np.ndarray:
    """The seconds and the exploitability at each evaluation."""
    points = []

    def note(state: TrainState) -> None:
        points.extend((state.seconds, row["exploitability"]) for row in state.win_rates[:1])

    keys = {"evaluations": EVALUATIONS, "evaluation_hands": 100, "decisions": DECISIONS}
    keys |= {"threads": workers, "overrides": {"self_play.data_parallel": workers > 1}}
    with tempfile.TemporaryDirectory() as folder:
        run = train(table="river", seed=seed, out=Path(folder, "run"), callback=note, **keys)
    return np.array([*points, (run.seconds, run.exploitability)])


def time_to_target(seeds: int) -> dict[str, object]:
    """On the seeds' mean curves. The target is the worse of their ends."""
    curves = [(curve(seed, 1), curve(seed, 2)) for seed in range(1, seeds + 1)]
    means = np.mean(curves, axis=0)
    target = means[:, -1, 1].max()
    one, two = (
        np.interp(-target, -np.minimum.accumulate(mbb), at) for at, mbb in means.transpose(0, 2, 1)
    )
    ends = [[float(each[-1, 1]) for each in pair] for pair in curves]
    return {"target, mbb": target, "one": one, "two": two, "ratio": one / two, "ends by seed": ends}


def iterating(learner: Learner) -> Player:
    iterations = itertools.count()
    return by_hands(lambda: learner.iterate(next(iterations), 0.5)[0])


def gain_on_two_cores(config: TrainConfig) -> float:
    """Two workers' decisions a second over one learner's."""
    opponents = [(BASELINES[each.agent](config.table), each.share) for each in config.opponents]
    with worker_threads(2) as threads, LocalWorkers(1) as workers:
        setup = LearnerSetup(config, threads, torch.device("cpu"), opponents=opponents)
        with contextlib.closing(Team(replace(setup, workers=workers))) as team:
            rates = race({"one": iterating(SelfPlay(setup)), "two": iterating(team)}, 25, 0.6)
    return rates["two"] / rates["one"]


class Metered(Group):
    """Worker 0 of two, whose other half is never waited for."""

    def __init__(self) -> None:
        self.rank, self.size, self._owners, self.exchanges = 0, 2, {}, []

    def add_up(self, tensor: torch.Tensor, *_: object) -> torch.Tensor:
        self.exchanges.append(tensor.nbytes)
        return tensor

    def spread_weights(self) -> None:
        self.exchanges.append(sum(each.nbytes for each in self._owners))


def projection() -> dict[str, float]:
    """Decisions a second against one worker's. An exchange goes twice round a ring of them."""
    torch.set_num_threads(1)
    setup = LearnerSetup(
        TrainConfig(table="acpc-no-limit"), ThreadPoolExecutor(1), torch.device("cpu")
    )
    learner, times = SelfPlay(setup), []
    for iteration in range(15):
        began = time.perf_counter()
        learner.iterate(iteration, 0.5, group := Metered())
        times.append(time.perf_counter() - began)
    work, count, size = statistics.median(times), len(group.exchanges), sum(group.exchanges)
    return {"seconds of work": work, "exchanges": count, "bytes": size} | {
        f"{n} workers, {name}": n
        * work
        / (work + 2 * (n - 1) * (count * LATENCY + size / n / rate))
        for n in (16, 64)
        for name, rate in LINKS.items()
    }


if __name__ == "__main__":
    print(json.dumps(time_to_target(int(sys.argv[1]) if sys.argv[1:] else 3)), flush=True)
    print(json.dumps({name: gain_on_two_cores(each) for name, each in RACES.items()}), flush=True)
    print(json.dumps(projection(), indent=2))
