"""Deep CFR (Brown et al., arXiv 1811.00164).

One network learns each action's regret: how much more it would have won than the strategy did. The
next strategy plays in proportion to the positive regrets, and a second network learns the average
of all the strategies, which approaches an equilibrium. Regrets come from external sampling, in
which one seat tries every action and the others sample one.

Four things differ from the paper, each for speed. All seats share the networks, which go on from
their last weights. The memories hold one mean for each information state. Those states count
alike, so that a rare one is learned as well as a common one. And a mean of many regrets is
magnified, as it would otherwise shrink below the network's own error.
"""

from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import nn

from holdem_agents import NetworkPolicy
from holdem_env import TableBatch, information_keys, observation_layout
from holdem_training import Algorithm, Averages, Settings


class DeepCFRSettings(Settings):
    """The learning rate falls evenly to 0 by the end of the run."""

    traversals: int = Field(1024, ge=1, le=10**5)  # for each seat in an iteration
    width: int = Field(16, ge=1, le=100)  # the most lines of a traversal at once, on average
    updates: int = Field(100, ge=1)  # of the regrets' network after each seat's traversals
    average_updates: int = Field(50, ge=1)  # of the average's in an iteration
    minibatch: int = Field(256, ge=1)
    learning_rate: float = Field(3e-3, gt=0)
    reservoir: int = Field(400_000, ge=1, le=10**7)  # information states in each memory


class Level(NamedTuple):
    """The decisions at one depth of all the traversals, and the actions that were followed."""

    keys: np.ndarray
    inputs: torch.Tensor
    masks: np.ndarray
    pots: np.ndarray  # in big blinds
    strategy: np.ndarray
    branches: np.ndarray  # whether every action was followed
    parents: np.ndarray  # this and the rest have an entry for each followed action
    actions: np.ndarray
    goes_on: np.ndarray
    rewards: np.ndarray


def regret_matching(regrets: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Chances in proportion to the positive regrets. Where there is none, the best action."""
    regrets = np.where(masks, regrets, -np.inf)
    weights = np.maximum(regrets, 0) + 1e-9 * (regrets == regrets.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


class DeepCFR(Algorithm):
    """The agent is the average."""

    settings: DeepCFRSettings

    def begin(self) -> None:
        settings = self.settings
        self.room = settings.traversals * settings.width
        self.batch = TableBatch(self.table, 2 * self.room)  # levels use its halves by turns
        self.regret_network, self.average = self.network(), self.policy_network()
        self.regret_optimiser = torch.optim.Adam(self.regret_network.parameters(), fused=True)
        self.average_optimiser = torch.optim.Adam(self.average.parameters(), fused=True)
        self.regrets = Averages(settings.reservoir, self.device)
        self.strategies = Averages(settings.reservoir, self.device)

    def keep(self, memory: Averages, level: Level, wanted: np.ndarray, targets: np.ndarray) -> None:
        """In a state's mean, an iteration counts in proportion to its number, as in Linear CFR."""
        memory.merge(
            level.keys[wanted],
            inputs=level.inputs[self.tensor(wanted)].half(),
            masks=self.tensor(level.masks[wanted]),
            targets=self.tensor(targets[wanted]).float(),
            weights=self.tensor(np.full(wanted.sum(), self.iteration + 1, np.float32)),
        )

    @torch.no_grad()
    def descend(self, seat: int) -> list[Level]:
        """Deals, and follows all the traversals a level at a time."""
        step = self.batch.reset(seed=int(self.rng.integers(2**63)))
        rows, half, levels = np.arange(self.settings.traversals), 0, []
        pot = observation_layout(self.table.num_players)["pot"]
        while len(rows):
            observations, masks = step.observations[rows], step.action_masks[rows] > 0
            inputs, own = self.inputs(observations), step.actors[rows] == seat
            strategy = regret_matching(self.regret_network(inputs).cpu().numpy(), masks)
            # Where the batch has no room left, the seat samples too, and learns nothing there.
            branches = own & (np.cumsum(own * (masks.sum(axis=1) - 1)) <= self.room - len(rows))
            sampled = (strategy / self.rng.exponential(size=masks.shape)).argmax(axis=1)
            followed = masks & branches[:, None]
            followed[np.arange(len(rows)), sampled] = True
            parents, actions = followed.nonzero()

            half = self.room - half
            children = half + np.arange(len(parents))
            step = self.batch.copy_rows(rows[parents], children, actions)
            goes_on, rewards = ~step.dones[children], step.rewards[children, seat]
            keys, pots = information_keys(observations), 100 * observations[:, pot]
            decisions = keys, inputs, masks, pots, strategy, branches
            levels.append(Level(*decisions, parents, actions, goes_on, rewards))
            self.keep(self.strategies, levels[-1], ~own, strategy)
            rows = children[goes_on]
        return levels

    def ascend(self, levels: list[Level]) -> None:
        """Works the values back up, and keeps the regrets."""
        values = np.zeros(0)
        for level in reversed(levels):
            level.rewards[level.goes_on] = values
            by_action = np.zeros(level.masks.shape)
            by_action[level.parents, level.actions] = level.rewards
            values = (np.where(level.branches[:, None], level.strategy, 1) * by_action).sum(axis=1)
            # Counted in pots, they give the same strategy, and large pots do not swamp the rest.
            regrets = (by_action - values[:, None]) / level.pots
            self.keep(self.regrets, level, level.branches, regrets)

    def fit(
        self,
        network: nn.Module,
        optimiser: torch.optim.Optimizer,
        memory: Averages,
        updates: int,
        progress: float,
    ) -> float:
        """Learns regrets by their squared error, and strategies by their cross-entropy."""
        optimiser.param_groups[0]["lr"] = self.settings.learning_rate * (1 - progress)
        loss = torch.zeros(())
        for _ in range(updates if len(memory) else 0):
            rows = memory.sample(self.settings.minibatch)
            outputs, masks, targets = network(rows["inputs"]), rows["masks"], rows["targets"]
            if memory is self.regrets:
                visits = (rows["weights"][:, None] / (self.iteration + 1)).clamp(min=1)
                # No scale changes the strategy, nor does how far below 0 a regret is.
                targets = torch.maximum(targets * visits.sqrt(), targets.clamp(max=-1))
                errors = masks * (outputs - targets).square()
            else:
                errors = -targets * outputs.masked_fill(~masks, -1e4).log_softmax(dim=1)
            loss = errors.sum(dim=1).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        return loss.item()

    def learn(self, progress: float) -> tuple[int, dict[str, float]]:
        settings, decisions = self.settings, 0
        for seat in range(self.table.num_players):
            self.ascend(levels := self.descend(seat))
            decisions += sum(len(level.masks) for level in levels)
            regret_loss = self.fit(
                self.regret_network, self.regret_optimiser, self.regrets, settings.updates, progress
            )
        average_loss = self.fit(
            self.average,
            self.average_optimiser,
            self.strategies,
            settings.average_updates,
            progress,
        )
        return decisions, {"regret_loss": regret_loss, "average_loss": average_loss}

    def agent(self) -> NetworkPolicy:
        return self.agent_from(self.average)
