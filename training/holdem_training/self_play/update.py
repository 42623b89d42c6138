"""The update: gradient steps for the actor, the critic and any exploiter, a minibatch at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from holdem_agents.networks.policy import MASKED_LOGIT
from holdem_env.arrays import Array
from holdem_training.sections.values import Count, Schedule, Share, Weight, scheduled
from holdem_training.self_play.league import ACTOR, EXPLOITER
from holdem_training.self_play.optimiser import Muon, OptimiserSettings
from holdem_training.self_play.precision import forward
from holdem_training.self_play.trajectory import Batch


class UpdateSettings(OptimiserSettings):
    """The objective. Each bonus is in pots, as the advantages are, and is left out at 0."""

    minibatch: Count = 2048
    epochs: Count = 1
    clip: Weight = 0.3
    entropy: Schedule = (0.06, 0.03)
    raises_as_one: bool = True  # for the entropy, or raising would earn it by having many sizes
    barrier: Schedule = (0.003, 0.0001)  # on log-probabilities, so that no action dies out
    magnet: Schedule = (0.2, 0.2)  # on the KL divergence from the magnet
    bet_discount: Share = 0.5  # shrinks the bonuses where a large bet is faced
    pot_weight: Share = 0.75  # a decision counts as its pot to this power


@dataclass(frozen=True)
class Update:
    """The update at one moment of a run. `actor_inputs` is how many inputs the actor takes."""

    settings: UpdateSettings
    progress: float
    actor_rate: float
    critic_rate: float
    actor_inputs: int

    def run(
        self,
        networks: Mapping[str, nn.Module],
        optimisers: Mapping[str, Muon],
        batches: Iterable[Batch],
        rng: np.random.Generator,
        spread: Callable[..., Iterable[dict[str, float]]] = map,
    ) -> dict[str, float]:
        """Trains each network, by way of the map that is `spread`. Returns figures for the log."""
        # A minibatch is a run of one shard's rows, so that none is copied.
        size, epochs = self.settings.minibatch, range(self.settings.epochs)
        runs = [
            Batch(*(array[at : at + size] for array in batch))
            for batch in batches
            for at in range(0, len(batch.actions), size)
        ]
        minibatches = [runs[at] for _ in epochs for at in rng.permutation(len(runs))]

        def train(name: str) -> dict[str, float]:
            network, optimiser = networks[name], optimisers[name]
            if name == "critic":
                return self._train_critic(network, optimiser, minibatches)
            if name == "actor":
                return self._train_actor(network, optimiser, minibatches, ACTOR, networks["magnet"])
            return self._train_actor(network, optimiser, minibatches, EXPLOITER, None)

        figures = dict(zip(optimisers, spread(train, optimisers), strict=True))
        return figures["actor"] | figures["critic"]

    def _train_actor(
        self,
        actor: nn.Module,
        optimiser: Muon,
        minibatches: Sequence[Batch],
        owner: int,
        magnet: nn.Module | None,
    ) -> dict[str, float]:
        """Learns from the decisions of one `owner`. The figures are of the last minibatch."""
        settings, mixed, policy = self.settings, self.settings.mixed_precision, None
        entropy_weight, barrier_weight, magnet_weight = (
            scheduled(each, self.progress)
            for each in (settings.entropy, settings.barrier, settings.magnet)
        )
        optimiser.measure([self._seen(batch) for batch in minibatches])
        for batch in minibatches:
            if not (own := batch.owners == owner).any():
                continue
            discounts = (batch.pot_before_bet**settings.bet_discount).astype(np.float32)
            arrays = [self._seen(batch), self._weights(batch) * batch.on_policy, discounts]
            arrays += [batch.masks == 0, batch.policy, batch.advantages]
            inputs, weights, discount, *by_action = _tensors(
                actor, arrays if own.all() else [array[own] for array in arrays]
            )
            # Actions run down the columns, where torch's softmax and sums are faster.
            illegal, old, advantages = (each.T.contiguous() for each in by_action)
            logs = _log_policy(forward(actor, inputs, mixed), illegal)
            policy = logs.exp()

            # PPO's clipped objective, summed over all actions as the critic values them all.
            clipped = policy.clamp(old * (1 - settings.clip), old * (1 + settings.clip))
            objective = torch.minimum(policy * advantages, clipped * advantages).sum(0)
            entropy = -(policy * logs).sum(0)
            bonus = entropy_weight * entropy
            if settings.raises_as_one:
                sizes = (~illegal[2:]).sum(0).clamp(min=1)
                bonus = bonus - entropy_weight * policy[2:].sum(0) * sizes.log()
            bonus = bonus + barrier_weight * (logs * ~illegal).sum(0)
            if magnet is not None and magnet_weight:
                with torch.no_grad():
                    magnet_logs = _log_policy(forward(magnet, inputs, mixed), illegal)
                bonus = bonus - magnet_weight * (policy * (logs - magnet_logs)).sum(0)
            optimiser.descend(-_mean(objective + discount * bonus, weights), self.actor_rate)
        if policy is None:
            return {}
        change = (policy - old).abs().sum(0).mean()
        return {"entropy": entropy.mean().item(), "policy_change": change.item()}

    def _train_critic(
        self, critic: nn.Module, optimiser: Muon, minibatches: Sequence[Batch]
    ) -> dict[str, float]:
        """Learns every seat's value of the action taken, whoever took it."""
        optimiser.measure([batch.critic_inputs for batch in minibatches])
        for batch in minibatches:
            arrays = [batch.actions, batch.targets, self._weights(batch)]
            actions, targets, weights = _tensors(critic, arrays)
            values = forward(critic, batch.critic_inputs, self.settings.mixed_precision)
            values = values.view(len(actions), -1, targets.shape[1])
            taken = values.gather(1, actions[:, None, None].expand(-1, 1, targets.shape[1]))[:, 0]
            loss = _mean((taken - targets).square().mean(1), weights)
            optimiser.descend(loss, self.critic_rate)
        return {"critic_loss": loss.item()}

    def _seen(self, batch: Batch) -> Array:
        raw = batch.observations.size
        return batch.observations if raw else batch.critic_inputs[:, : self.actor_inputs]

    def _weights(self, batch: Batch) -> Array:
        return batch.pots ** np.float32(self.settings.pot_weight) * batch.fair


def _tensors(module: nn.Module, arrays: list[Array]) -> list[torch.Tensor]:
    device = next(module.parameters()).device
    return [torch.from_numpy(array).to(device) for array in arrays]


def _log_policy(logits: torch.Tensor, illegal: torch.Tensor) -> torch.Tensor:
    logs = logits.T.contiguous().masked_fill(illegal, MASKED_LOGIT).log_softmax(0)
    return logs.clamp(min=-30)  # smaller probabilities would be denormal, which is very slow


def _mean(values: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1e-6)
