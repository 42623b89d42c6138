"""A Stable-Baselines3 VecEnv that steps every table in one call."""

from typing import Any, Unpack

import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from holdem_env import ConfigError, HoldemGymEnv
from holdem_env.arrays import Array
from holdem_env.envs.options import LearnerOptions, Opponents
from holdem_env.envs.single_agent import LearnerTables
from holdem_env.envs.starts import StartOptions
from holdem_env.keywords import spelled_out
from holdem_env.render.modes import check_render_mode
from holdem_env.table.config import TableLike

# Methods that change every table at once.
_SHARED_METHODS = ("seed", "set_opponents", "set_options", "step")


class HoldemVecEnv(VecEnv):
    """One learner against opponents, at many tables, for Stable-Baselines3.

    The learner has seat 0. By default an episode is one hand, and its reward the learner's net
    chips in big blinds. A finished table is dealt again in the same step, as SB3 expects. The
    infos are those of HoldemGymEnv. An exception from an opponent or `on_hand` passes through,
    and the next call must then be `reset`.

    Args:
        table: A preset's name, a file or a TableConfig. Any of TableConfig's keys changes it.
        num_envs: The number of tables.
        seed: Fixes the deals and the opponents' draws from the first `reset` on.
        opponents: An agent or its name, or a list from which each seat draws one an episode.
        observation: "vector", "features" or "tokens".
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
        self._by_table: dict[str, dict[int, Any]] = {}  # what set_attr gave only some tables
        self.table, self.render_mode = self._learner.table, check_render_mode(render_mode)
        if self._learner.text:
            raise ConfigError(
                "Stable-Baselines3 learns from no text; use the Gymnasium environment"
            )
        super().__init__(num_envs, *self._learner.spaces())
        self.metadata |= HoldemGymEnv.metadata
        self._seeds[0] = seed

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_by_table": {}} | state)  # release 1 had none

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
        return self._look(self._learner.tables.all_rows)

    def _reset_some(
        self, rows: Array, *, seed: int | None = None, options: StartOptions | None = None
    ) -> list[tuple[Array, dict[str, Any]]]:
        """What HoldemGymEnv's `reset` does and returns, at each of these rows."""
        learner, distinct = self._learner, np.unique(rows)
        if not learner.dealt:
            self.reset()
        learner.reset_rows(distinct, [seed] * len(distinct), options)
        observations = learner.observe()[rows]
        self._show(distinct)
        return list(zip(observations, self._infos(rows), strict=True))

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """Gives the next `reset` the options of HoldemGymEnv's, which all the tables share."""
        if isinstance(options, list) and options.count(options[0]) < len(options):
            raise ConfigError("the tables share one start; give set_options one dict for them all")
        super().set_options(options)

    def _infos(self, rows: Array) -> list[dict[str, Any]]:
        """The info of a reset, for each of these rows."""
        infos = [{"action_mask": mask} for mask in self._learner.masks[rows]]
        if (drawn := self._learner.drawn_opponents()) is not None:
            for info, opponents in zip(infos, drawn[rows], strict=True):
                info["opponents"] = opponents
        return infos

    def _show(self, rows: Array) -> None:
        if self.render_mode == "human":
            self._learner.render(rows, "human")

    def _look(self, dealt: Array) -> Array:
        """The observations. It also fills the `reset_infos` of the rows that were just `dealt`."""
        observations = self._learner.observe()
        for row, info in zip(dealt.tolist(), self._infos(dealt), strict=True):
            self.reset_infos[row] = info
        self._show(dealt)
        return observations

    def step_async(self, actions: Any) -> None:
        """Takes the learner's action for each table, to be played by `step_wait`."""
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Plays to the learner's next turn. Returns observations, rewards, dones and infos."""
        learner = self._learner
        if learner.plain and self.render_mode != "human":
            return self._step_at_once()
        rewards, dones, truncated, illegal, news = learner.step(self._actions)
        ended, every = dones.nonzero()[0], learner.tables.all_rows
        news = news | {"terminal_observation": (ended, learner.observe_rows(ended))}
        if (drawn := learner.drawn_opponents()) is not None:
            news["opponents"] = every, drawn
        self._show(every)
        learner.deal_again(ended)
        observations, masks = self._look(ended), learner.masks.copy()
        masks[ended] = learner.final_masks(len(ended))
        infos = [
            {"action_mask": mask, "illegal_action": wrong, "TimeLimit.truncated": cut}
            for mask, wrong, cut in zip(masks, illegal.tolist(), truncated.tolist(), strict=True)
        ]
        for key, (rows, values) in news.items():
            each = values if values.ndim > 1 else values.tolist()
            for row, value in zip(rows.tolist(), each, strict=True):
                infos[row][key] = value
        return observations, rewards.astype(np.float32), dones, infos

    def _step_at_once(self) -> VecEnvStepReturn:
        """The same step in one kernel, where nothing needs Python in between."""
        learner = self._learner
        observations, rewards, dones, illegal, finals = learner.step_and_deal(self._actions)
        infos = [
            {"action_mask": mask, "illegal_action": wrong, "TimeLimit.truncated": False}
            for mask, wrong in zip(learner.masks.copy(), illegal.tolist(), strict=True)
        ]
        ended = dones.nonzero()[0].tolist()
        for row, final, mask in zip(ended, finals, learner.final_masks(len(ended)), strict=False):
            info = infos[row]
            self.reset_infos[row] = {"action_mask": info["action_mask"]}
            info["action_mask"], info["terminal_observation"] = mask, final
        return observations, rewards, dones, infos

    def get_images(self) -> list[Any]:
        """Each table as the learner sees it, in the `render_mode`."""
        return self._learner.render(range(self.num_envs), self.render_mode)

    def close(self) -> None:
        """The environment holds no resources."""

    def _rows(self, indices: VecEnvIndices) -> Array:
        """The tables that SB3's `indices` name. As in a list, -1 is the last."""
        every = self._learner.tables.all_rows
        if indices is None:
            return every
        return every[[indices] if isinstance(indices, int | np.integer) else list(indices)]

    def _is_all(self, rows: Array) -> bool:
        return len(np.unique(rows)) == self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """The attribute of each of these tables. `hand` is a copy of its hand, with every card."""
        rows, own = self._rows(indices).tolist(), self._by_table.get(attr_name, {})
        if attr_name == "hand":
            return [self._learner.tables.hand(row) for row in rows]
        return [own[row] if row in own else getattr(self, attr_name) for row in rows]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Sets the attribute of these tables. One given to only some is seen only by `get_attr`."""
        if self._is_all(rows := self._rows(indices)):
            self._by_table.pop(attr_name, None)
            setattr(self, attr_name, value)
        else:
            self._by_table.setdefault(attr_name, {}).update(dict.fromkeys(rows.tolist(), value))

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Calls HoldemGymEnv's `reset`, `render` or `action_masks` at each of these tables.

        Any other method is this object's own: it is called once, and each table gets the result.
        """
        if method_name == "action_masks":
            masks = self.action_masks()
            return list(masks if indices is None else masks[self._rows(indices)])
        rows = self._rows(indices)
        if method_name == "reset":
            return self._reset_some(rows, *args, **kwargs)
        if method_name == "render":
            return self._learner.render(rows, self.render_mode)
        if method_name in _SHARED_METHODS and not self._is_all(rows):
            raise ConfigError(f"{method_name} acts on all the tables at once; leave out indices")
        return [getattr(self, method_name)(*args, **kwargs)] * len(rows)

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        """False for each table, as none is a Gymnasium environment."""
        return [False] * len(self._rows(indices))
