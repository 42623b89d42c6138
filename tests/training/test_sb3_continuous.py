"""A model that learned with continuous actions, as an agent."""

import numpy as np
import pytest
import torch
from stable_baselines3 import PPO, SAC

from holdem_agents import features
from holdem_arena import local_best_response, play_match
from holdem_env import Hand, HoldemError, TableBatch
from holdem_env.game.agents import move_chances
from holdem_training.sb3 import HoldemVecEnv, Sb3Policy, VecFeatures


def model_of(kind, table):
    tables = VecFeatures(HoldemVecEnv(table, 8, 0, actions="continuous", opponents="call"), 2)
    keys = {"n_steps": 8} if kind is PPO else {"buffer_size": 100, "learning_starts": 32}
    return kind("MlpPolicy", tables, batch_size=16, seed=0, policy_kwargs={"net_arch": [8]}, **keys)


@pytest.mark.parametrize("kind", [PPO, SAC])
@pytest.mark.parametrize("table", ["no-limit", "pot-limit", "push-fold", "kuhn"])
def test_its_chances_are_those_of_its_own_draws(kind, table):
    model, hand, count = model_of(kind, table).learn(64), Hand(table, 0), 4000
    (chances,), (moves,) = move_chances(Sb3Policy(model, table), hand)
    step = (batch := TableBatch(table, count, actions="continuous")).load(hand)

    torch.manual_seed(0)
    step = batch.step(model.predict(features(step.observations, table, 2))[0])
    totals = np.array(
        [0 if step.dones[row] else batch.hand(row).bets[hand.actor] for row in range(count)]
    )
    level = max(hand.bets)
    assert step.dones.mean() == pytest.approx(chances[0], abs=0.03)
    for most in (level, 3 * level, 6 * level, 199):
        assert (totals > most).mean() == pytest.approx(chances[moves > most].sum(), abs=0.04)


def test_it_plays_matches_and_is_measured_but_not_exported(tmp_path):
    agent = Sb3Policy(model_of(SAC, "no-limit"), "no-limit")
    assert play_match([agent, "tag"], "no-limit", 200).players[0].bb_per_100 < 0
    assert local_best_response(agent, "no-limit", streets="1-4", hands=40).mbb_per_hand > 500
    with pytest.raises(HoldemError, match=r"enter this model as file\.py:name"):
        agent.save(tmp_path / "agent.safetensors")
