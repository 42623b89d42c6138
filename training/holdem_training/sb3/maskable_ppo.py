"""Stable-Baselines3's MaskablePPO against a refreshed pool of its own snapshots."""

import copy
import math
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from torch import nn

from holdem_agents import NetworkPolicy
from holdem_training.learners import LearnerSetup
from holdem_training.sb3.policy import actor_of
from holdem_training.sb3.pot_units import PotBuffer
from holdem_training.sb3.training_tables import TrainingTables
from holdem_training.sb3.vec_features import VecFeatures
from holdem_training.sections.values import scheduled
from holdem_training.self_play.optimiser import Muon
from holdem_training.tensors import Checkpointed, Parts, move_toward


def _muon(policy: Any) -> Muon:
    """Muon for the hidden layers. It gives its last two parameters Adam's step, as heads need."""
    heads = [policy.action_net.weight, policy.value_net.weight]
    rest = [each for each in policy.parameters() if not any(each is head for head in heads)]
    return Muon([*rest, *heads])


class Sb3SelfPlay(Checkpointed):
    """Each iteration seeds everything anew, so a checkpoint needs only the weights."""

    def __init__(self, setup: LearnerSetup) -> None:
        config = self._config = setup.config
        self._threads = setup.threads
        settings, network = config.maskable_ppo, config.network
        tables = self._tables = TrainingTables(
            config.table, settings.envs, setup.opponents, settings.pot_units
        )
        keywords = settings.model_dump(
            include={"n_steps", "batch_size", "n_epochs", "clip_range", "gae_lambda"}
        )
        if settings.pot_units:
            keywords |= {
                "rollout_buffer_class": PotBuffer,
                "rollout_buffer_kwargs": {"stakes": tables.stakes},
                "normalize_advantage": False,  # so that ent_coef is in pots too
            }
        self._rate, raw = settings.learning_rate[0], network.inputs == "observation"
        self._model = MaskablePPO(
            "MlpPolicy",
            tables if raw else VecFeatures(tables, network.features_version),
            learning_rate=lambda _: self._rate,
            gamma=1.0,
            policy_kwargs={
                "net_arch": list(network.hidden),
                "activation_fn": nn.ReLU if network.activation == "relu" else nn.Tanh,
            },
            device=setup.device,
            **keywords,
        )
        self._model.set_logger(Logger(None, []))
        policy: Any = self._model.policy
        if settings.pot_units:
            # Start from the check-down values, and raise no more often than fold or call.
            nn.init.zeros_(policy.value_net.weight)
            policy.action_net.bias.data[2:] = -math.log(len(config.table.raise_sizes))
        if settings.optimizer == "muon":
            policy.optimizer = _muon(policy)
        self._actor = actor_of(policy)
        if setup.start is not None:
            names, weights = self._actor.state_dict(), setup.start.module.state_dict().values()
            self._actor.load_state_dict(dict(zip(names, weights, strict=True)))
        self.average = copy.deepcopy(self._actor).cpu()
        self._pool = [copy.deepcopy(self.average) for _ in range(settings.pool_size)]

    def agent(self) -> NetworkPolicy:
        """A copy of the averaged actor."""
        module = copy.deepcopy(self.average).cpu()
        return NetworkPolicy(module, self._config.table, self._config.network)

    def parts(self) -> Parts:
        """The model, its optimiser, the average and the snapshots."""
        return {
            "policy": self._model.policy,
            "optimiser": self._model.policy.optimizer,
            "average": self.average,
            "pool": nn.ModuleList(self._pool),
        }

    def iterate(self, iteration: int, progress: float) -> tuple[int, dict[str, float]]:
        """One rollout and one update."""
        config, settings, model = self._config, self._config.maskable_ppo, self._model
        self._tables.set_opponents(
            [NetworkPolicy(each, config.table, config.network) for each in self._pool]
        )
        self._rate = scheduled(settings.learning_rate, progress)
        model.ent_coef = scheduled(settings.ent_coef, progress)
        model.set_random_seed(int(np.random.default_rng((config.seed, iteration)).integers(2**31)))
        # Logging every second update leaves the figures for us.
        # A worker thread flushes denormal numbers, which would be slow, to zero.
        self._threads.submit(model.learn, settings.envs * settings.n_steps, log_interval=2).result()

        move_toward(self.average, self._actor, 1 / (1 + settings.averaging * iteration))
        if iteration % settings.pool_every == 0:
            move_toward(
                self._pool[iteration // settings.pool_every % len(self._pool)], self._actor, 1
            )
        logged = model.logger.name_to_value
        entropy, loss = -float(logged["train/entropy_loss"]), float(logged["train/value_loss"])
        return settings.envs * settings.n_steps, {"entropy": entropy, "critic_loss": loss}
