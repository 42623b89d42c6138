"""A wrapper that gives a Stable-Baselines3 model the features that our own networks get."""

from functools import partial

import numpy as np
from gymnasium.spaces import Box
from stable_baselines3.common.vec_env import (
    VecEnv,
    VecEnvWrapper,
    VecNormalize,
    unwrap_vec_normalize,
)
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from holdem_env import HoldemError, TableConfig
from holdem_env.arrays import Array
from holdem_env.features.rows import feature_size, features
from holdem_env.layout import observation_size


class VecFeatures(VecEnvWrapper):
    """Replaces each observation with its `holdem_agents.features`.

    They state hand strength, draws and prices, which a model would otherwise have to learn from
    the bare cards. `Sb3Policy` sees for itself that a model takes them.

    >>> from holdem_training.sb3 import HoldemVecEnv
    >>> VecFeatures(HoldemVecEnv("no-limit", num_envs=4)).reset().shape
    (4, 120)

    Args:
        venv: A `HoldemVecEnv`, or any `VecEnv` of `Holdem-v0` environments. Its observations must
            be unchanged, so a `VecNormalize` goes around this wrapper and not inside it.
        version: That of the features, 1 or 2.
    """

    def __init__(self, venv: VecEnv, version: int = 1) -> None:
        known = isinstance(venv, VecEnv) and venv.has_attr("table")
        table = venv.get_attr("table", 0)[0] if known else None
        if not isinstance(table, TableConfig):
            raise HoldemError(
                "VecFeatures wraps a HoldemVecEnv, or a VecEnv of Holdem-v0 environments, "
                f"not a {type(venv).__name__}"
            )
        normaliser: VecNormalize | None = unwrap_vec_normalize(venv)
        raw = venv.observation_space.shape == (observation_size(table.num_players),)
        if not raw or (normaliser is not None and normaliser.norm_obs):
            raise HoldemError(
                "VecFeatures needs the observations as the table gives them; put it first, "
                "as in VecNormalize(VecFeatures(tables))"
            )
        super().__init__(venv, Box(-np.inf, np.inf, (feature_size(table.num_players, version),)))
        self._features = partial(features, table=table, version=version)

    def reset(self) -> Array:
        """Deals a new hand at every table, and returns the features."""
        return self._features(np.asarray(self.venv.reset()))

    def step_wait(self) -> VecEnvStepReturn:
        """The wrapped step, with features for its observations and its terminal observations."""
        observations, rewards, dones, infos = self.venv.step_wait()
        key = "terminal_observation"
        if ended := [infos[row] for row in np.flatnonzero(dones).tolist() if key in infos[row]]:
            last = self._features(np.array([info[key] for info in ended]))
            for info, row in zip(ended, last, strict=True):
                info[key] = row
        return self._features(np.asarray(observations)), rewards, dones, infos
