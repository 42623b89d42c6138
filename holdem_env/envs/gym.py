"""Gymnasium environments: one learner against opponents."""

from collections.abc import Mapping
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from holdem_env.arrays import Array
from holdem_env.envs.draws import Seeds, engine_seed, seeds_by_table
from holdem_env.envs.options import LearnerOptions, Opponents
from holdem_env.envs.single_agent import LearnerTables, Played
from holdem_env.envs.starts import StartOptions
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.game.actions import Action
from holdem_env.game.hand import Hand
from holdem_env.keywords import spelled_out
from holdem_env.render.modes import RENDER_MODES, check_render_mode
from holdem_env.table.config import TableLike


def _first_seed(env: gymnasium.Env[Array, Any] | VectorEnv[Array, Any, Array]) -> int:
    """For a first reset that is given none, so that `np_random_seed` repeats what follows."""
    seed = env.np_random_seed
    return int(env.np_random.integers(2**63)) if seed is None or seed < 0 else seed


def _masked_rows(mask: Any, count: int) -> Array:
    flags = np.asarray(mask)
    if flags.dtype != bool or flags.shape != (count,) or not flags.any():
        raise ConfigError(
            f"reset_mask must be an array of {count} bools with at least one True, not {mask!r}"
        )
    return np.flatnonzero(flags)


class HoldemGymEnv(gymnasium.Env[Array, Any]):
    """One learner in seat 0 against opponents: `gymnasium.make("holdem_env:Holdem-v0")`.

    By default an episode is one hand, and its reward the learner's net chips in big blinds.

    Beside `action_mask` and `illegal_action`, `info` may hold `opponents` (by seat, the index of
    the one drawn, or -1), and in a session of hands `last_hand` (the final observation of a hand
    that has just ended) and the learner's `place`. An exception from an opponent or `on_hand`
    passes through, and the next call must then be `reset`.

    Args:
        table: A preset's name, a file or a TableConfig. Any of TableConfig's keys changes it.
        opponents: An agent or its name, or a list from which each seat draws one an episode.
        observation: "vector", "features", "tokens", or "text", whose actions are words too.
        actions: "discrete" numbers, or "continuous": three from -1 to 1, for any bet size.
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
        self.observation_space, self.action_space = self._learner.spaces()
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
        learner = self._learner
        if seed is not None:
            engine_seed(seed)  # refuses a list, which only a vector environment takes
        learner.reset(_first_seed(self) if seed is None and not learner.dealt else seed, options)
        super().reset(seed=None if seed is None else int(seed))
        self._over = False
        return self._look()

    def step(self, action: Action | Array | str) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Plays a number or a RaiseTo, then the opponents until the learner's turn or the end."""
        if self._over:
            raise HoldemError("no hand is in play; call reset()")
        rewards, dones, truncated, illegal, infos = self._learner.step([action])
        self._over, cut = bool(dones[0]), bool(truncated[0])
        observation, info = self._look()
        info["illegal_action"] = bool(illegal[0])
        for key, (rows, values) in infos.items():
            if len(rows):
                info[key] = values[0] if values.ndim > 1 else values.item()
        return observation, float(rewards[0]), self._over and not cut, cut, info

    def render(self) -> Any:
        """Draws the table as the learner sees it."""
        return self._learner.render([0], self.render_mode)[0]


class HoldemVectorEnv(VectorEnv[Array, Any, Array]):
    """`gymnasium.make_vec("holdem_env:Holdem-v0", num_envs=n)`: every table in one call.

    It takes the options of HoldemGymEnv. With `autoreset_mode="SameStep"`, the next episode
    begins at once, and not by the next step; `final_obs` and `final_info` in `info` hold the end.
    With "Disabled", it begins when a `reset` names the table in its `reset_mask`.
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
        if autoreset_mode not in (*AutoresetMode, *(mode.value for mode in AutoresetMode)):
            raise ConfigError(
                'autoreset_mode must be "NextStep", "SameStep" or "Disabled", '
                f"not {autoreset_mode!r}"
            )
        self.metadata = self.metadata | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self._learner = LearnerTables(table, num_envs, **options)
        self.table, self.num_envs = self._learner.table, num_envs
        self.render_mode = check_render_mode(render_mode)
        self.single_observation_space, self.single_action_space = self._learner.spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._finished = np.zeros(0, np.int64)

    def action_masks(self) -> Array:
        """For each table, True for each action that the learner may take now."""
        return self._learner.masks.astype(bool)

    def set_opponents(self, opponents: Opponents) -> None:
        """Replaces the opponents at every table, from their next action on."""
        self._learner.set_opponents(opponents)

    def _look(self, wanted: Array | None = None) -> tuple[Array, dict[str, Any]]:
        """The observations, and the info that both a reset and a step give the `wanted` tables."""
        learner = self._learner
        wanted = np.ones(self.num_envs, bool) if wanted is None else wanted
        observations, info = learner.observe(), {"action_mask": learner.masks.copy()}
        if (drawn := learner.drawn_opponents()) is not None:
            info["opponents"] = drawn
        if self.render_mode == "human":
            learner.render(np.flatnonzero(wanted), "human")
        seen: Any = tuple(observations) if learner.text else observations
        return seen, info | {f"_{key}": wanted.copy() for key in info}

    def _by_table(self, infos: dict[str, tuple[Array, Array]], wanted: Array) -> dict[str, Any]:
        """Gymnasium's form of keys that only some tables have: with a mask under `_key`."""
        info = {}
        for key, (rows, values) in infos.items():
            if (kept := wanted[rows]).any():
                info[key] = np.zeros((self.num_envs, *values.shape[1:]), values.dtype)
                info[f"_{key}"] = np.zeros(self.num_envs, bool)
                info[key][rows[kept]], info[f"_{key}"][rows[kept]] = values[kept], True
        return info

    def reset(
        self, *, seed: Seeds = None, options: StartOptions | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deals every table a hand and plays to the learner's turn.

        Args:
            seed: One for all the tables, or a list with a seed or None for each. A table with a
                seed of its own plays as HoldemGymEnv does with that seed.
            options: Those of HoldemGymEnv, which hold for every episode until the next reset.
                With `reset_mask`, an array of bools, only those tables are dealt, and the other
                options hold for that one episode. A single seed then gives each `seed + row`.
        """
        learner, listed = self._learner, seeds_by_table(seed, self.num_envs)
        if isinstance(options, Mapping) and "reset_mask" in options:
            return self._reset_some(seed, **options)
        learner.reset(_first_seed(self) if seed is None and not learner.dealt else seed, options)
        self._finished = np.zeros(0, np.int64)
        if listed:
            self.np_random = np.random.default_rng([each for each in listed if each is not None])
            self._np_random_seed = tuple(listed)  # type: ignore[assignment]
        elif seed is not None:
            super().reset(seed=int(seed))  # type: ignore[arg-type]
        return self._look()

    def _reset_some(
        self, seed: Any, /, reset_mask: Any, **options: Any
    ) -> tuple[Array, dict[str, Any]]:
        rows = _masked_rows(reset_mask, self.num_envs)
        if listed := seeds_by_table(seed, self.num_envs):
            seeds = [listed[row] for row in rows]
        elif seed is None:
            seeds = [None] * len(rows)
        else:
            engine_seed(seed)  # refuses what is no seed before it is added to
            seeds = [int(seed) + row for row in rows.tolist()]
        self._learner.reset_rows(rows, seeds, options)
        self._finished = np.setdiff1d(self._finished, rows)
        return self._look(np.asarray(reset_mask))

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Plays one action at each table. `info` holds `action_mask` and `illegal_action`."""
        learner, mode = self._learner, self.metadata["autoreset_mode"]
        if mode == AutoresetMode.DISABLED and len(self._finished):
            raise HoldemError(
                f"the episode at table {self._finished[0]} is over; "
                'call reset(options={"reset_mask": terminated | truncated}) first'
            )
        rewards, dones, truncated, illegal, infos = played = learner.step(actions)
        ended, going_on = np.flatnonzero(dones), np.ones(self.num_envs, bool)
        if mode == AutoresetMode.SAME_STEP:
            renewed, told = ended, self._final(played) if len(ended) else {}
        else:
            renewed, self._finished, told = self._finished, ended, {}
        going_on[renewed] = False
        told |= self._by_table(infos, going_on)
        learner.deal_again(renewed)
        observations, info = self._look()
        info |= told | {"illegal_action": illegal, "_illegal_action": going_on}
        return observations, rewards, dones ^ truncated, truncated, info

    def _final(self, played: Played) -> dict[str, Any]:
        """The end of the episodes that are about to be replaced."""
        learner, ended = self._learner, np.flatnonzero(played.dones)
        last = np.full(self.num_envs, None, object)
        for row, observation in zip(ended, learner.observe_rows(ended), strict=True):
            last[row] = observation
        infos = played.infos | {
            "action_mask": (ended, learner.final_masks(len(ended))),
            "illegal_action": (ended, played.illegal[ended]),
        }
        if (drawn := learner.drawn_opponents()) is not None:
            infos["opponents"] = ended, drawn[ended]
        if self.render_mode == "human":
            learner.render(ended, "human")
        final = {"final_obs": last, "final_info": self._by_table(infos, played.dones)}
        return final | {f"_{key}": played.dones.copy() for key in final}

    def render(self) -> tuple[Any, ...]:
        """Draws each table as the learner sees it."""
        return tuple(self._learner.render(range(self.num_envs), self.render_mode))
