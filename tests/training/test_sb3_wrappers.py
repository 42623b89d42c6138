"""An Sb3Policy and its saved agent play as the model does in its wrappers, or are refused."""

import pickle
import threading

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.wrappers import FlattenObservation, NormalizeObservation, TransformReward
from sb3_contrib import MaskablePPO, RecurrentPPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from sb3_contrib.common.wrappers import ActionMasker
from stable_baselines3.common.vec_env import (
    DummyVecEnv,
    SubprocVecEnv,
    VecEnvWrapper,
    VecFrameStack,
    VecMonitor,
    VecNormalize,
)

from holdem_agents import features, load_agent, save_agent
from holdem_env import HoldemError, observation_layout
from holdem_training.sb3 import HoldemVecEnv, Sb3Policy, VecFeatures
from tests.env.playing import random_legal

HISTORY = observation_layout(2)["history"]


class Changing(VecEnvWrapper):
    def __init__(self, venv, observations=lambda x: x, rewards=lambda x: x, actions=lambda x: x):
        super().__init__(venv)
        self.changes, self.steps = (observations, rewards, actions), 0

    def reset(self):
        return self.changes[0](self.venv.reset())

    def step_async(self, actions):
        self.venv.step_async(self.changes[2](actions))

    def step_wait(self):
        self.steps += 1
        observations, rewards, *rest = self.venv.step_wait()
        return self.changes[0](observations), self.changes[1](rewards), *rest


class Forgetful(gymnasium.Wrapper):
    def step(self, action):
        observation, *rest = self.env.step(action)
        return forget(observation), *rest


def forget(observations):
    observations[..., HISTORY] = 0
    return observations


def tables():
    return HoldemVecEnv("no-limit", 8)


def single():
    return gymnasium.make("holdem_env:Holdem-v0")


def apart(make):
    return SubprocVecEnv([make], "spawn")


def trained(env, policy="MlpPolicy", **keywords):
    model = MaskablePPO(policy, env, n_steps=16, batch_size=16, n_epochs=1, seed=0, **keywords)
    model.learn(1)
    model.policy.action_net.weight.data *= 100  # so that its play depends much on its inputs
    return model


def assert_same_play(agents, model, inputs=lambda x: x):
    env, rng = HoldemVecEnv("no-limit", 64, seed=1), np.random.default_rng(1)
    seen = env.reset()
    for _ in range(6):
        masks = env.action_masks()
        with torch.no_grad():
            given = torch.from_numpy(inputs(seen))
            expected = model.policy.get_distribution(given, masks).distribution.probs.numpy()
        for agent in agents:
            assert agent.probabilities(seen, masks) == pytest.approx(expected, abs=1e-5)
        seen = env.step(random_legal(rng, masks))[0]


@pytest.mark.parametrize("table", ["no-limit", "six-max"])
def test_vec_features_gives_the_features_of_every_observation(table):
    plain, wrapped = HoldemVecEnv(table, 8, seed=0), VecFeatures(HoldemVecEnv(table, 8, seed=0))
    assert (wrapped.reset() == features(plain.reset(), table)).all()
    rng, ended = np.random.default_rng(0), 0
    for _ in range(20):
        actions = random_legal(rng, wrapped.action_masks())
        (seen, rewards, dones, infos), got = plain.step(actions), wrapped.step(actions)
        assert (got[0] == features(seen, table)).all() and (got[1] == rewards).all()
        assert wrapped.observation_space.contains(got[0][0])
        for row in np.flatnonzero(dones):
            last = features(infos[row]["terminal_observation"][None], table)[0]
            assert (got[3][row]["terminal_observation"] == last).all()
            ended += 1
    assert ended


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (single, "wraps a HoldemVecEnv"),
        (lambda: DummyVecEnv([lambda: gymnasium.make("CartPole-v1")]), "wraps a HoldemVecEnv"),
        (lambda: VecNormalize(tables()), "put it first"),
        (lambda: VecFeatures(tables()), "put it first"),
    ],
)
def test_vec_features_takes_only_our_own_observations(make, words):
    with pytest.raises(HoldemError, match=words):
        VecFeatures(make())


@pytest.mark.parametrize(
    ("base", "version", "normalise"),
    [
        (tables, 0, None),
        (tables, 0, {}),
        (tables, 1, None),
        (tables, 1, {"clip_obs": 1.5}),
        (tables, 2, None),
        (tables, 2, {}),
        (tables, 2, {"norm_obs": False}),
        (lambda: DummyVecEnv([single] * 2), 0, {"norm_obs": False}),
        (lambda: DummyVecEnv([single] * 2), 2, {}),
        (lambda: Changing(tables(), rewards=lambda x: x / 20), 2, {}),
    ],
)
def test_the_agent_and_its_file_play_as_the_model_does(base, version, normalise, tmp_path):
    env = VecFeatures(base(), version) if version else base()
    env = env if normalise is None else VecNormalize(env, **normalise)
    model = trained(VecMonitor(env))
    agent = Sb3Policy(model, "no-limit")
    model.learn(1)  # the agent follows the weights and the statistics
    save_agent(agent, tmp_path / "agent.safetensors")

    def inputs(seen):
        seen = features(seen, version=version) if version else seen
        return seen if normalise is None else env.normalize_obs(seen)

    copies = load_agent(tmp_path / "agent.safetensors"), pickle.loads(pickle.dumps(agent))
    assert_same_play([agent, *copies], model, inputs)


@pytest.mark.parametrize("wrap", [lambda env: env, VecFeatures])
def test_a_loaded_model_needs_its_statistics(wrap, tmp_path):
    env = VecNormalize(wrap(tables()))
    model, zipped, kept = trained(env), tmp_path / "model.zip", tmp_path / "statistics.pkl"
    model.save(zipped)
    env.save(kept)
    for other in (None, wrap(tables()), VecNormalize(wrap(tables()))):
        with pytest.raises(HoldemError, match=r"env=VecNormalize\.load"):
            Sb3Policy(MaskablePPO.load(zipped, other), "no-limit")
    loaded = VecNormalize.load(kept, wrap(tables()))
    agents = [
        Sb3Policy(MaskablePPO.load(zipped), "no-limit", env=loaded),
        Sb3Policy(MaskablePPO.load(zipped, loaded), "no-limit"),
        Sb3Policy(model.policy, "no-limit", env=loaded),
    ]
    encode = features if wrap is VecFeatures else np.asarray
    assert_same_play(agents, model, lambda seen: env.normalize_obs(encode(seen)))
    with pytest.raises(HoldemError, match="env must be a VecEnv"):
        Sb3Policy(model, "no-limit", env=kept)


@pytest.mark.parametrize("wrap", [VecFeatures, lambda env: VecNormalize(env, norm_obs=False)])
def test_a_loaded_model_that_needs_no_statistics_needs_no_environment(wrap, tmp_path):
    model = trained(wrap(tables()))
    model.save(tmp_path / "model.zip")
    agent = Sb3Policy(MaskablePPO.load(tmp_path / "model.zip"), "no-limit")
    assert_same_play([agent], model, features if wrap is VecFeatures else np.asarray)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Changing(tables(), observations=lambda x: 2 * x), "Changing changes"),
        (lambda: VecNormalize(Changing(tables(), observations=forget)), "Changing changes"),
        (lambda: VecFeatures(Changing(tables(), observations=forget)), "Changing changes"),
        (lambda: Changing(VecNormalize(tables()), lambda x: x.clip(-2, 2)), "Changing changes"),
        (lambda: Changing(tables(), actions=lambda x: np.minimum(x, 2)), "Changing changes"),
        (lambda: NormalizeObservation(single()), "NormalizeObservation changes"),
        (lambda: Forgetful(single()), "Forgetful changes"),
        (lambda: VecFrameStack(tables(), 2), "No wrapper but VecFeatures"),
        (lambda: VecNormalize(VecNormalize(tables())), "more than once"),
        (lambda: ActionMasker(single(), lambda _: np.arange(9) < 2), "ActionMasker changes"),
        (lambda: apart(lambda: NormalizeObservation(single())), "NormalizeObservation, in another"),
        (lambda: apart(lambda: Forgetful(single())), "Forgetful, in another process"),
        (lambda: HoldemVecEnv(num_envs=2, raise_sizes=[1, 2, 3, 4, 5, 6, 7]), "has raise_sizes"),
        (lambda: HoldemVecEnv(num_envs=2, streets=2), "has streets = 2"),
    ],
)
def test_a_wrapper_that_an_agent_cannot_repeat_is_refused(make, words):
    env = make()
    try:
        with pytest.raises(HoldemError, match=words):
            Sb3Policy(trained(env), "no-limit")
    finally:
        env.close()


@pytest.mark.parametrize(
    "make",
    [
        lambda: Changing(tables(), rewards=lambda x: x / 20),
        lambda: TransformReward(FlattenObservation(single()), lambda x: x / 20),
        lambda: ActionMasker(single(), lambda env: env.unwrapped.action_masks()),
        lambda: apart(lambda: TransformReward(single(), lambda x: x / 20)),
    ],
)
def test_a_wrapper_that_leaves_observations_alone_is_accepted(make):
    model = trained(make())
    assert_same_play([Sb3Policy(model, "no-limit")], model)
    model.env.close()


def test_a_model_whose_inputs_are_unknown_or_misstated_is_refused():
    plain, normalised = trained(tables()), trained(VecNormalize(tables()))
    for model, env, words in [
        (normalised.policy, None, "a bare policy"),
        (normalised.policy, VecNormalize(tables()), "this VecNormalize is new"),
        (normalised, tables(), "inputs that a wrapper had changed"),
        (plain, normalised.env, "learned under no VecNormalize"),
        (RecurrentPPO("MlpLstmPolicy", tables()), None, "no memory"),
    ]:
        with pytest.raises(HoldemError, match=words):
            Sb3Policy(model, "no-limit", env=env)


def test_trying_a_wrapper_leaves_the_users_environment_as_it_was():
    wrapper = Changing(VecNormalize(VecFeatures(tables())))
    model = trained(wrapper)
    before = wrapper.steps, wrapper.obs_rms.count, wrapper.action_masks().tolist()
    Sb3Policy(model, "no-limit")
    assert (wrapper.steps, wrapper.obs_rms.count, wrapper.action_masks().tolist()) == before


def test_a_wrapper_that_cannot_be_tried_is_refused_until_it_is_left_out():
    wrapper = Changing(tables())
    wrapper.lock = threading.Lock()
    model = trained(wrapper)
    with pytest.raises(HoldemError, match=r"cannot tell whether Changing.*pass env="):
        Sb3Policy(model, "no-limit")
    assert_same_play([Sb3Policy(model, "no-limit", env=wrapper.venv)], model)


class Sharpened(MaskableActorCriticPolicy):
    def _get_action_dist_from_latent(self, latent_pi):
        return super()._get_action_dist_from_latent(2 * latent_pi)


@pytest.mark.parametrize(
    "keywords", [{"policy": Sharpened}, {"policy_kwargs": {"activation_fn": torch.nn.GELU}}]
)
def test_a_model_that_a_file_cannot_hold_plays_but_is_not_saved(keywords, tmp_path):
    model = trained(tables(), **keywords)
    agent = Sb3Policy(model, "no-limit")
    assert_same_play([agent], model)
    with pytest.raises(HoldemError, match="can be exported"):
        agent.save(tmp_path / "agent.safetensors")
    with pytest.raises(HoldemError, match=r"Sb3Policy\(model, table\)"):
        save_agent(model, tmp_path / "agent.safetensors")
    assert not list(tmp_path.iterdir())
