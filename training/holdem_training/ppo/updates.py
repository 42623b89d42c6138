"""One pass of gradient steps over a list of minibatches, for an actor and for the critic."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import call
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from holdem_agents.networks.policy import MASKED_LOGIT
from holdem_env.arrays import Array
from holdem_training.config import TrainConfig
from holdem_training.ppo.muon import Muon
from holdem_training.ppo.precision import forward
from holdem_training.ppo.rollout import Rollout
from holdem_training.ppo.seating import LEARNER, Rival
from holdem_training.ppo.whitening import WhitenedMuon
from holdem_training.sections.self_play import SelfPlayConfig

_SAMPLED_BATCHES = 8  # whose rows, together as many as one of them has, are measured for whitening


class Objective(NamedTuple):
    """The settings at one moment of a run."""

    learning_rate: float
    critic_learning_rate: float
    clip: float
    entropy: float
    barrier: float
    magnet: float
    raises_as_one: bool


def minibatches(
    shards: Iterable[Rollout], settings: SelfPlayConfig, rng: np.random.Generator
) -> list[Rollout]:
    """In a random order for each epoch. Each is a run of one shard's steps, so none is copied."""
    batches = [
        Rollout(*(array[at : at + settings.minibatch] for array in shard))
        for shard in shards
        for at in range(0, len(shard.actions), settings.minibatch)
    ]
    return [batches[at] for _ in range(settings.epochs) for at in rng.permutation(len(batches))]


def _tensors(module: nn.Module, *arrays: Array) -> list[torch.Tensor]:
    device = next(module.parameters()).device
    return [torch.from_numpy(array).to(device) for array in arrays]


def _log_policy(logits: torch.Tensor, illegal: torch.Tensor) -> torch.Tensor:
    logs = logits.T.contiguous().masked_fill(illegal, MASKED_LOGIT).log_softmax(0)
    return logs.clamp(min=-30)  # smaller probabilities would be denormal, which is very slow


def _weighted_mean(values: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1e-6)


def _optimiser(network: nn.Module, config: SelfPlayConfig) -> Muon:
    mixed = config.mixed_precision
    return WhitenedMuon(network, mixed) if config.whitening else Muon(network.parameters(), mixed)


def _measure(
    network: nn.Module,
    optimiser: Muon,
    batches: Sequence[Rollout],
    inputs: Callable[[Rollout], Array],
) -> None:
    if isinstance(optimiser, WhitenedMuon):
        some = batches[:_SAMPLED_BATCHES]
        sample = np.concatenate([inputs(batch)[:: len(some)] for batch in some])
        optimiser.measure(*_tensors(network, sample))


def _descend(optimiser: Muon, loss: torch.Tensor, rate: float) -> None:
    group = optimiser.param_groups[0]
    group["lr"] = rate
    optimiser.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(group["params"], 1.0, foreach=True)
    optimiser.step()


class Actor:
    """A policy network that learns from the decisions of one `owner`."""

    def __init__(
        self, network: nn.Module, inputs: int, owner: int, magnet: nn.Module, config: SelfPlayConfig
    ) -> None:
        self.network, self.optimiser = network, _optimiser(network, config)
        self._mixed = config.mixed_precision
        self._inputs, self._owner, self._magnet = inputs, owner, magnet

    def _seen(self, batch: Rollout) -> Array:
        raw = batch.observations.size
        return batch.observations if raw else batch.critic_inputs[:, : self._inputs]

    def _own_rows(self, batch: Rollout) -> list[Array]:
        arrays = [
            self._seen(batch),
            batch.weights * batch.trust,
            batch.softness,
            batch.masks == 0,
            batch.policy,
            batch.advantages,
        ]
        own = batch.owners == self._owner
        return arrays if own.all() else [array[own] for array in arrays]

    def train(self, batches: Sequence[Rollout], settings: Objective) -> dict[str, float]:
        """Returns figures for the log, from the last minibatch."""
        _measure(self.network, self.optimiser, batches, self._seen)
        policy = None
        for batch in batches:
            inputs, weights, softness, *by_action = _tensors(self.network, *self._own_rows(batch))
            if not len(inputs):
                continue
            # Actions run down the columns, where torch's softmax and sums are faster.
            illegal, old, gains = (each.T.contiguous() for each in by_action)
            logs = _log_policy(forward(self.network, inputs, self._mixed), illegal)
            policy = logs.exp()
            # PPO's clipped objective, summed over all actions as the critic values them all.
            clipped = policy.clamp(old * (1 - settings.clip), old * (1 + settings.clip))
            objective = torch.minimum(policy * gains, clipped * gains).sum(0)
            entropy = -(policy * logs).sum(0)
            bonus = settings.entropy * entropy
            if settings.raises_as_one:  # or raising would earn a bonus for having many sizes
                sizes = (~illegal[2:]).sum(0).clamp(min=1)
                bonus = bonus - settings.entropy * policy[2:].sum(0) * sizes.log()
            # Entropy alone lets an action's chance, and with it its gradient, vanish for good.
            bonus = bonus + settings.barrier * (logs * ~illegal).sum(0)
            if settings.magnet:
                with torch.no_grad():
                    anchor = _log_policy(forward(self._magnet, inputs, self._mixed), illegal)
                bonus = bonus - settings.magnet * (policy * (logs - anchor)).sum(0)
            objective = objective + softness * bonus
            _descend(self.optimiser, -_weighted_mean(objective, weights), settings.learning_rate)
        if policy is None:
            return {}
        change = (policy - old).abs().sum(0).mean()
        return {"entropy": entropy.mean().item(), "policy_change": change.item()}


class Critic:
    """The value network, which learns from every seat's decisions."""

    def __init__(self, network: nn.Module, config: SelfPlayConfig) -> None:
        self.network, self.optimiser = network, _optimiser(network, config)
        self._mixed = config.mixed_precision

    def train(self, batches: Sequence[Rollout], learning_rate: float) -> dict[str, float]:
        _measure(self.network, self.optimiser, batches, lambda batch: batch.critic_inputs)
        for batch in batches:
            inputs, actions, targets, weights = _tensors(
                self.network, batch.critic_inputs, batch.actions, batch.targets, batch.weights
            )
            values = forward(self.network, inputs, self._mixed)
            values = values.view(len(actions), -1, targets.shape[1])
            taken = values.gather(1, actions[:, None, None].expand(-1, 1, targets.shape[1]))[:, 0]
            loss = _weighted_mean((taken - targets).square().mean(1), weights)
            _descend(self.optimiser, loss, learning_rate)
        return {"critic_loss": loss.item()}


class Pupils:
    """The `networks` that learn: the "actor", the "critic" and perhaps an "exploiter"."""

    def __init__(
        self,
        config: TrainConfig,
        networks: dict[str, nn.Module],
        magnet: nn.Module,
        rivals: Sequence[Rival],
    ) -> None:
        seen, settings = config.network.input_size(config.table), config.self_play
        self.networks = networks
        self._critic = Critic(networks["critic"], settings)
        self._actors = {"actor": Actor(networks["actor"], seen, LEARNER, magnet, settings)}
        for number, rival in enumerate(rivals):
            if rival.exploits:
                exploiter = networks["exploiter"]
                self._actors["exploiter"] = Actor(exploiter, seen, number, exploiter, settings)

    @staticmethod
    def networks_of(
        actor: nn.Module, critic: nn.Module, rivals: Sequence[Rival]
    ) -> dict[str, nn.Module]:
        networks = {"actor": actor, "critic": critic}
        for rival in rivals:
            if rival.exploits and rival.network is not None:
                networks["exploiter"] = rival.network
        return networks

    def optimisers(self) -> dict[str, Muon]:
        pupils = {"critic": self._critic.optimiser}
        pupils |= {name: actor.optimiser for name, actor in self._actors.items()}
        return {f"{name}_optimiser": optimiser for name, optimiser in pupils.items()}

    def train(
        self,
        batches: Sequence[Rollout],
        objective: Objective,
        spread: Callable[..., Iterable[dict[str, float]]],
    ) -> dict[str, float]:
        """Trains each network, by way of the `map` that is `spread`. Returns the log's figures."""
        tasks = [
            partial(self._critic.train, batches, objective.critic_learning_rate),
            partial(self._actors["actor"].train, batches, objective),
        ]
        if exploiter := self._actors.get("exploiter"):
            tasks.append(partial(exploiter.train, batches, objective._replace(magnet=0)))
        critic, actor, *_ = spread(call, tasks)
        return actor | critic
