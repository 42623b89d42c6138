"""LearnerTables: one learner in seat 0 of every table, against opponents who play in between.

The Gymnasium and Stable-Baselines3 environments are adapters on this.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np

from holdem_env.arrays import Array
from holdem_env.earlier import release_1
from holdem_env.earlier.records import own
from holdem_env.engine import versus as kernels
from holdem_env.engine.state import NOBODY
from holdem_env.envs.actions import (
    Actions,
    action_space,
    from_continuous,
    is_continuous,
)
from holdem_env.envs.draws import Draws, Seeds, engine_seed, seeds_by_table
from holdem_env.envs.observations import Observation, observation_kind, observation_space, observe
from holdem_env.envs.options import OnHand, OnIllegal, Opponents, RuleOptions, substitutes
from holdem_env.envs.starts import StartOptions, check_seats, read_start
from holdem_env.envs.text import action_from_text, text_space
from holdem_env.errors import ConfigError, HoldemError, IllegalAction
from holdem_env.game.actions import Action
from holdem_env.game.agents import choose_moves, one_torch_thread, sample, seated_agent
from holdem_env.game.session_rules import session_rules
from holdem_env.game.session_tables import SessionTables, tables_for
from holdem_env.game.start import Start
from holdem_env.game.tables import split_actions
from holdem_env.keywords import spelled_out
from holdem_env.render.modes import render
from holdem_env.table.config import TableLike
from holdem_env.table.setup import seed_value


class Played(NamedTuple):
    """What a step came to for the learner, by table."""

    rewards: Array
    dones: Array  # the episode is over, whether terminated or truncated
    truncated: Array
    illegal: Array
    infos: dict[str, tuple[Array, Array]]  # by key of `info`, the rows that have it and its values


class Redealt(NamedTuple):
    """What a step came to, where each hand that ended was dealt again."""

    observations: Array
    rewards: Array
    dones: Array
    illegal: Array
    finals: Array  # begins with the last observation of each hand that ended


def _check_learners_seat(stacks: Sequence[int]) -> None:
    if not stacks[0]:
        raise ConfigError("stacks must give chips to seat 0, where the learner sits")


def _seeds_by_row(rows: Array, seeds: Sequence[int | None]) -> dict[int, int]:
    pairs = zip(rows.tolist(), seeds, strict=True)
    return {row: engine_seed(seed) for row, seed in pairs if seed is not None}


class LearnerTables:
    """Each opposing seat draws one of the `opponents` for each episode.

    A reset or a step is complete once the adapter has called `observe`. If an exception comes in
    between, rewards are lost and it may be an opponent's turn, so only a whole reset is taken.
    """

    _usual_start: Start | None = None
    _observed, continuous, text = True, False, False
    _kind: Observation = "vector"

    @spelled_out(passed_to=session_rules)
    def __init__(
        self,
        table: TableLike,
        count: int,
        *,
        opponents: Opponents = "random",
        observation: Observation = "vector",
        actions: Actions = "discrete",
        start: StartOptions | None = None,
        on_illegal: OnIllegal = "check_fold",
        on_hand: OnHand | None = None,
        **options: Unpack[RuleOptions],
    ) -> None:
        rules = session_rules(table, **options)
        self.table = rules.setups[0].table
        _check_learners_seat(self.table.starting_stacks)
        self.tables = tables_for(rules, count)
        self._usual_start = self.tables.start = self._read_start(start)
        self._substitutes = substitutes(on_illegal)
        self._on_hand, self.continuous = on_hand, is_continuous(actions)
        self._kind, self.text = observation_kind(observation, actions), observation == "text"
        self._draws: Draws | None = None
        self._moves = np.zeros(count, np.int64)
        self._no_raises = np.zeros(count, np.int64)
        self._seating = np.zeros((count, self.table.num_players))  # uniform, by seat and episode
        self._first_stacks = self.tables.first_stacks.copy()  # of the episodes now in play
        self._in_play = np.zeros(count, bool)
        self.masks = np.zeros((count, self.table.num_actions), np.int8)
        self.set_opponents(opponents)

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = {name: own(value) for name, value in state.items()}
        vars(self).update(release_1.learner_state(state, Draws))

    @property
    def dealt(self) -> bool:
        """Whether there has been a reset."""
        return self._draws is not None

    def spaces(self) -> tuple[Any, Any]:
        """Those of one table's observations and actions."""
        actions = text_space() if self.text else action_space(self.table, self.continuous)
        return observation_space(self.table, self._kind), actions

    def _read_start(self, options: StartOptions | None) -> Start | None:
        start = read_start(options, self.tables.rules, self._usual_start)
        if start is not None and start.stacks is not None:
            _check_learners_seat(start.stacks.tolist())
        check_seats(start, self.table)
        return start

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

    def drawn_opponents(self) -> Array | None:
        """By table and seat, the index among the opponents of who sits there, or -1 for none.

        None where there is nothing to tell: one opponent, met for one hand.
        """
        if len(self._opponents) < 2 and not isinstance(self.tables, SessionTables):
            return None
        drawn = (self._seating * len(self._opponents)).astype(np.int64)
        drawn[self._first_stacks == 0] = drawn[:, 0] = -1
        return drawn

    def reset(self, seed: Seeds = None, options: StartOptions | None = None) -> None:
        """Begins an episode at every table. The `options` hold until the next reset.

        With a list of seeds, each table plays as a lone table with its seed would.
        """
        rows, start = self.tables.all_rows, self._read_start(options)
        listed = seeds_by_table(seed, len(rows))
        shared = None if listed or seed is None else engine_seed(seed)
        by_row = _seeds_by_row(rows, listed) if listed else {}
        self.tables.start = start
        self._deal(rows, shared, by_row)

    def reset_rows(
        self, rows: Array, seeds: Sequence[int | None], options: StartOptions | None = None
    ) -> None:
        """Begins an episode at these rows alone, as lone tables with these seeds would.

        The `options` hold for that one episode.
        """
        tables, start, by_row = self.tables, self._read_start(options), _seeds_by_row(rows, seeds)
        if len(rows) < len(tables.all_rows):
            self._require_observed("a reset of only some tables")
        lasting, tables.start = tables.start, start
        try:
            self._deal(rows, None, by_row)
        finally:
            tables.start = lasting

    def _require_observed(self, call: str) -> None:
        if not self.dealt:
            raise HoldemError(f"call reset() before {call}")
        if not self._observed:
            raise HoldemError(
                f"an exception left the last step or reset unfinished; call reset() before {call}"
            )

    def _deal(self, rows: Array, shared: int | None, by_row: dict[int, int]) -> None:
        self._observed = False
        if shared is None and self._draws is not None:
            self.tables.deal_again(rows)
        else:
            shared = seed_value(None) if shared is None else shared
            self.tables.deal(rows, shared, rows)
            self._draws = Draws.seeded(shared)
        for row, seed in by_row.items():
            self.tables.deal(np.array([row]), seed, np.zeros(1, np.int64))
            self._draws.by_row[row] = Draws.seeded(seed)
        self._start(rows)

    def deal_again(self, rows: Array) -> None:
        """Begins the next episode at these rows."""
        self._deal(rows, None, {})

    def _start(self, rows: Array) -> None:
        assert self._draws is not None
        if len(self._opponents) > 1:
            self._seating[rows] = self._draws.at(rows).random((len(rows), self.table.num_players))
        self._first_stacks[rows] = self.tables.first_stacks[rows]
        self._in_play[rows] = True
        self._play_opponents()

    def _play_opponents(self) -> None:
        tables = self.tables
        if not self._opponents and not isinstance(tables, SessionTables):
            self._play_at_random()
            return
        while len(rows := np.flatnonzero((actors := tables.actors) > 0)):
            drawn = (self._seating[rows, actors[rows]] * len(self._opponents)).astype(int)
            for index in np.unique(drawn):
                mine = rows[drawn == index]
                tables.play(mine, self._moves_of(index, mine))

    def _play_at_random(self) -> None:
        assert self._draws is not None
        setup, records = self.tables.setup, self.tables.records
        for row, draws in self._draws.by_row.items():
            kernels.play_at_random(setup.rules, records[row : row + 1], setup.sizes, draws.stream)
        kernels.play_at_random(setup.rules, records, setup.sizes, self._draws.stream)

    def _moves_of(self, opponent: int, rows: Array) -> Array:
        assert self._draws is not None
        rng = self._draws.at(rows)
        if self._opponents:
            with one_torch_thread():
                return choose_moves(self._opponents[opponent], self.tables, rows, rng)
        masks, moves = self.tables.menu(rows, self.tables.setup.sizes)
        chosen = sample(masks / masks.sum(axis=1, keepdims=True), rng.random(len(rows)))
        return moves[np.arange(len(rows)), chosen]

    def _choose(self, actions: Any) -> Array:
        """Turns the learner's actions into its moves, and says which were illegal."""
        tables, in_play = self.tables, self._in_play
        if self.continuous:
            numbers, raises = from_continuous(tables.records, tables.all_rows, actions)
        else:
            numbers, given = split_actions(actions, len(in_play))
            raises = self._no_raises if given is None else given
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
        return illegal

    def _read_answers(self, answers: Any) -> tuple[list[Action], dict[int, str]]:
        """An action for each table, which is an illegal one where there is a refusal by row."""
        if isinstance(answers, str) or len(answers) != len(self._in_play):
            raise IllegalAction(f"give a list of {len(self._in_play)} answers, one for each table")
        actions, refusals = list[Action]([-1] * len(answers)), {}
        for row in np.flatnonzero(self._in_play).tolist():
            try:
                actions[row] = action_from_text(self.tables.hand(row), 0, answers[row])
            except IllegalAction as error:
                if not self._substitutes:
                    raise
                refusals[row] = str(error)
        return actions, refusals

    def step(self, actions: Any) -> Played:
        """Plays the learner's actions, and the opponents' up to its next turn or the hand's end.

        A table whose episode is over ignores its action until it is dealt again.
        """
        self._require_observed("step()")
        if not self.text:
            return self._step(actions)
        actions, refusals = self._read_answers(actions)
        played = self._step(actions)
        played.infos["refusal"] = (
            np.array(list(refusals), int),
            np.array([*refusals.values()], object),
        )
        return played

    def _step(self, actions: Any) -> Played:
        tables, in_play, illegal = self.tables, self._in_play, self._choose(actions)
        self._observed = False
        if isinstance(tables, SessionTables):
            return self._step_sessions(tables, illegal)
        kernels.play(tables.setup.rules, tables.records, self._moves, in_play)
        self._play_opponents()
        dones = in_play & (tables.records["actor"] == NOBODY)
        in_play ^= dones
        if self._on_hand is not None:
            for ended in np.flatnonzero(dones).tolist():
                self._on_hand(tables.hand(ended))
        return Played(tables.rewards[:, 0] * dones, dones, np.zeros(len(dones), bool), illegal, {})

    @property
    def plain(self) -> bool:
        """Whether these are single hands against random opponents, which need no Python."""
        tables, draws = self.tables, self._draws
        if self._opponents or draws is None or draws.by_row or isinstance(tables, SessionTables):
            return False
        return tables.start is None and self._on_hand is None and self._kind == "vector"

    def step_and_deal(self, actions: Any) -> Redealt:
        """`step`, `deal_again` where it ended a hand, and `observe`, for `plain` tables only."""
        self._require_observed("step()")
        assert self._draws is not None
        tables, setup, illegal = self.tables, self.tables.setup, self._choose(actions)
        shape = len(illegal), setup.observation_size
        observations, finals = np.empty(shape, np.float32), np.empty(shape, np.float32)
        rewards, dones = np.empty(shape[0], np.float32), np.empty(shape[0], bool)
        state = setup.rules, tables.records, setup.sizes, tables.stacks, self._first_stacks
        outputs = rewards, dones, finals, observations, self.masks
        kernels.step_and_deal(*state, self._draws.stream, self._moves, self._in_play, *outputs)
        return Redealt(observations, rewards, dones, illegal, finals)

    def _step_sessions(self, tables: SessionTables, illegal: Array) -> Played:
        """The learner's episode ends with its place, though the others could play on."""
        rows = np.flatnonzero(self._in_play & (tables.actors != NOBODY))
        tables.play(rows, self._moves[rows])
        self._play_opponents()
        ended = np.flatnonzero(self._in_play & (tables.actors == NOBODY))
        hands = [tables.hand(row) for row in ended.tolist()] if self._on_hand is not None else []
        closed = tables.close(ended)
        placed = closed.places[:, 0] > 0
        over = closed.over | placed
        infos = {
            "last_hand": (ended, self.observe_rows(ended)),
            "place": (ended[placed], closed.places[placed, 0]),
        }
        rewards, (dones, truncated) = np.zeros(len(illegal)), np.zeros((2, len(illegal)), bool)
        rewards[ended], dones[ended], truncated[ended] = closed.rewards[:, 0], over, over & ~placed
        self._in_play ^= dones
        tables.carry_on(ended[~over], closed.stacks[~over])
        self._play_opponents()
        if self._on_hand is not None:
            for hand in hands:
                self._on_hand(hand)
        return Played(rewards, dones, truncated, illegal, infos)

    def observe(self) -> Array:
        """The learner's observations in a new array. It also brings `masks` up to date."""
        tables = self.tables
        out = np.empty((len(self.masks), tables.setup.observation_size), np.float32)
        kernels.observe(tables.setup.rules, tables.records, tables.setup.sizes, out, self.masks)
        if self._kind != "vector":
            out = self.observe_rows(tables.all_rows)
        elif isinstance(tables, SessionTables):  # the kernel knows only the first level's blinds
            risen = np.flatnonzero(tables.rules.level_of(tables.hand_numbers))
            out[risen] = self.observe_rows(risen)
        self._observed = True
        return out

    def observe_rows(self, rows: Array) -> Array:
        """The learner's observations at these rows."""
        return observe(self.tables, rows, np.zeros(len(rows), np.int64), self._kind)

    def final_masks(self, count: int) -> Array:
        """So many masks of a hand that is over, which takes only a check."""
        masks = np.zeros((count, self.table.num_actions), np.int8)
        masks[:, 1] = 1
        return masks

    def render(self, rows: Iterable[int], mode: str | None) -> list[Any]:
        """These tables as the learner sees them."""
        return [render(self.tables.hand(row).view(0), mode) for row in rows]
