"""Plain self-play PPO (Schulman et al., arXiv 1707.06347), with an optional magnet.

One network plays every seat. Self-play alone goes in circles, as each strategy invites the one that
beats it. A bonus for entropy damps that, and so does a pull toward the magnet: a copy of the actor
that trails it, as in magnetic mirror descent (Sokota et al., arXiv 2206.05825). A second bonus,
the log barrier, keeps every action alive: PPO alone never brings back a bluff that it has dropped.
"""

import copy
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field

from holdem_agents import NetworkPolicy
from holdem_env import TableBatch
from holdem_training import Algorithm, Settings


class PPOSettings(Settings):
    """The learning rate falls evenly to 0, and the two bonuses to `last_share` of their weight."""

    hands: int = Field(1024, ge=2, le=10**6)  # played in an iteration
    epochs: int = Field(1, ge=1)  # passes over them
    minibatches: int = Field(4, ge=1)  # in a pass
    learning_rate: float = Field(4e-3, gt=0)
    clip: float = Field(0.2, gt=0)
    gae_lambda: float = Field(0.8, ge=0, le=1)
    entropy: float = Field(0.06, ge=0)
    barrier: float = Field(0.02, ge=0)
    last_share: float = Field(0.25, gt=0)
    magnet: float = Field(0.6, ge=0)  # the weight of the divergence from the magnet; 0 for none
    magnet_lag: int = Field(10, ge=1)  # in iterations
    averaging: float = Field(0.2, ge=0, le=1)  # the share of the run so far that the agent spans


class Turn(NamedTuple):
    """A decision at each of the tables whose hand is still in play."""

    rows: np.ndarray
    seats: np.ndarray
    inputs: torch.Tensor
    masks: torch.Tensor
    actions: torch.Tensor
    log_chances: torch.Tensor  # of the actions taken
    values: np.ndarray


def log_policy(logits: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
    """The logarithm of each action's chance, which is all but 0 for an illegal one."""
    return logits.masked_fill(~masks, -1e4).log_softmax(dim=1)


@torch.no_grad()
def trail(slow: torch.nn.Module, fast: torch.nn.Module, lag: float) -> None:
    """Moves one network's weights toward another's, so that it is about `lag` steps behind."""
    for old, new in zip(slow.parameters(), fast.parameters(), strict=True):
        old.lerp_(new, 1 / lag)


class PPO(Algorithm):
    """The actor still circles a little, so the agent is a running average of its weights."""

    settings: PPOSettings

    def begin(self) -> None:
        self.batch = TableBatch(self.table, self.settings.hands)
        self.actor = self.policy_network()
        self.critic = self.network()  # its first output is the value of the seat to act
        self.magnet, self.average = copy.deepcopy(self.actor), copy.deepcopy(self.actor)
        self.iterations = 0
        weights = [*self.actor.parameters(), *self.critic.parameters()]
        self.optimiser = torch.optim.Adam(weights, betas=(0.5, 0.99), fused=True)
        self.unit = 0.0  # the big blinds that count as a reward of 1

    @torch.no_grad()
    def play(self) -> tuple[list[Turn], np.ndarray]:
        """Plays a hand at every table. Returns the decisions, and the rewards by table and seat."""
        step = self.batch.reset(seed=int(self.rng.integers(2**63)))
        rows, turns, rewards = np.arange(self.settings.hands), [], np.zeros_like(step.rewards)
        while len(rows):
            inputs = self.inputs(step.observations[rows])
            masks = self.tensor(step.action_masks[rows]).bool()
            logs = log_policy(self.actor(inputs), masks)
            actions = torch.multinomial(logs.exp(), 1)
            values = self.critic(inputs)[:, 0].cpu().numpy()
            taken = logs.gather(1, actions)[:, 0]
            turns.append(Turn(rows, step.actors[rows], inputs, masks, actions, taken, values))
            step = self.batch.step(actions[:, 0].cpu().numpy(), rows=rows)
            rewards[rows] = step.rewards[rows]
            rows = rows[~step.dones[rows]]
        return turns, rewards

    def returns(self, turns: list[Turn], rewards: np.ndarray) -> np.ndarray:
        """Each decision's lambda-return. What follows a decision is that same seat's next one."""
        trace, onward, found = self.settings.gae_lambda, rewards.copy(), []
        for turn in reversed(turns):
            found.append(onward[turn.rows, turn.seats])
            onward[turn.rows, turn.seats] = trace * found[-1] + (1 - trace) * turn.values
        return np.concatenate(found[::-1])

    def learn(self, progress: float) -> tuple[int, dict[str, float]]:
        settings = self.settings
        turns, rewards = self.play()
        self.unit = 0.9 * self.unit + 0.1 * rewards.std() if self.unit else rewards.std() or 1.0
        returns = self.tensor(self.returns(turns, rewards / self.unit))
        advantages = returns - self.tensor(np.concatenate([turn.values for turn in turns]))
        inputs, masks, actions, old_logs = (
            torch.cat([getattr(turn, name) for turn in turns])
            for name in ("inputs", "masks", "actions", "log_chances")
        )

        self.optimiser.param_groups[0]["lr"] = settings.learning_rate * (1 - progress)
        for _ in range(settings.epochs):
            for rows in torch.randperm(len(inputs)).chunk(settings.minibatches):
                seen, legal, gain = inputs[rows], masks[rows], advantages[rows]
                logs = log_policy(self.actor(seen), legal)
                ratio = (logs.gather(1, actions[rows])[:, 0] - old_logs[rows]).exp()
                clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
                entropy = -(logs.exp() * logs).sum(dim=1).mean()
                value_loss = (self.critic(seen)[:, 0] - returns[rows]).square().mean()

                loss = value_loss - torch.min(ratio * gain, clipped * gain).mean()
                barrier = (logs * legal).sum(dim=1).mean()
                bonus = settings.entropy * entropy + settings.barrier * barrier
                loss -= settings.last_share**progress * bonus
                if settings.magnet:
                    with torch.no_grad():
                        pulled_to = log_policy(self.magnet(seen), legal)
                    loss += settings.magnet * (logs.exp() * (logs - pulled_to)).sum(dim=1).mean()
                self.optimiser.zero_grad()
                loss.backward()
                self.optimiser.step()

        trail(self.magnet, self.actor, settings.magnet_lag)
        trail(self.average, self.actor, 1 + settings.averaging * self.iterations)
        self.iterations += 1
        return len(inputs), {"entropy": entropy.item(), "value_loss": value_loss.item()}

    def agent(self) -> NetworkPolicy:
        return self.agent_from(self.average)
