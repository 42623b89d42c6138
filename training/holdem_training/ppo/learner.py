"""Our trainer: masked PPO in self-play, with one policy in every seat."""

import copy

import numpy as np
import torch
from torch import nn

from holdem_agents.inputs.features import feature_size
from holdem_agents.networks.policy import MASKED_LOGIT, NetworkPolicy, perceptron
from holdem_env.arrays import Array
from holdem_training.algorithms import Assignment
from holdem_training.ppo.critic import critic_size
from holdem_training.ppo.muon import Muon
from holdem_training.ppo.remote import Gather, ray_gather
from holdem_training.ppo.rollout import Job, Rollout, collect
from holdem_training.sections.values import scheduled
from holdem_training.tensors import Parts, flatten, move_toward, restore


class SelfPlay:
    """All its randomness comes from the seed and the iteration's number."""

    def __init__(self, assignment: Assignment) -> None:
        config, network, device = assignment.config, assignment.network, assignment.device
        self._config, self._device, self._threads = config, device, assignment.threads
        self._own_class = assignment.own_class
        workers = assignment.workers
        self.gather: Gather = ray_gather(workers, [network]) if workers else self._threads.map
        table, settings = config.table, config.self_play
        self.actor = config.network.build(table, network).to(device).eval()
        outputs = table.num_actions * table.num_players
        self.critic = perceptron(
            critic_size(table.num_players), settings.critic_hidden, outputs
        ).to(device)
        for module in (self.critic, self.actor) if network is None else (self.critic,):
            for parameter in list(module.parameters())[-2:]:
                nn.init.zeros_(parameter)  # start from uniform play and from the prior's values
        self.magnet, self.average = copy.deepcopy(self.actor), copy.deepcopy(self.actor)
        self.pool = [
            copy.deepcopy(self.actor) for _ in range(settings.pool_size * bool(settings.pool_share))
        ]
        self._actor_optimiser = Muon(self.actor.parameters())
        self._critic_optimiser = Muon(self.critic.parameters())

    def arrays(self) -> dict[str, Array]:
        return flatten(self._parts())

    def restore(self, arrays: dict[str, Array]) -> None:
        restore(self._parts(), arrays)

    def agent(self) -> NetworkPolicy:
        module = copy.deepcopy(self.average).cpu()
        return NetworkPolicy(module, self._config.table, self._config.network, self._own_class)

    def _parts(self) -> Parts:
        return {
            "actor": self.actor,
            "critic": self.critic,
            "magnet": self.magnet,
            "average": self.average,
            "pool": nn.ModuleList(self.pool),
            "actor_optimiser": self._actor_optimiser,
            "critic_optimiser": self._critic_optimiser,
        }

    def iterate(self, iteration: int, progress: float) -> tuple[int, dict[str, float]]:
        """Plays and learns once. Returns the decisions made, and figures for the log."""
        config, settings = self._config, self._config.self_play
        rng = np.random.default_rng((config.seed, iteration))
        exploration = scheduled(settings.exploration, progress)
        filled = self.pool[: 1 + iteration // settings.pool_every]
        jobs = [
            Job(
                config,
                self.actor,
                self.critic,
                filled[rng.integers(len(filled))] if filled else None,
                exploration,
                (config.seed, iteration, shard + 1),
            )
            for shard in range(settings.shards)
        ]
        shards = list(self.gather(collect, jobs))

        # A minibatch is a run of steps from one shard's tables, which needs no copying.
        size, rows = settings.minibatch, settings.steps * settings.tables
        batches = [
            Rollout(*(a[at : at + size] for a in shard))
            for shard in shards
            for at in range(0, rows, size)
        ]
        order = [
            batches[at] for _ in range(settings.epochs) for at in rng.permutation(len(batches))
        ]
        critic_loss = self._threads.submit(self._train_critic, order, progress)
        figures = self._threads.submit(self._train_actor, order, progress).result()
        figures["critic_loss"] = critic_loss.result()

        move_toward(self.magnet, self.actor, 1 / settings.magnet_lag)
        move_toward(self.average, self.actor, 1 / (1 + settings.averaging * iteration))
        if self.pool and (iteration + 1) % settings.pool_every == 0:
            move_toward(
                self.pool[(iteration + 1) // settings.pool_every % len(self.pool)], self.average, 1
            )
        return rows * settings.shards, figures

    def _tensors(self, *arrays: np.ndarray) -> list[torch.Tensor]:
        return [torch.from_numpy(array).to(self._device) for array in arrays]

    def _train_actor(self, batches: list[Rollout], progress: float) -> dict[str, float]:
        settings, num_features = (
            self._config.self_play,
            feature_size(self._config.table.num_players),
        )
        entropy_weight, pull = (
            scheduled(settings.entropy, progress),
            scheduled(settings.magnet, progress),
        )
        for batch in batches:
            seen = (
                batch.observations
                if batch.observations.size
                else batch.critic_inputs[:, :num_features]
            )
            inputs, weights = self._tensors(seen, batch.weights)
            # Actions run down the columns, where torch's softmax and sums are faster.
            illegal, old, gains = (
                t.T.contiguous()
                for t in self._tensors(batch.masks == 0, batch.policy, batch.advantages)
            )

            logs = _log_policy(self.actor, inputs, illegal)
            policy = logs.exp()
            # PPO's clipped objective, summed over all actions as the critic values them all.
            clipped = policy.clamp(old * (1 - settings.clip), old * (1 + settings.clip))
            objective = torch.minimum(policy * gains, clipped * gains).sum(0)
            entropy = -(policy * logs).sum(0)
            objective = objective + entropy_weight * entropy
            # Entropy alone lets an action's chance, and with it its gradient, vanish for good.
            objective = objective + scheduled(settings.barrier, progress) * (logs * ~illegal).sum(0)
            if pull:
                with torch.no_grad():
                    anchor = _log_policy(self.magnet, inputs, illegal)
                objective = objective - pull * (policy * (logs - anchor)).sum(0)
            loss = -(objective * weights).sum() / weights.sum().clamp(min=1e-6)
            _descend(self._actor_optimiser, loss, scheduled(settings.learning_rate, progress))
        return {
            "entropy": entropy.mean().item(),
            "policy_change": (policy - old).abs().sum(0).mean().item(),
        }

    def _train_critic(self, batches: list[Rollout], progress: float) -> float:
        for batch in batches:
            inputs, actions, targets, weights = self._tensors(
                batch.critic_inputs, batch.actions, batch.targets, batch.weights
            )
            values = self.critic(inputs).view(len(actions), -1, targets.shape[1])
            taken = values.gather(1, actions[:, None, None].expand(-1, 1, targets.shape[1]))[:, 0]
            loss = ((taken - targets).square().mean(1) * weights).sum() / weights.sum().clamp(
                min=1e-6
            )
            _descend(
                self._critic_optimiser,
                loss,
                scheduled(self._config.self_play.critic_learning_rate, progress),
            )
        return loss.item()


def _log_policy(module: nn.Module, inputs: torch.Tensor, illegal: torch.Tensor) -> torch.Tensor:
    logs = module(inputs).T.contiguous().masked_fill(illegal, MASKED_LOGIT).log_softmax(0)
    return logs.clamp(min=-30)  # smaller probabilities would be denormal, which is very slow


def _descend(optimiser: torch.optim.Optimizer, loss: torch.Tensor, rate: float) -> None:
    group = optimiser.param_groups[0]
    group["lr"] = rate
    optimiser.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(group["params"], 1.0, foreach=True)
    optimiser.step()
