"""Self-play PPO in TorchRL: one masked network in every seat, then a match against `random`."""

import argparse

import numpy as np
import torch
from tensordict import TensorDict, TensorDictBase
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.envs import ExplorationType, MarlGroupMapType, PettingZooWrapper, set_exploration_type
from torchrl.modules import MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss

from holdem_arena import play_match
from holdem_env import env

BATCH = 1000
OBSERVATION = ("observation", "observation")


class Network(nn.Sequential):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, outputs))

    @torch.no_grad()
    def probabilities(self, observations: np.ndarray, action_masks: np.ndarray) -> torch.Tensor:
        """This method is all that the arena asks of a policy."""
        logits = self(torch.tensor(observations))
        return logits.masked_fill(torch.tensor(action_masks) == 0, -torch.inf).softmax(-1)


def decisions(rollout: TensorDictBase, critic: ValueOperator) -> TensorDictBase:
    """The rows of the seats that acted, each with what the hand went on to pay that seat."""
    payoffs, done = rollout["next", "agents", "reward"].clone(), rollout["next", "done"]
    for step in reversed(range(len(rollout) - 1)):
        if not done[step]:
            payoffs[step] += payoffs[step + 1]
    rows = rollout["agents"].set("value_target", payoffs)
    finished = torch.arange(len(rollout)) <= done.nonzero()[-1, 0]
    rows = rows[rows["mask"] & finished[:, None]]
    with torch.no_grad():
        return rows.set("advantage", rows["value_target"] - critic(rows.copy())["state_value"])


def train(table: str, steps: int, seed: int) -> Network:
    torch.manual_seed(seed)
    game = env(table)
    wrapped = PettingZooWrapper(
        game, use_mask=True, seed=seed, group_map=MarlGroupMapType.ALL_IN_ONE_GROUP
    )
    inputs = game.observation_space("player_0")["observation"].shape[0]
    network = Network(inputs, game.table.num_actions)
    actor = ProbabilisticActor(
        TensorDictModule(network, in_keys=[OBSERVATION], out_keys=["logits"]),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = ValueOperator(Network(inputs, 1), in_keys=[OBSERVATION])
    loss = ClipPPOLoss(actor, critic, entropy_coeff=0.02, normalize_advantage=True)
    optimizer = torch.optim.Adam(loss.parameters(), lr=2e-3)

    def every_seat(state: TensorDict) -> TensorDict:
        return state.set("agents", actor(state["agents"]))

    for _ in range(steps // BATCH):
        with torch.no_grad(), set_exploration_type(ExplorationType.RANDOM):
            rollout = wrapped.rollout(BATCH, every_seat, break_when_any_done=False)
        rows = decisions(rollout, critic)
        for _ in range(3):
            for chosen in torch.randperm(len(rows)).chunk(4):
                terms = loss(rows[chosen])
                optimizer.zero_grad()
                (terms["loss_objective"] + terms["loss_critic"] + terms["loss_entropy"]).backward()
                optimizer.step()
    return network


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
