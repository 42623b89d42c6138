"""Self-play DQN in Tianshou: one masked network in every seat, then a match against `random`."""

import argparse
import logging

import numpy as np
import torch
from tianshou.algorithm import DQN, MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

from holdem_arena import play_match
from holdem_env import env

TABLES = 16


class Greedy:
    """Plays the legal action of the highest value. The arena asks only for `probabilities`."""

    def __init__(self, network: Net) -> None:
        self.network = network

    @torch.no_grad()
    def probabilities(self, observations: np.ndarray, action_masks: np.ndarray) -> np.ndarray:
        values = np.where(action_masks, self.network(observations)[0].numpy(), -np.inf)
        return np.eye(action_masks.shape[1])[values.argmax(axis=1)]


def train(table: str, steps: int, seed: int) -> Greedy:
    np.random.seed(seed)
    torch.manual_seed(seed)
    game = PettingZooEnv(env(table))
    tables = DummyVectorEnv([lambda: PettingZooEnv(env(table))] * TABLES)
    tables.seed(seed)
    network = Net(
        state_shape=game.observation_space["observation"].shape,
        action_shape=game.action_space.n,
        hidden_sizes=[64],
    )
    dqn = DQN(
        # Within a multi-agent algorithm a policy explores by eps_inference, even in training.
        policy=DiscreteQLearningPolicy(
            model=network, action_space=game.action_space, eps_training=0.3, eps_inference=0.3
        ),
        optim=AdamOptimizerFactory(lr=1e-3),
        gamma=1.0,
        # Tianshou would value a move by the next row, which is the opponent's view. Summing
        # the rewards to the end of the hand avoids that.
        n_step_return_horizon=32,
    )
    algorithm = MultiAgentOffPolicyAlgorithm(algorithms=[dqn] * len(game.agents), env=game)
    buffer = VectorReplayBuffer(20_000, TABLES)
    if steps:
        algorithm.run_training(
            OffPolicyTrainerParams(
                training_collector=Collector(algorithm, tables, buffer, exploration_noise=True),
                max_epochs=1,
                epoch_num_steps=steps,
                collection_step_num_env_steps=10 * TABLES,
                update_step_num_gradient_steps_per_sample=0.02,
                batch_size=256,
                show_progress=False,
                verbose=False,
            )
        )
    return Greedy(network)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", default="limit")
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    logging.getLogger("tianshou").setLevel(logging.ERROR)  # it warns of a reward for each seat
    policy = train(args.table, args.steps, args.seed)
    opponents = ["random"] * (env(args.table).max_num_agents - 1)
    result = play_match([policy, *opponents], args.table, hands=20_000, seed=args.seed + 1000)
    ours = result.players[0]
    print(f"against random: {ours.bb_per_100:+.1f} ± {ours.ci95:.1f} bb/100, {result.hands} hands")


if __name__ == "__main__":
    main()
