"""The tables of `holdem train sb3`, shared out between self-play and fixed opponents."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from holdem_env import Agent, ConfigError, TableConfig
from holdem_env.arrays import Array
from holdem_env.envs.options import Opponents
from holdem_env.envs.single_agent import LearnerTables
from holdem_training.sb3.pot_units import appraise
from holdem_training.sb3.vec_env import HoldemVecEnv

_ROUNDING = 1e-9
_REWARD_SCALE = 0.05  # without pot units, keeps the value loss from swamping the gradient clip


def table_counts(shares: Sequence[float], total: int) -> list[int]:
    """How many of the tables self-play gets, and then each opponent. No share rounds to none."""
    rest = 1 - sum(shares)
    wanted = np.array([rest if rest > _ROUNDING else 0, *shares]) * total
    counts = (wanted > 0).astype(int)
    if counts.sum() > total:
        raise ConfigError(
            f"maskable_ppo.envs is {total}, and these opponents need at least {counts.sum()}"
        )
    for _ in range(total - counts.sum()):
        counts[(wanted - counts).argmax()] += 1
    return counts.tolist()


class TrainingTables(HoldemVecEnv):
    """A group of tables for self-play, and one for each fixed opponent, who fills its other seats.

    With `pot_units`, `stakes` lists what was at stake at each step since the reset.
    """

    def __init__(
        self,
        table: TableConfig,
        count: int,
        opponents: Sequence[tuple[Agent, float]],
        pot_units: bool,
    ) -> None:
        super().__init__(table, count)
        own, *counts = table_counts([share for _, share in opponents], count)
        self._self_play = [LearnerTables(table, own, all_in_ev=True)] if own else []
        self._groups = self._self_play + [
            LearnerTables(table, size, opponents=agent, all_in_ev=True)
            for (agent, _), size in zip(opponents, counts, strict=True)
            if size
        ]
        self._starts = np.cumsum([len(group.masks) for group in self._groups])[:-1]
        self._pot_units = pot_units
        self.stakes: list[Array] = []

    def set_opponents(self, opponents: Opponents) -> None:
        """Seats these at the tables of self-play."""
        for group in self._self_play:
            group.set_opponents(opponents)

    def action_masks(self) -> Array:
        return np.concatenate([group.masks for group in self._groups]).view(bool)

    def _observe(self) -> Array:
        if self._pot_units:
            stakes = [appraise(group.tables, self._rng) for group in self._groups]
            self.stakes.append(np.concatenate(stakes))
        seen = [group.observe() for group in self._groups]
        return seen[0] if len(seen) == 1 else np.concatenate(seen)

    def reset(self) -> Array:
        seed = self._seeds[0] or 0
        self._rng = np.random.default_rng((seed, 1))
        for index, group in enumerate(self._groups):
            group.reset(seed + index)
        self.stakes.clear()
        return self._observe()

    def step_wait(self) -> VecEnvStepReturn:
        results = []
        for group, actions in zip(self._groups, np.split(self._actions, self._starts), strict=True):
            won, ended, *_ = group.step(actions)
            group.deal_again(np.flatnonzero(ended))
            results.append((won, ended))
        rewards, dones = map(np.concatenate, zip(*results, strict=True))
        rewards = rewards.astype(np.float32) * (1 if self._pot_units else _REWARD_SCALE)
        # SB3 reads a terminal observation only after a time limit, and there is none.
        no_info: dict[str, Any] = {}
        return self._observe(), rewards, dones, [no_info] * self.num_envs
