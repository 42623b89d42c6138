"""LearnerTables: one learner in seat 0 of every table, against opponents who play in between.

The Gymnasium and Stable-Baselines3 environments are adapters on this.
"""

from typing import Any, Unpack

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine import learner as kernels
from holdem_env.engine.odds import STREAM
from holdem_env.engine.state import NOBODY
from holdem_env.envs.options import OnHand, OnIllegal, Opponents, substitutes
from holdem_env.errors import ConfigError, HoldemError, IllegalAction
from holdem_env.game.agents import choose_moves, seated_agent
from holdem_env.game.tables import Tables, split_actions
from holdem_env.table.config import TableConfig, TableLike
from holdem_env.table.keys import TableKeys
from holdem_env.table.setup import seed_value, set_up


class LearnerTables:
    """An episode is one hand. Each opposing seat draws one of the `opponents` for each hand."""

    def __init__(
        self,
        table: TableLike,
        count: int,
        *,
        opponents: Opponents = "random",
        all_in_ev: bool | int = False,
        on_illegal: OnIllegal = "check_fold",
        on_hand: OnHand | None = None,
        **table_keys: Unpack[TableKeys],
    ) -> None:
        self.table = TableConfig.load(table, **table_keys)
        if not self.table.starting_stacks[0]:
            raise ConfigError("stacks must give chips to seat 0, where the learner sits")
        self.tables = Tables(set_up(self.table, all_in_ev), count)
        self._substitutes = substitutes(on_illegal)
        self._on_hand = on_hand
        self._rng: np.random.Generator | None = None
        self._stream = np.zeros(1, STREAM)
        self._moves = np.zeros(count, np.int64)
        self._no_raises = np.zeros(count, np.int64)
        self._seating = np.zeros((count, self.table.num_players))  # a uniform draw a seat and hand
        self._in_play = np.zeros(count, bool)
        self.masks = np.zeros((count, self.table.num_actions), np.int8)
        self.set_opponents(opponents)

    def set_opponents(self, opponents: Opponents) -> None:
        """Replaces the opponents, or raises ConfigError and keeps those that it has."""
        if isinstance(opponents, str) and opponents == "random":  # a kernel plays these
            self._opponents: list[Any] = []
            return
        pool: list[Any] = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
        if not pool:
            raise ConfigError('opponents lists nobody; give an agent, or a name such as "equity"')
        try:
            self._opponents = [seated_agent(agent, self.table, "an opponent") for agent in pool]
        except HoldemError as error:
            raise ConfigError(f"opponents: {error}") from error

    def reset(self, seed: int | None = None) -> None:
        rows = self.tables.all_rows
        if seed is None and self._rng is not None:
            self.deal_again(rows)
            return
        value = seed_value(seed)
        self._rng = np.random.default_rng(value % 2**64)
        self._stream["random"] = self._rng.integers(2**63)
        self.tables.deal(rows, value, rows)
        self._start(rows)

    def deal_again(self, rows: Array) -> None:
        self.tables.deal_again(rows)
        self._start(rows)

    def _start(self, rows: Array) -> None:
        assert self._rng is not None
        if len(self._opponents) > 1:
            self._seating[rows] = self._rng.random((len(rows), self.table.num_players))
        self._in_play[rows] = True
        self._play_opponents()

    def _play_opponents(self) -> None:
        tables = self.tables
        if not self._opponents:
            kernels.play_at_random(
                tables.setup.rules, tables.records, tables.setup.sizes, self._stream
            )
            return
        assert self._rng is not None
        while len(rows := np.flatnonzero((actors := tables.actors) > 0)):
            drawn = (self._seating[rows, actors[rows]] * len(self._opponents)).astype(int)
            for index in np.unique(drawn):
                mine = rows[drawn == index]
                tables.play(mine, choose_moves(self._opponents[index], tables, mine, self._rng))

    def step(self, actions: Any) -> tuple[Array, Array, Array]:
        """Plays the learner's actions, and returns its rewards, the dones and the illegal flags.

        A finished table ignores its action until it is dealt again.
        """
        if self._rng is None:
            raise HoldemError("call reset() before step()")
        tables, in_play = self.tables, self._in_play
        numbers, raises = split_actions(actions, len(in_play))
        raises = self._no_raises if raises is None else raises
        illegal = np.empty(len(in_play), bool)
        kernels.choose(tables.records, tables.setup.sizes, numbers, raises, self._moves, illegal)
        illegal &= in_play
        if not self._substitutes and illegal.any():
            row = int(illegal.argmax())
            if tables.actors[row] == NOBODY:
                raise IllegalAction(
                    f"row {row}: the hand needs no choice, and only 1 (check) is legal"
                )
            raise tables.refusal(row, actions[row])
        kernels.play(tables.setup.rules, tables.records, self._moves, in_play)
        self._play_opponents()
        dones = in_play & (tables.records["actor"] == NOBODY)
        in_play ^= dones
        if self._on_hand is not None:
            for ended in np.flatnonzero(dones).tolist():
                self._on_hand(tables.hand(ended))
        return tables.rewards[:, 0] * dones, dones, illegal

    def observe(self) -> Array:
        """The learner's observations in a new array. It also brings `masks` up to date."""
        tables = self.tables
        out = np.empty((len(self.masks), tables.setup.observation_size), np.float32)
        kernels.observe(tables.setup.rules, tables.records, tables.setup.sizes, out, self.masks)
        return out

    def observe_rows(self, rows: Array) -> Array:
        return self.tables.observe(rows, np.zeros(len(rows), np.int64))
