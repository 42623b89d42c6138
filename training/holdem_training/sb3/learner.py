"""Stable-Baselines3's MaskablePPO against a refreshed pool of its own snapshots."""

import copy

import numpy as np
from gymnasium.spaces import Box
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import VecEnvWrapper
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn
from torch import nn

from holdem_agents.networks.policy import NetworkPolicy
from holdem_env.arrays import Array
from holdem_training.algorithms import Assignment
from holdem_training.config import TrainConfig
from holdem_training.sb3.policy import actor_of
from holdem_training.sb3.vec_env import HoldemVecEnv
from holdem_training.sections.values import scheduled
from holdem_training.tensors import Parts, flatten, move_toward, restore

_REWARD_SCALE = 0.05  # keeps the value loss from swamping the shared gradient clip


class _NetworkInputs(VecEnvWrapper):
    """Gives the model the same inputs that the saved agent will get."""

    def __init__(self, tables: HoldemVecEnv, config: TrainConfig) -> None:
        super().__init__(tables, Box(-np.inf, np.inf, (config.network.input_size(config.table),)))
        self._config = config

    def _encode(self, observations: Array) -> Array:
        return self._config.network.encode(observations, self._config.table)

    def reset(self) -> Array:
        return self._encode(np.asarray(self.venv.reset()))

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, dones, infos = self.venv.step_wait()
        for info in infos:
            info.pop(
                "terminal_observation", None
            )  # read only after a time limit, and there is none
        return self._encode(np.asarray(observations)), rewards * _REWARD_SCALE, dones, infos


class Sb3SelfPlay:
    """Each iteration seeds everything anew, so a checkpoint needs only the weights."""

    def __init__(self, assignment: Assignment) -> None:
        config, device = assignment.config, assignment.device
        self._config, settings = config, config.maskable_ppo
        self._tables = HoldemVecEnv(config.table, settings.envs, all_in_ev=True)
        self._rate = settings.learning_rate[0]
        self._model = MaskablePPO(
            "MlpPolicy",
            _NetworkInputs(self._tables, config),
            learning_rate=lambda _: self._rate,
            gamma=1.0,
            policy_kwargs={
                "net_arch": list(config.network.hidden),
                "activation_fn": nn.ReLU if config.network.activation == "relu" else nn.Tanh,
            },
            device=device,
            **settings.model_dump(
                include={"n_steps", "batch_size", "n_epochs", "clip_range", "gae_lambda"}
            ),
        )
        self._model.set_logger(Logger(None, []))
        self._actor = actor_of(self._model.policy)
        self.average = copy.deepcopy(self._actor).cpu()
        self._pool = [copy.deepcopy(self.average) for _ in range(settings.pool_size)]

    def arrays(self) -> dict[str, Array]:
        return flatten(self._parts())

    def restore(self, arrays: dict[str, Array]) -> None:
        restore(self._parts(), arrays)

    def agent(self) -> NetworkPolicy:
        module = copy.deepcopy(self.average).cpu()
        return NetworkPolicy(module, self._config.table, self._config.network)

    def _parts(self) -> Parts:
        return {
            "policy": self._model.policy,
            "optimiser": self._model.policy.optimizer,
            "average": self.average,
            "pool": nn.ModuleList(self._pool),
        }

    def iterate(self, iteration: int, progress: float) -> tuple[int, dict[str, float]]:
        config, settings, model = self._config, self._config.maskable_ppo, self._model
        self._tables.set_opponents(
            [NetworkPolicy(each, config.table, config.network) for each in self._pool]
        )
        self._rate = scheduled(settings.learning_rate, progress)
        model.ent_coef = scheduled(settings.ent_coef, progress)
        model.set_random_seed(int(np.random.default_rng((config.seed, iteration)).integers(2**31)))
        # One rollout and one update. Logging every second one leaves the figures for us.
        model.learn(settings.envs * settings.n_steps, log_interval=2)

        move_toward(self.average, self._actor, 1 / (1 + settings.averaging * iteration))
        if iteration % settings.pool_every == 0:
            move_toward(
                self._pool[iteration // settings.pool_every % len(self._pool)], self._actor, 1
            )
        logged = model.logger.name_to_value
        figures = {
            "entropy": -logged["train/entropy_loss"],
            "critic_loss": logged["train/value_loss"],
        }
        return settings.envs * settings.n_steps, {
            name: float(value) for name, value in figures.items()
        }
