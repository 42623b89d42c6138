"""The update: gradient steps for the actor, the critic and any exploiter, a minibatch at a time."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from holdem_agents.networks.policy import MASKED_LOGIT
from holdem_env.arrays import Array
from holdem_training.sections.values import Count, Schedule, Share, Weight, scheduled
from holdem_training.self_play.group import Group
from holdem_training.self_play.league import ACTOR, EXPLOITER
from holdem_training.self_play.optimiser import Muon, OptimiserSettings
from holdem_training.self_play.precision import forward
from holdem_training.self_play.trajectory import Batch

_LEAST_WEIGHT = 1e-6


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


class _Loss(NamedTuple):
    """A weighted sum over decisions, the sum of their weights, and a maker of figures to log."""

    total: torch.Tensor
    weight: torch.Tensor
    figures: Callable[[], dict[str, float]]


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
        minibatches = self._minibatches(batches, self.settings.minibatch, rng)

        def train(name: str) -> dict[str, float]:
            optimisers[name].measure([self._inputs(name, batch) for batch in minibatches])
            last = None
            for batch in minibatches:
                if loss := self._loss(name, networks, batch):
                    mean = (last := loss).total / loss.weight.clamp(min=_LEAST_WEIGHT)
                    optimisers[name].descend(mean, self._rate(name))
            return last.figures() if last else {}

        figures = dict(zip(optimisers, spread(train, optimisers), strict=True))
        return figures["actor"] | figures["critic"]

    def run_in(
        self,
        group: Group,
        networks: Mapping[str, nn.Module],
        optimisers: Mapping[str, Muon],
        batch: Batch,
        rng: np.random.Generator,
    ) -> dict[str, float]:
        """The same for one data-parallel worker, which brings a minibatch to each step."""
        minibatches, last = self._minibatches([batch], self.settings.minibatch, rng), {}
        group.share_out({name: networks[name] for name in optimisers})
        for name, optimiser in optimisers.items():
            optimiser.measure([self._inputs(name, each) for each in minibatches], group)
        for rows in minibatches:
            own = []
            for name, optimiser in optimisers.items():
                if loss := self._loss(name, networks, rows):
                    last[name], gradients = loss, optimiser.gradients(loss.total)
                else:
                    gradients = list(map(torch.zeros_like, optimiser.weights))
                own += [loss.weight if loss else torch.zeros(()), *gradients]
            sums = iter(group.add_up_all(own))
            for name, optimiser in optimisers.items():
                weight, *gradients = islice(sums, 1 + len(optimiser.weights))
                if weight > _LEAST_WEIGHT:
                    optimiser.follow([each.div_(weight) for each in gradients], self._rate(name))
            group.spread_weights()
        return (last["actor"].figures() if "actor" in last else {}) | last["critic"].figures()

    def _minibatches(
        self, batches: Iterable[Batch], size: int, rng: np.random.Generator
    ) -> list[Batch]:
        """Each is a run of one shard's rows, so that none is copied."""
        runs = [
            Batch(*(array[at : at + size] for array in batch))
            for batch in batches
            for at in range(0, len(batch.actions), size)
        ]
        return [runs[at] for _ in range(self.settings.epochs) for at in rng.permutation(len(runs))]

    def _loss(self, name: str, networks: Mapping[str, nn.Module], batch: Batch) -> _Loss | None:
        if name == "critic":
            return self._critic_loss(networks[name], batch)
        if name == "actor":
            return self._actor_loss(networks[name], batch, ACTOR, networks["magnet"])
        return self._actor_loss(networks[name], batch, EXPLOITER, None)

    def _actor_loss(
        self, actor: nn.Module, batch: Batch, owner: int, magnet: nn.Module | None
    ) -> _Loss | None:
        """Over the decisions of one `owner`, if it made any."""
        if not (own := batch.owners == owner).any():
            return None
        settings, mixed = self.settings, self.settings.mixed_precision
        entropy_weight, barrier_weight, magnet_weight = (
            scheduled(each, self.progress)
            for each in (settings.entropy, settings.barrier, settings.magnet)
        )
        discounts = (batch.pot_before_bet**settings.bet_discount).astype(np.float32)
        arrays = [self._inputs("actor", batch), self._weights(batch) * batch.on_policy, discounts]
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

        def figures() -> dict[str, float]:
            change = (policy - old).abs().sum(0).mean()
            return {"entropy": entropy.mean().item(), "policy_change": change.item()}

        return _Loss(-((objective + discount * bonus) * weights).sum(), weights.sum(), figures)

    def _critic_loss(self, critic: nn.Module, batch: Batch) -> _Loss:
        """Of every seat's value of the action taken, whoever took it."""
        arrays = [batch.actions, batch.targets, self._weights(batch)]
        actions, targets, weights = _tensors(critic, arrays)
        values = forward(critic, batch.critic_inputs, self.settings.mixed_precision)
        values = values.view(len(actions), -1, targets.shape[1])
        taken = values.gather(1, actions[:, None, None].expand(-1, 1, targets.shape[1]))[:, 0]
        total, weight = ((taken - targets).square().mean(1) * weights).sum(), weights.sum()
        return _Loss(total, weight, lambda: {"critic_loss": total.item() / (weight.item() or 1)})

    def _rate(self, name: str) -> float:
        return self.critic_rate if name == "critic" else self.actor_rate

    def _inputs(self, name: str, batch: Batch) -> Array:
        if name == "critic":
            return batch.critic_inputs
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
