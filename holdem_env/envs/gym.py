"""Gymnasium environments: one learner against opponents."""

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
from holdem_env.envs.starts import StartOptions
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.game.actions import Action
from holdem_env.game.hand import Hand
from holdem_env.keywords import spelled_out
from holdem_env.render.modes import RENDER_MODES, check_render_mode, render
from holdem_env.table.config import TableLike

_MODES = (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)


class HoldemGymEnv(gymnasium.Env[Array, Any]):
    """One learner in seat 0 against opponents: `gymnasium.make("holdem_env:Holdem-v0")`.

    By default an episode is one hand, and its reward the learner's net chips in big blinds.

    Beside `action_mask` and `illegal_action`, `info` may hold `opponents` (by seat, the index of
    the one drawn, or -1), and in a session of hands `last_hand` (the final observation of a hand
    that has just ended) and the learner's `place`.

    Args:
        table: A preset's name, a file or a TableConfig. Any of TableConfig's keys changes it.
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
        info = {"action_mask": self._learner.masks[0].copy()}
        if (drawn := self._learner.drawn_opponents()) is not None:
            info["opponents"] = drawn[0]
        return observation, info

    def reset(
        self, *, seed: int | None = None, options: StartOptions | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deals a hand and plays to the learner's turn. `info` holds the `action_mask`.

        `options` may fix this hand's `hole_cards`, `board`, `button` and `stacks`, as `Hand` takes
        them, or give a `hand` to go on from. They replace the environment's own `start`.
        """
        self._learner.reset(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        self._over = False
        return self._look()

    def step(self, action: Action) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Plays a number or a RaiseTo, then the opponents until the learner's turn or the end."""
        if self._over:
            raise HoldemError("no hand is in play; call reset()")
        rewards, dones, truncated, illegal, news = self._learner.step([action])
        self._over, cut = bool(dones[0]), bool(truncated[0])
        observation, info = self._look()
        info["illegal_action"] = bool(illegal[0])
        for key, (rows, values) in news.items():
            if len(rows):
                info[key] = values[0] if values.ndim > 1 else values.item()
        return observation, float(rewards[0]), self._over and not cut, cut, info

    def render(self) -> Any:
        """Draws the table as the learner sees it."""
        return render(self.hand.view(0), self.render_mode)


class HoldemVectorEnv(VectorEnv[Array, Any, Array]):
    """`gymnasium.make_vec("holdem_env:Holdem-v0", num_envs=n)`: every table in one call.

    It takes the options of HoldemGymEnv. With `autoreset_mode="SameStep"`, the next episode
    begins at once, and not by the next step; `final_obs` and `final_info` in `info` hold the end.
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
        if (drawn := self._learner.drawn_opponents()) is not None:
            arrays["opponents"] = drawn
        return arrays | {f"_{key}": np.ones(self.num_envs, bool) for key in arrays}

    def _by_table(self, news: dict[str, tuple[Array, Array]], wanted: Array) -> dict[str, Any]:
        """Gymnasium's form of keys that only some tables have: with a mask under `_key`."""
        info = {}
        for key, (rows, values) in news.items():
            if (kept := wanted[rows]).any():
                info[key] = np.zeros((self.num_envs, *values.shape[1:]), values.dtype)
                info[f"_{key}"] = np.zeros(self.num_envs, bool)
                info[key][rows[kept]], info[f"_{key}"][rows[kept]] = values[kept], True
        return info

    def reset(
        self, *, seed: int | None = None, options: StartOptions | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deals every table a hand and plays to the learner's turn.

        The `options` are those of HoldemGymEnv, and hold for every episode until the next reset.
        """
        self._learner.reset(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        self._finished = np.zeros(0, np.int64)
        return self._learner.observe(), self._info()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Plays one action at each table. `info` holds `action_mask` and `illegal_action`."""
        learner = self._learner
        rewards, dones, truncated, illegal, news = learner.step(actions)
        ended = np.flatnonzero(dones)
        if self.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP:
            ended, self._finished = self._finished, ended
            told = self._by_table(news, np.ones_like(dones)) if news else {}
        else:
            told = self._by_table(news, ~dones) | (self._final(dones, news) if len(ended) else {})
        learner.deal_again(ended)
        observations = learner.observe()
        info = self._info(illegal_action=illegal) | told
        return observations, rewards, dones ^ truncated, truncated, info

    def _final(self, dones: Array, news: dict[str, tuple[Array, Array]]) -> dict[str, Any]:
        """The end of the episodes that are about to be replaced."""
        learner, ended = self._learner, np.flatnonzero(dones)
        last = np.full(self.num_envs, None, object)
        for row, observation in zip(ended, learner.observe_rows(ended), strict=True):
            last[row] = observation
        if (drawn := learner.drawn_opponents()) is not None:
            news = news | {"opponents": (ended, drawn[ended])}
        final = {"final_obs": last, "final_info": self._by_table(news, dones)}
        return final | {f"_{key}": dones.copy() for key in final}

    def render(self) -> tuple[Any, ...]:
        """Draws each table as the learner sees it."""
        hands = map(self._learner.tables.hand, range(self.num_envs))
        return tuple(render(hand.view(0), self.render_mode) for hand in hands)
