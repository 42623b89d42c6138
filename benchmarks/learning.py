"""Times training, learning included: python benchmarks/learning.py

Our trainer takes turns with MaskablePPO, which has the same layers and the same number of epochs
on PettingZoo's no-limit hold'em.
"""

import json
from concurrent.futures import Executor
from typing import Any

import gymnasium
import loky
import numpy as np
import pettingzoo
import torch
from measures import race
from peers import Player, by_hands
from sb3_contrib import MaskablePPO
from scaling import iterating

from holdem_agents.cores import worker_threads
from holdem_training import TrainConfig
from holdem_training.learners import LearnerSetup
from holdem_training.self_play.loop import SelfPlay

CONFIG = TrainConfig(table="acpc-no-limit")
PLAIN = CONFIG.replace(self_play=CONFIG.self_play.replace(mixed_precision=False))


class EverySeat(gymnasium.Env):
    """PettingZoo's table with the learner in every seat, so that each decision counts for it."""

    def __init__(self) -> None:
        self.game = pettingzoo.make("aec", "classic/texas_holdem_no_limit-v6")
        self.observation_space = self.game.observation_space("player_0")["observation"]
        self.action_space = self.game.action_space("player_0")

    def _look(self) -> np.ndarray:
        self.seen = self.game.observe(self.game.agent_selection)
        return self.seen["observation"]

    def action_masks(self) -> np.ndarray:
        return self.seen["action_mask"]

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        self.game.reset(seed)
        return self._look(), {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        actor = self.game.agent_selection
        self.game.step(action)
        return self._look(), self.game.rewards[actor], self.game.terminations[actor], False, {}


def maskable_ppo(envs: int = 16) -> Player:
    from stable_baselines3.common.vec_env import DummyVecEnv

    layers = {"net_arch": list(CONFIG.network.hidden), "activation_fn": torch.nn.ReLU}
    games = DummyVecEnv([EverySeat] * envs)
    model = MaskablePPO(
        "MlpPolicy", games, n_steps=2048 // envs, batch_size=2048, n_epochs=1, policy_kwargs=layers
    )
    return by_hands(lambda: model.learn(2048) and 2048)


def ours(config: TrainConfig, threads: Executor) -> Player:
    return iterating(SelfPlay(LearnerSetup(config, threads, torch.device("cpu"))))


if __name__ == "__main__":
    with worker_threads(loky.cpu_count()) as pool:
        players = {
            "ours": ours(CONFIG, pool),
            "ours, without mixed_precision": ours(PLAIN, pool),
            "MaskablePPO": maskable_ppo(),
        }
        print(json.dumps({"decisions a second": race(players, 5, 3.0)}, indent=2))
