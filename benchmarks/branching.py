"""Times a branching traversal in a batch and on Hand.copy(): python benchmarks/branching.py

Both do CFR's external sampling: seat 0 tries every action, and seat 1 plays one at random. Both
get each decision's observation and mask. The bare traversal only adds up the payoffs at the ends.
The one for CFR also finds each decision's value and regrets under the even strategy.
"""

import json
import random
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from measures import race

from holdem_env import Hand, TableBatch, TableConfig

# With each table, the deals a traversal, and rows enough for two levels of their trees.
TABLES = {"flop-holdem": (2000, 20_000), "limit": (1000, 40_000)}


def on_hands(hand: Hand, regrets: list[np.ndarray] | None) -> tuple[int, float]:
    """The actions played below this hand, and seat 0's value: bare, the sum of its results."""
    if hand.done:
        return 0, hand.payoffs[0]
    mask = hand.observe(hand.actor)["action_mask"]
    legal, played, values = mask.nonzero()[0].tolist(), 0, [0.0] * len(mask)
    for action in legal if hand.actor == 0 else [random.choice(legal)]:
        after = hand.copy()
        after.step(action)
        below, values[action] = on_hands(after, regrets)
        played += below + 1
    if regrets is None or hand.actor != 0:
        return played, sum(values)
    value = mask / mask.sum() @ values
    regrets.append(mask * (np.array(values) - value))
    return played, value


def in_batch(
    batch: TableBatch, start: Hand, deals: int, regrets: list[np.ndarray] | None
) -> tuple[int, float]:
    """The same for many deals, a level of the tree at a time, in the batch's halves by turns."""
    rows, half, levels, rng = np.arange(deals), 0, [], np.random.default_rng()
    step = batch.load(start, rows, resample=True)
    while len(rows):
        masks, tries_all = step.action_masks.take(rows, axis=0), step.actors[rows] == 0
        # In fixed limit the legal actions are neighbours: perhaps 0, always 1, and perhaps 2.
        first, legal = 1 - masks[:, 0], masks[:, 0] + 1 + masks[:, 2]
        first += ~tries_all * (rng.random(len(rows), np.float32) * legal).astype(np.int8)
        children = 1 + tries_all * (legal - 1)
        parents = np.arange(len(rows)).repeat(children)
        actions = np.arange(len(parents)) + (first + children - children.cumsum())[parents]
        half = batch.num_tables // 2 - half
        new = slice(half, half + len(parents))
        step = batch.copy_rows(rows[parents], np.arange(new.start, new.stop), actions)
        going_on = np.flatnonzero(~step.dones[new])
        levels.append((parents, children, going_on, step.rewards[new, 0].copy()))
        rows = half + going_on
    played, values = sum(len(level[0]) for level in levels), np.zeros(0)
    if regrets is None:
        return played, sum(level[-1].sum() for level in levels)
    for parents, children, going_on, results in reversed(levels):
        results[going_on] = values
        values = np.bincount(parents, results) / children
        regrets.append(results - values[parents])
    return played, values.mean()


def for_a_while(
    traverse: Callable[..., tuple[int, float]], for_cfr: bool, seconds: float
) -> tuple[int, float]:
    played, started = 0, time.process_time()
    while (elapsed := time.process_time() - started) < seconds:
        played += traverse([] if for_cfr else None)[0]
    return played, elapsed


def measure(name: str, deals: int, rows: int) -> dict[str, dict[str, float]]:
    table, found = TableConfig.load(name), {}
    batch, start = TableBatch(table, rows, seed=0), Hand(table, 0)
    ways = {
        "Hand.copy()": lambda regrets: on_hands(start.resample(1), regrets),
        "TableBatch": partial(in_batch, batch, start, deals),
    }
    for kind, for_cfr in (("bare", False), ("for CFR", True)):
        rates = race({way: partial(for_a_while, f, for_cfr) for way, f in ways.items()}, 21, 0.1)
        found[kind] = rates | {"ratio": rates["TableBatch"] / rates["Hand.copy()"]}
    return found


if __name__ == "__main__":
    print(json.dumps({name: measure(name, *sizes) for name, sizes in TABLES.items()}, indent=2))
