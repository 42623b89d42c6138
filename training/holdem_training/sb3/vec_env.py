"""A Stable-Baselines3 VecEnv that steps every table in one call."""

from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from holdem_env.arrays import Array
from holdem_env.envs.learner import LearnerTables, Opponents
from holdem_env.envs.spaces import observation_box
from holdem_env.render.modes import check_render_mode, render
from holdem_env.table.config import TableLike


class HoldemVecEnv(VecEnv):
    """One learner against opponents, a hand an episode, with the options of `Holdem-v0`."""

    def __init__(
        self,
        table: TableLike = "no-limit",
        num_envs: int = 256,
        seed: int | None = None,
        *,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._learner = LearnerTables(table, num_envs, **options)
        self.table, self.render_mode = self._learner.table, check_render_mode(render_mode)
        actions = gymnasium.spaces.Discrete(self.table.num_actions)
        super().__init__(num_envs, observation_box(self.table), actions)
        self._seeds[0] = seed

    def action_masks(self) -> Array:
        return self._learner.masks.astype(bool)

    def set_opponents(self, opponents: Opponents) -> None:
        self._learner.set_opponents(opponents)

    def reset(self) -> Array:
        self._learner.reset(self._seeds[0])
        self._reset_seeds()
        return self._learner.observe()

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        learner = self._learner
        rewards, dones, illegal = learner.step(self._actions)
        infos: list[dict[str, Any]] = [{"illegal_action": flag} for flag in illegal.tolist()]
        ended = dones.nonzero()[0]
        for row, observation in zip(ended.tolist(), learner.observe_rows(ended), strict=True):
            infos[row]["terminal_observation"] = observation
        learner.deal_again(ended)
        return learner.observe(), rewards.astype(np.float32), dones, infos

    def get_images(self) -> list[Any]:
        hands = map(self._learner.tables.hand, range(self.num_envs))
        return [render(hand.view(0), self.render_mode) for hand in hands]

    def close(self) -> None:
        """The environment holds no resources."""

    # The tables are one object, so an attribute or a method is the same for each of them.

    def _count(self, indices: VecEnvIndices) -> int:
        return len(list(self._get_indices(indices)))

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * self._count(indices)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        result = getattr(self, method_name)(*args, **kwargs)
        if method_name == "action_masks":
            return list(result if indices is None else result[list(self._get_indices(indices))])
        return [result] * self._count(indices)

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        return [False] * self._count(indices)
