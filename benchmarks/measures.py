"""The measurements of speed.py that are no race between simulators."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from itertools import starmap

import numpy as np
from peers import Player, by_hands, random_actions

from holdem_env import TableBatch, rank_hands

FIRST_STEP = """
from holdem_env import env, TableBatch
game = env(); game.reset(seed=0); game.last(); game.step(1)
batch = TableBatch(num_tables=8); batch.reset(); batch.step([1] * 8)
"""


def race(players: dict[str, Player], rounds: int, seconds: float) -> dict[str, float]:
    """Each player's median rate, taking turns so that all meet the same machine."""
    rates: dict[str, list[float]] = {name: [] for name in players}
    for _ in range(rounds + 1):
        for name, play in players.items():
            count, elapsed = play(seconds)
            rates[name].append(count / elapsed)
    return {name: statistics.median(each[1:]) for name, each in rates.items()}


def rankers() -> dict[str, Player]:
    from phevaluator.evaluator import evaluate_7cards  # its native function, the fastest

    hands = np.random.default_rng(0).random((200_000, 52)).argsort()[:, :7].astype(np.uint8)
    lists = hands[:20_000].tolist()
    return {
        "rank_hands": by_hands(lambda: len(rank_hands(hands))),
        "phevaluator": by_hands(lambda: len(list(starmap(evaluate_7cards, lists)))),
    }


def bytes_a_table(tables: int = 20_000) -> float:
    TableBatch("six-max", 1).reset()
    tracemalloc.start()
    batch = TableBatch("six-max", tables)
    batch.reset()
    batch.step(np.ones(tables, int))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / tables


def memory_growth(decisions: int, tables: int = 10_000) -> int:
    """Bytes of resident memory gained from the first million decisions to the last."""
    batch, rng, resident = TableBatch("six-max", tables, 0), np.random.default_rng(0), []
    masks = batch.reset().action_masks
    for steps in (10**6 // tables, decisions // tables):
        for _ in range(steps):
            batch.step(random_actions(rng, masks))
        with open("/proc/self/statm") as file:
            resident.append(int(file.read().split()[1]) * resource.getpagesize())
    return resident[1] - resident[0]


def start_up_seconds() -> dict[str, float]:
    """From starting Python to a first step of the environment and of a batch."""
    with tempfile.TemporaryDirectory() as cache:
        times = []
        for _ in range(6):
            start = time.perf_counter()
            settings = os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run(
                [sys.executable, "-c", FIRST_STEP], env=settings, check=True, capture_output=True
            )
            times.append(time.perf_counter() - start)
    return {"cold": times[0], "warm": statistics.median(times[1:])}


def sb3_share(envs: int) -> float:
    """The environment's share of MaskablePPO's rollouts, its masks included."""
    from sb3_contrib import MaskablePPO

    from holdem_training.sb3 import HoldemVecEnv

    spent = {"environment": 0.0, "rollouts": 0.0}

    def timed(owner: object, method: str, account: str) -> None:
        function = getattr(owner, method)

        def call(*arguments: object, **keywords: object) -> object:
            start = time.perf_counter()
            result = function(*arguments, **keywords)
            spent[account] += time.perf_counter() - start
            return result

        setattr(owner, method, call)

    tables = HoldemVecEnv("no-limit", envs, seed=0)
    model = MaskablePPO("MlpPolicy", tables, n_steps=256, batch_size=256 * envs, n_epochs=1, seed=0)
    model.learn(1)
    timed(tables, "step", "environment")
    timed(tables, "env_method", "environment")
    timed(model, "collect_rollouts", "rollouts")
    model.learn(4 * 256 * envs)
    return spent["environment"] / spent["rollouts"]
