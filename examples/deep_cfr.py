"""Deep CFR (Brown et al., arXiv 1811.00164) on flop-holdem: python deep_cfr.py [ITERATIONS] [FILE]

One network learns each action's regret from traversals that branch in a TableBatch. A second then
learns the average of the strategies, and is saved as an agent. To see how good that is, run
holdem exploit deep_cfr.safetensors --method exact
"""

import sys

import numpy as np
import torch
from torch import nn

from holdem_agents import NetworkPolicy, features, save_agent
from holdem_env import TableBatch, TableConfig

TABLE = TableConfig.load("flop-holdem")
DEALS, STEPS, BATCH = 6000, 200, 1024  # an iteration's traversals and updates, and an update's rows
rng = np.random.default_rng(0)


class Memory:
    """Decisions: the features, the mask, what to learn, and the iteration as their weight."""

    def __init__(self, inputs: int, size: int = 2_000_000) -> None:
        self.rows, self.seen = np.zeros((size, inputs + 7), np.float16), 0

    def add(self, inputs: np.ndarray, masks: np.ndarray, targets: np.ndarray, weight: int) -> None:
        """Once it is full, it stays an even sample of all that it has seen."""
        numbers = self.seen + np.arange(len(inputs))
        places = np.where(numbers < len(self.rows), numbers, rng.integers(numbers + 1))
        new, kept = np.c_[inputs, masks, targets, [weight] * len(inputs)], places < len(self.rows)
        self.rows[places[kept]], self.seen = new[kept], self.seen + len(inputs)

    def fit(self, network: nn.Module, steps: int, logits: bool = False) -> None:
        """Learns the targets as numbers, or with `logits` as chances."""
        optimiser = torch.optim.Adam(network.parameters(), fused=True)
        for left in range(steps, 0, -1):
            optimiser.param_groups[0]["lr"] = 0.003 * left / steps
            rows = self.rows[rng.integers(min(self.seen, len(self.rows)), size=BATCH)]
            inputs, masks, targets, weights = (
                torch.from_numpy(rows).float().tensor_split([-7, -4, -1], dim=1)
            )
            out = network(inputs)
            if logits:
                losses = -targets * out.masked_fill(masks == 0, -1e4).log_softmax(dim=1)
            else:
                losses = masks * (out - targets) ** 2
            optimiser.zero_grad()
            ((weights * losses).sum() / weights.sum()).backward()
            optimiser.step()


@torch.no_grad()
def regret_matching(network: nn.Module, inputs: np.ndarray, masks: np.ndarray) -> np.ndarray:
    regrets = np.where(masks, network(torch.from_numpy(inputs)).numpy(), -np.inf)
    weights = np.maximum(regrets, 0) + 1e-9 * (regrets == regrets.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def traverse(
    batch: TableBatch, network: nn.Module, regrets: Memory, strategies: Memory, iteration: int
) -> None:
    """Seat 0 tries every action and seat 1 samples one, a level of all the trees at a time."""
    step, rows, half, levels = batch.reset(), np.arange(DEALS), 0, []
    while len(rows):
        inputs, masks = features(step.observations[rows], TABLE), step.action_masks[rows]
        strategy, own = regret_matching(network, inputs, masks), step.actors[rows] == 0
        strategies.add(inputs[~own], masks[~own], strategy[~own], iteration)
        sampled = (strategy / rng.exponential(size=masks.shape)).argmax(axis=1)
        parents, actions = np.where(own[:, None], masks, np.eye(3)[sampled]).nonzero()
        half = batch.num_tables // 2 - half  # the levels use the batch's halves by turns
        children = half + np.arange(len(parents))
        step = batch.copy_rows(rows[parents], children, actions)
        goes_on, rewards = ~step.dones[children], step.rewards[children, 0]
        levels.append((inputs[own], masks, strategy, own, parents, actions, goes_on, rewards))
        rows = children[goes_on]
    values = np.zeros(0)
    for inputs, masks, strategy, own, parents, actions, goes_on, rewards in reversed(levels):
        rewards[goes_on], by_action = values, np.zeros(masks.shape)
        by_action[parents, actions] = rewards
        values = np.where(own[:, None], strategy * by_action, by_action).sum(axis=1)
        regrets.add(inputs, masks[own], (by_action - values[:, None])[own], iteration)


def perceptron(inputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, 96), nn.ReLU(), nn.Linear(96, 96), nn.ReLU(), nn.Linear(96, 3)
    )


def deep_cfr(iterations: int) -> NetworkPolicy:
    torch.manual_seed(0)
    batch = TableBatch(TABLE, num_tables=20 * DEALS, seed=0)  # a level has 10 rows a deal at most
    inputs = features(batch.reset().observations[:1], TABLE).shape[1]
    network, average = perceptron(inputs), perceptron(inputs)
    regrets, strategies = Memory(inputs), Memory(inputs)
    for iteration in range(1, iterations + 1):  # the button moves, so seat 0 plays both positions
        traverse(batch, network, regrets, strategies, iteration)
        regrets.fit(network, STEPS)
    strategies.fit(average, STEPS * iterations // 4, logits=True)
    return NetworkPolicy(average, TABLE)


if __name__ == "__main__":
    agent = deep_cfr(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
    save_agent(agent, sys.argv[2] if len(sys.argv) > 2 else "deep_cfr.safetensors")
