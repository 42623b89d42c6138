"""Self-play PPO in RLlib: one masked network in every seat, then a match against `random`."""

import argparse

import numpy as np
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune.registry import register_env
from torch import nn

from holdem_arena import RayWorkers, play_match
from holdem_env import env

BATCH = 1000


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self) -> None:
        inputs, actions = self.observation_space["observation"].shape[0], self.action_space.n
        self.actor = nn.Sequential(nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, actions))
        self.critic = nn.Sequential(nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, 1))

    def logits(self, observations: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        # Not minus infinity: a finished hand's mask is empty, and would give NaN.
        return self.actor(observations).masked_fill(masks == 0, -1e9)

    def _forward(self, batch: dict, **kwargs: object) -> dict:
        seen = batch[Columns.OBS]
        return {Columns.ACTION_DIST_INPUTS: self.logits(seen["observation"], seen["action_mask"])}

    def compute_values(self, batch: dict, embeddings: object = None) -> torch.Tensor:
        return self.critic(batch[Columns.OBS]["observation"]).squeeze(-1)

    @torch.no_grad()
    def probabilities(self, observations: np.ndarray, action_masks: np.ndarray) -> torch.Tensor:
        """This method is all that the arena asks of a policy."""
        return self.logits(torch.tensor(observations), torch.tensor(action_masks)).softmax(-1)


def train(table: str, steps: int, seed: int) -> MaskedModule:
    register_env("holdem", lambda _: PettingZooEnv(env(table)))
    config = (
        PPOConfig()
        .environment("holdem")
        .env_runners(num_env_runners=0)
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(module_class=MaskedModule))
        .training(
            train_batch_size_per_learner=BATCH,
            minibatch_size=250,
            num_epochs=3,
            lr=2e-3,
            gamma=1.0,
            entropy_coeff=0.02,
            vf_clip_param=1e4,  # rewards are in big blinds
        )
        .debugging(seed=seed)
    )
    with RayWorkers("local"):  # like ray.init(), but on loopback and without usage statistics
        algorithm = config.build_algo()
        for _ in range(steps // BATCH):
            algorithm.train()
        module = algorithm.get_module("shared")
        algorithm.stop()
    return module


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", default="limit")
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    policy = train(args.table, args.steps, args.seed)
    opponents = ["random"] * (env(args.table).max_num_agents - 1)
    result = play_match([policy, *opponents], args.table, hands=20_000, seed=args.seed + 1000)
    ours = result.players[0]
    print(f"against random: {ours.bb_per_100:+.1f} ± {ours.ci95:.1f} bb/100, {result.hands} hands")


if __name__ == "__main__":
    main()
