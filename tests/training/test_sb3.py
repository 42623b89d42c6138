import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecMonitor

from holdem_agents import load_agent
from holdem_arena import play_match
from holdem_env import HoldemError, TableBatch
from holdem_training import train
from holdem_training.sb3 import HoldemVecEnv, Sb3Policy
from tests.command import in_new_python
from tests.env.playing import random_legal


@pytest.mark.parametrize("table", ["no-limit", "limit", "six-max"])
def test_sb3_accepts_the_environment(table):
    check_env(gymnasium.make("holdem_env:Holdem-v0", table=table))


def compare_with_a_child(method):
    theirs = SubprocVecEnv(
        [lambda: gymnasium.make("holdem_env:Holdem-v0", table="six-max")], method
    )
    ours, rng = HoldemVecEnv("six-max", 1), np.random.default_rng(0)
    try:
        assert theirs.seed(4) == ours.seed(4) and (theirs.reset() == ours.reset()).all()
        for _ in range(100):
            masks = np.array(ours.env_method("action_masks"))
            assert (masks == theirs.env_method("action_masks")).all()
            actions = random_legal(rng, masks)
            (*first, infos), (*second, their_infos) = ours.step(actions), theirs.step(actions)
            assert all(np.allclose(a, b) for a, b in zip(first, second, strict=True))
            assert np.array_equal(
                infos[0].get("terminal_observation"), their_infos[0].get("terminal_observation")
            )
    finally:
        theirs.close()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_one_table_of_the_vec_env_is_the_gymnasium_environment(method):
    if method == "fork":
        in_new_python(compare_with_a_child, method)
    else:
        compare_with_a_child(method)


def test_a_users_model_is_sampled_and_exports_to_the_same_policy(tmp_path):
    model = MaskablePPO(
        "MlpPolicy", VecMonitor(HoldemVecEnv(num_envs=16)), n_steps=8, seed=0
    ).learn(256)
    policy, step = Sb3Policy(model, "no-limit"), TableBatch(num_tables=20, seed=0).reset()
    policy.save(tmp_path / "sb3.safetensors")
    seen = step.observations, step.action_masks
    assert policy.probabilities(*seen).max() < 0.9
    assert load_agent(tmp_path / "sb3.safetensors").probabilities(*seen) == pytest.approx(
        policy.probabilities(*seen), abs=1e-6
    )
    with pytest.raises(HoldemError, match="name the table that it learned at"):
        Sb3Policy(model, "six-max")


def test_a_model_without_masks_checks_or_folds_for_an_illegal_action():
    policy = Sb3Policy(PPO("MlpPolicy", HoldemVecEnv(num_envs=2), seed=0), "no-limit")
    step = TableBatch(num_tables=1, seed=0).reset()
    expected = np.array([3, 1, 1, 0, 0, 1, 1, 1, 1]) / 9
    assert policy.probabilities(step.observations, step.action_masks)[0] == pytest.approx(
        expected, abs=0.01
    )


@pytest.mark.slow
def test_maskable_ppo_self_play_learns_to_beat_call(tmp_path):
    train("sb3", tmp_path, decisions=400_000, evaluations=0)
    won = play_match([tmp_path, "call"], "no-limit", 4000, seed=1).players[0]
    assert won.bb_per_100 > won.ci95


def test_the_vec_env_takes_opponents_by_name_and_table_keys():
    tables = HoldemVecEnv("no-limit", 50, seed=0, opponents="fold", big_blind=10, small_blind=5)
    tables.reset()
    _, rewards, dones, _ = tables.step(np.ones(50, int))
    assert dones.all() and (rewards == 0.5).all()  # the button has folded its small blind
