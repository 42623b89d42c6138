"""Checks the review against match results: python benchmarks/review.py [HANDS]

Each agent plays `pretrained` at `no-limit`. What the review says that it lost stands beside its
win rate over many more hands. The seconds are of CPU time, over 20 hands with a priced decision.
"""

import json
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from holdem_arena import play_match, review_hands
from holdem_arena.review.hands import task_of, values_of
from holdem_env.histories import read_histories

AGENTS, SEED = ("search", "tag", "equity", "call", "raise", "random"), 2026


def seconds_a_hand(path: Path, player: str) -> float:
    tasks = (task_of(each, each.players.index(player))[0] for each in read_histories(path))
    some, began = list(islice(filter(None, tasks), 20)), time.process_time()
    for task in some:
        values_of(task)
    return (time.process_time() - began) / len(some)


def measure(agent: str, hands: int, path: Path) -> dict[str, object]:
    play_match([agent, "pretrained"], hands=hands, seed=SEED, record=path)
    review = review_hands(path, agent)
    found: dict[str, object] = {"agent": agent, "loss": review.loss["all"]}
    if agent != "search":  # whose win rate takes hours
        own = play_match([agent, "pretrained"], hands=100_000, seed=SEED).players[0]
        found["wins"] = own.bb_per_100, own.ci95
    return found | {"seconds a hand": seconds_a_hand(path, agent)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in AGENTS:
            size = int(sys.argv[1]) if sys.argv[1:] else 200
            print(json.dumps(measure(name, size, Path(folder, f"{name}.phhs"))), flush=True)
