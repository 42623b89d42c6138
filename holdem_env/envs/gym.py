"""Gymnasium environments: one learner against opponents, a hand an episode."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from holdem_env.arrays import Array
from holdem_env.envs.learner import LearnerTables
from holdem_env.envs.options import LearnerOptions, Opponents
from holdem_env.envs.spaces import observation_box
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.game.actions import Action
from holdem_env.game.hand import Hand
from holdem_env.keywords import spelled_out
from holdem_env.render.modes import RENDER_MODES, check_render_mode, render
from holdem_env.table.config import TableLike

_MODES = (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)


class HoldemGymEnv(gymnasium.Env[Array, Any]):
    """One learner in seat 0 against opponents: `gymnasium.make("holdem_env:Holdem-v0")`.

    An episode is one hand, and its reward the learner's net chips in big blinds.

    Args:
        table: A preset's name, a file or a TableConfig. Any of TableConfig's keys changes it.
        opponents: An agent or its name, or a list from which each seat draws one every hand.
        all_in_ev: Pays an all-in its expected value, over 64 boards or the number given.
        on_illegal: "check_fold" checks or folds instead, and "raise" raises IllegalAction.
        on_hand: Is called with each finished Hand.
        render_mode: "ansi", "human" or "rgb_array".
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    @spelled_out(passed_to=LearnerTables)
    def __init__(
        self,
        table: TableLike = "no-limit",
        *,
        render_mode: str | None = None,
        **options: Unpack[LearnerOptions],
    ) -> None:
        self._learner = LearnerTables(table, 1, **options)
        self.table = self._learner.table
        self.render_mode = check_render_mode(render_mode)
        self.observation_space = observation_box(self.table)
        self.action_space = Discrete(self.table.num_actions)
        self._over = True

    @property
    def hand(self) -> Hand:
        """A copy of the hand in play, with every card."""
        return self._learner.tables.hand(0)

    def action_masks(self) -> Array:
        """True for each action that the learner may take now."""
        return self._learner.masks[0].astype(bool)

    def set_opponents(self, opponents: Opponents) -> None:
        """Replaces the opponents, from their next action on."""
        self._learner.set_opponents(opponents)

    def _look(self) -> tuple[Array, dict[str, Any]]:
        observation = self._learner.observe()[0]
        if self.render_mode == "human":
            self.render()
        return observation, {"action_mask": self._learner.masks[0].copy()}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deals a hand and plays to the learner's turn. `info` holds the `action_mask`."""
        self._learner.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        self._over = False
        return self._look()

    def step(self, action: Action) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Plays a number or a RaiseTo, then the opponents until the learner's turn or the end."""
        if self._over:
            raise HoldemError("no hand is in play; call reset()")
        rewards, dones, illegal = self._learner.step([action])
        self._over = bool(dones[0])
        observation, info = self._look()
        info["illegal_action"] = bool(illegal[0])
        return observation, float(rewards[0]), self._over, False, info

    def render(self) -> Any:
        """Draws the table as the learner sees it."""
        return render(self.hand.view(0), self.render_mode)


class HoldemVectorEnv(VectorEnv[Array, Any, Array]):
    """`gymnasium.make_vec("holdem_env:Holdem-v0", num_envs=n)`: every table in one call.

    It takes the options of HoldemGymEnv. With `autoreset_mode="SameStep"`, a hand that ends is
    dealt again at once, and not by the next step; `info["final_obs"]` then holds its end.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    @spelled_out(passed_to=LearnerTables)
    def __init__(
        self,
        num_envs: int = 1,
        table: TableLike = "no-limit",
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Unpack[LearnerOptions],
    ) -> None:
        if autoreset_mode not in (*_MODES, *(mode.value for mode in _MODES)):
            raise ConfigError(
                f'autoreset_mode must be "NextStep" or "SameStep", not {autoreset_mode!r}'
            )
        self.metadata = self.metadata | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self._learner = LearnerTables(table, num_envs, **options)
        self.table, self.num_envs = self._learner.table, num_envs
        self.render_mode = check_render_mode(render_mode)
        self.single_observation_space = observation_box(self.table)
        self.single_action_space = Discrete(self.table.num_actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._finished = np.zeros(0, np.int64)

    def action_masks(self) -> Array:
        """For each table, True for each action that the learner may take now."""
        return self._learner.masks.astype(bool)

    def set_opponents(self, opponents: Opponents) -> None:
        """Replaces the opponents at every table, from their next action on."""
        self._learner.set_opponents(opponents)

    def _info(self, **arrays: Array) -> dict[str, Any]:
        arrays["action_mask"] = self._learner.masks.copy()
        return arrays | {f"_{key}": np.ones(self.num_envs, bool) for key in arrays}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deals every table a hand and plays to the learner's turn."""
        self._learner.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        self._finished = np.zeros(0, np.int64)
        return self._learner.observe(), self._info()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Plays one action at each table. `info` holds `action_mask` and `illegal_action`."""
        learner, final = self._learner, {}
        rewards, dones, illegal = learner.step(actions)
        ended = np.flatnonzero(dones)
        if self.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP:
            ended, self._finished = self._finished, ended
        elif len(ended):
            last = np.full(self.num_envs, None, object)
            for row, observation in zip(ended, learner.observe_rows(ended), strict=True):
                last[row] = observation
            final = {"final_obs": last, "_final_obs": dones.copy()}
            final |= {"final_info": {}, "_final_info": dones.copy()}  # type: ignore[dict-item]
        learner.deal_again(ended)
        observations = learner.observe()
        info = self._info(illegal_action=illegal) | final
        return observations, rewards, dones, np.zeros_like(dones), info

    def render(self) -> tuple[Any, ...]:
        """Draws each table as the learner sees it."""
        hands = map(self._learner.tables.hand, range(self.num_envs))
        return tuple(render(hand.view(0), self.render_mode) for hand in hands)
