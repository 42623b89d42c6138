"""A Stable-Baselines3 VecEnv that steps every table in one call."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from holdem_env.arrays import Array
from holdem_env.envs.learner import LearnerTables
from holdem_env.envs.options import LearnerOptions, Opponents
from holdem_env.envs.spaces import observation_box
from holdem_env.errors import ConfigError
from holdem_env.keywords import spelled_out
from holdem_env.render.modes import check_render_mode, render
from holdem_env.table.config import TableLike


class HoldemVecEnv(VecEnv):
    """One learner against opponents, at many tables, for Stable-Baselines3.

    The learner has seat 0. By default an episode is one hand, and its reward the learner's net
    chips in big blinds. A finished table is dealt again in the same step, as SB3 expects. The
    infos are those of HoldemGymEnv, without the mask.

    Args:
        table: A preset's name, a file or a TableConfig. Any of TableConfig's keys changes it.
        num_envs: The number of tables.
        seed: Fixes the deals and the opponents' draws from the first `reset` on.
        opponents: An agent or its name, or a list from which each seat draws one an episode.
        hands: Makes an episode up to this many hands, with stacks carried over.
        freeze_out: Makes an episode last until the learner has no chip, or every chip.
        blind_schedule: A freeze-out's levels: {"small_blind": 1, "big_blind": 2, "hands": 10}.
        prizes: Makes it a freeze-out whose only reward is the prize for one's place: [65, 35].
        icm: Pays each hand its change in the expected prize instead (the ICM value).
        start: The `options` of each `reset` that is given none.
        all_in_ev: Pays an all-in its expected value, over 64 boards or the number given.
        on_illegal: "check_fold" checks or folds instead, and "raise" raises IllegalAction.
        on_hand: Is called with each finished Hand.
        render_mode: "ansi", "human" or "rgb_array".
    """

    @spelled_out(passed_to=LearnerTables)
    def __init__(
        self,
        table: TableLike = "no-limit",
        num_envs: int = 256,
        seed: int | None = None,
        *,
        render_mode: str | None = None,
        **options: Unpack[LearnerOptions],
    ) -> None:
        self._learner = LearnerTables(table, num_envs, **options)
        self.table, self.render_mode = self._learner.table, check_render_mode(render_mode)
        actions = gymnasium.spaces.Discrete(self.table.num_actions)
        super().__init__(num_envs, observation_box(self.table), actions)
        self._seeds[0] = seed

    def action_masks(self) -> Array:
        """For each table, True for each action that the learner may take now."""
        return self._learner.masks.astype(bool)

    def set_opponents(self, opponents: Opponents) -> None:
        """Replaces the opponents at every table, from their next action on."""
        self._learner.set_opponents(opponents)

    def reset(self) -> Array:
        """Deals every table a hand, plays to the learner's turn and returns its observations.

        Options from `set_options` fix how every episode starts, until the next reset.
        """
        self._learner.reset(self._seeds[0], self._options[0])
        self._reset_seeds()
        self._reset_options()
        self._note_opponents(self.reset_infos, self._learner.tables.all_rows)
        return self._learner.observe()

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """Gives the next `reset` the options of HoldemGymEnv's, which all the tables share."""
        if isinstance(options, list) and options.count(options[0]) < len(options):
            raise ConfigError("the tables share one start; give set_options one dict for them all")
        super().set_options(options)

    def _note_opponents(self, infos: list[dict[str, Any]], rows: Array) -> None:
        if (drawn := self._learner.drawn_opponents()) is not None:
            for row in rows.tolist():
                infos[row] = infos[row] | {"opponents": drawn[row]}

    def step_async(self, actions: Any) -> None:
        """Takes the learner's action for each table, to be played by `step_wait`."""
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Plays to the learner's next turn. Returns observations, rewards, dones and infos."""
        learner = self._learner
        rewards, dones, truncated, illegal, news = learner.step(self._actions)
        infos: list[dict[str, Any]] = [{"illegal_action": flag} for flag in illegal.tolist()]
        self._note_opponents(infos, learner.tables.all_rows)
        for key, (rows, values) in news.items():
            for row, value in zip(rows.tolist(), values, strict=True):
                infos[row][key] = value
        for row in truncated.nonzero()[0].tolist():
            infos[row]["TimeLimit.truncated"] = True
        ended = dones.nonzero()[0]
        for row, observation in zip(ended.tolist(), learner.observe_rows(ended), strict=True):
            infos[row]["terminal_observation"] = observation
        learner.deal_again(ended)
        self._note_opponents(self.reset_infos, ended)
        return learner.observe(), rewards.astype(np.float32), dones, infos

    def get_images(self) -> list[Any]:
        """Each table as the learner sees it, in the `render_mode`."""
        hands = map(self._learner.tables.hand, range(self.num_envs))
        return [render(hand.view(0), self.render_mode) for hand in hands]

    def close(self) -> None:
        """The environment holds no resources."""

    # The tables are one object, so an attribute or a method is the same for each of them.

    def _count(self, indices: VecEnvIndices) -> int:
        return len(list(self._get_indices(indices)))

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """The attribute, once for each table."""
        return [getattr(self, attr_name)] * self._count(indices)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Sets the attribute for all the tables, whatever the `indices`."""
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Calls the method once. Each table gets the result, or its own row of `action_masks`."""
        result = getattr(self, method_name)(*args, **kwargs)
        if method_name == "action_masks":
            return list(result if indices is None else result[list(self._get_indices(indices))])
        return [result] * self._count(indices)

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        """False for each table, as none is a Gymnasium environment."""
        return [False] * self._count(indices)
