"""TableBatch: thousands of tables a call."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import zip_longest
from typing import Any, Unpack

import numpy as np

from holdem_env.arrays import Array, aligned_zeros
from holdem_env.earlier.records import own
from holdem_env.engine import branching, lockstep
from holdem_env.engine.stream import branch
from holdem_env.envs.actions import Actions, from_continuous, is_continuous
from holdem_env.envs.copies import distinct_rows, one_for_each, records_of, viewers
from holdem_env.envs.observations import (
    Observation,
    describe,
    observation_kind,
    observation_space,
    observe,
)
from holdem_env.envs.options import OnHand, OnIllegal, SessionOptions, substitutes
from holdem_env.envs.starts import StartOptions, read_start
from holdem_env.envs.threads import MAX_THREADS, run_split
from holdem_env.errors import ConfigError, HoldemError, IllegalAction
from holdem_env.features.v2.tables import KEPT
from holdem_env.game.actions import RaiseTo
from holdem_env.game.hand import Hand
from holdem_env.game.session_rules import session_rules
from holdem_env.game.session_tables import SessionTables, tables_for
from holdem_env.game.start import Start
from holdem_env.game.tables import Tables, split_actions
from holdem_env.keywords import spelled_out
from holdem_env.layout import state_size
from holdem_env.settings import whole_number
from holdem_env.table.config import TableLike
from holdem_env.table.keys import Stack
from holdem_env.table.setup import Setup, seed_value, stack_array

_NO_VECTORS, _NO_TOKENS = np.zeros((0, 0), np.float32), np.zeros((0, 0, 0), np.int64)


@dataclass(frozen=True, slots=True)
class BatchStep:
    """A batch's arrays, a row for each table. The next step overwrites them.

    Attributes:
        observations: What the player to act sees. Tokens are read-only.
        action_masks: 1 for each of that player's legal actions.
        actors: That player's seat.
        rewards: By seat, what a hand which has just ended paid: big blinds, or else prizes.
        dones: Whether an episode has just ended. The row then shows the next one.
        states: If asked for, the central state, with every player's cards.
        final_observations: If asked for, each seat's last observation, valid where a hand ended.
        hand_dones: Whether a hand has just ended. This and the next two are None unless an
            episode is a session of hands.
        places: By seat, the place that this hand decided, from 1, and else 0.
        truncated: Whether the episode ran out of `hands`, and those with chips have no place.
    """

    observations: Array
    action_masks: Array
    actors: Array
    rewards: Array
    dones: Array
    states: Array | None
    final_observations: Array | None
    hand_dones: Array | None = None
    places: Array | None = None
    truncated: Array | None = None

    def __setstate__(self, state: list[Any]) -> None:
        for field, array in zip_longest(fields(self), state):  # release 1 pickled fewer
            object.__setattr__(self, field.name, own(array))


class TableBatch:
    """Tables that step together, every seat yours, and deal again as their hands end.

    >>> batch = TableBatch("six-max", num_tables=4, seed=0)
    >>> step = batch.reset()
    >>> batch.step(step.action_masks.argmax(axis=1)).actors.tolist()
    [3, 3, 3, 3]

    Args:
        table: A preset's name, a file or a TableConfig. Any of TableConfig's keys changes it.
        num_tables: At most 2,000,000.
        seed: Fixes the cards. Table 0 gets those that `env()` gets from the same seed.
        threads: Share a step's work, and never change its result.
        stacks: The table's key, or an array (tables, seats) of chips; 0 leaves a seat empty.
        observation: "vector", "features" or "tokens".
        actions: "discrete" numbers, or "continuous": three from -1 to 1, for any bet size.
        duplicates: Gives each run of this many tables the same cards, hand after hand.
        hands: Makes an episode up to this many hands, with stacks carried over.
        freeze_out: Makes an episode last until one player has every chip.
        blind_schedule: A freeze-out's levels: {"small_blind": 1, "big_blind": 2, "hands": 10}.
        prizes: Makes it a freeze-out whose only reward is the prize for one's place: [65, 35].
        icm: Pays each hand its change in a player's expected prize instead (the ICM value).
        start: The `options` of each `reset` that is given none.
        all_in_ev: Pays an all-in its expected value, over 64 boards or the number given.
        states: Fills `BatchStep.states`.
        final_observations: Fills `BatchStep.final_observations`.
        on_illegal: "raise" raises IllegalAction, and "check_fold" checks or folds instead.
        on_hand: Is called with each finished Hand.
    """

    _copyings = 0  # since the seed was set, so that each draws other cards
    _start: Start | None = None
    _continuous = False
    _kind: Observation = "vector"
    _lengths = np.zeros(0, np.uint8)

    @spelled_out(passed_to=session_rules)
    def __init__(
        self,
        table: TableLike = "no-limit",
        num_tables: int = 1024,
        seed: int | None = None,
        threads: int = 1,
        *,
        stacks: Stack | Sequence[Stack] | Sequence[Sequence[int]] | Array | None = None,
        observation: Observation = "vector",
        actions: Actions = "discrete",
        duplicates: int = 1,
        start: StartOptions | None = None,
        states: bool = False,
        final_observations: bool = False,
        on_illegal: OnIllegal = "raise",
        on_hand: OnHand | None = None,
        **options: Unpack[SessionOptions],
    ) -> None:
        per_table = np.asarray(stacks, object).ndim == 2
        for_all: dict[str, Any] = {} if stacks is None or per_table else {"stacks": stacks}
        rules = session_rules(table, **options, **for_all)
        setup = rules.setups[0]
        self.table, self._tables = setup.table, tables_for(rules, num_tables)
        self._start = read_start(start, rules)
        self.num_tables = count = len(self._tables.records)
        self.threads = whole_number(threads, 1, MAX_THREADS, "threads")
        self._duplicates = whole_number(duplicates, 1, count, "duplicates")
        if count % duplicates:
            raise ConfigError(
                f"num_tables ({count}) must be a multiple of duplicates ({duplicates})"
            )
        self._substitutes, self._continuous = substitutes(on_illegal), is_continuous(actions)
        self._seed = seed_value(seed)
        self._dealt = False
        if per_table:
            self.set_stacks(stacks)

        if observation_kind(observation, actions) == "text":
            raise ConfigError('the batch has no observation="text"; use gymnasium.make_vec')
        self._kind, self._lengths = observation, np.zeros(count, np.uint8)
        if observation == "features":
            self._kept = np.zeros((count, self.table.num_players), KEPT)
        players, space = self.table.num_players, observation_space(self.table, observation)
        self._menus = np.zeros(count, np.int64)
        self._no_raises = np.zeros(count, np.int64)
        self._on_hand, session = on_hand, not rules.one_hand
        self._finished = Tables(setup, count) if final_observations or on_hand or session else None
        shape, dtype = space.shape, space.dtype
        finals = np.zeros((count, players, *shape), dtype) if final_observations else None
        self._step = BatchStep(
            observations=aligned_zeros((count, *shape), dtype),
            action_masks=np.zeros((count, setup.num_actions), np.int8),
            actors=np.zeros(count, np.int64),
            rewards=np.zeros((count, players), np.float32),
            dones=np.zeros(count, bool),
            states=np.zeros((count, state_size(players)), np.float32) if states else None,
            final_observations=finals,
            hand_dones=np.zeros(count, bool) if session else None,
            places=np.zeros((count, players), np.int64) if session else None,
            truncated=np.zeros(count, bool) if session else None,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: own(value) for name, value in state.items()})

    def set_stacks(self, stacks: Any) -> None:
        """Sets the chips, (tables, seats), that each table's episodes start with from now on.

        A stack of 0 leaves a seat empty, and each table needs two seats with chips.
        """
        tables = self._tables
        chips = stack_array(stacks, tables.stacks.shape)
        tables.rules.check_stacks(chips)
        if tables.start is not None:
            tables.start.check_button(chips)
        tables.stacks = chips

    def reset(self, seed: int | None = None, options: StartOptions | None = None) -> BatchStep:
        """Starts an episode at every table: afresh from a seed, or else with its next deal.

        `options` may fix the first hand's `hole_cards`, `board`, `button` and `stacks`, as `Hand`
        takes them, or give a `hand` to go on from. They hold for each episode until the next reset.
        """
        tables, step, rows = self._tables, self._step, self._tables.all_rows
        if (start := read_start(options, tables.rules, self._start)) is not None:
            start.check_button(tables.stacks)
        if seed is not None:
            self._seed, self._dealt, self._copyings = seed_value(seed), False, 0
        tables.start = start
        if self._dealt:
            tables.deal_again(rows)
        else:
            tables.deal(rows, self._seed, rows // self._duplicates)
        self._dealt = True
        self._clear()
        self._show(rows)
        self._show_more(rows)
        return step

    def _clear(self) -> None:
        """Takes back what the last step said of the hands that it ended."""
        step = self._step
        for array in (step.rewards, step.dones, step.hand_dones, step.places, step.truncated):
            if array is not None:
                array.fill(0)

    def _show(self, rows: Array) -> None:
        """Fills what the actors see at these rows, from the tables as they stand."""
        for setup, lines in self._tables.by_level(rows):
            lockstep.show_anew(self._state(setup), rows[lines], self._outputs())

    def _require_dealt(self, method: str) -> None:
        if not self._dealt:
            raise HoldemError(f"call reset() before {method}()")

    def _state(self, level: Setup | None = None) -> lockstep.State:
        tables, setup = self._tables, level or self._tables.setup
        finished = self._finished.records if self._finished else tables.records[:0]
        return lockstep.State(
            setup.rules, tables.records, setup.sizes, tables.first_stacks, self._menus, finished
        )

    def _outputs(self) -> lockstep.Outputs:
        step = self._step
        vectors, tokens = step.observations if self._kind == "vector" else _NO_VECTORS, _NO_TOKENS
        if self._kind == "tokens":  # which a user must not write to, as a step only adds to them
            step.observations.flags.writeable = True
            tokens, step.observations.flags.writeable = step.observations[:], False
        arrays = step.action_masks, step.actors, step.rewards, step.dones
        return lockstep.Outputs(vectors, tokens, self._lengths, *arrays)

    def _show_more(self, rows: Array) -> None:
        """Fills the features and the states."""
        if self._kind == "features":
            describe(self._tables, self._kept, rows, self._step.observations, self.threads)
        if (states := self._step.states) is None:
            return
        if rows is self._tables.all_rows:
            self._tables.states(rows, states)
        else:
            states[rows] = self._tables.states(rows)

    def _legal(self, rows: Array, actions: Any, raise_to: Any) -> tuple[Array, Array]:
        """The actions for these rows as the engine's numbers and amounts, checked if need be."""
        count = len(rows)
        raises: Array | None
        if self._continuous:
            numbers, raises = from_continuous(self._tables.records, rows, actions)
        else:
            numbers, raises = split_actions(actions, count)
        if raise_to is not None:
            amounts = np.asarray(raise_to)
            if amounts.shape != (count,) or amounts.dtype.kind not in "iu":
                raise IllegalAction(f"raise_to must be {count} whole numbers, 0 for no raise")
            amounts = np.ascontiguousarray(amounts, np.int64)
            raises = amounts if raises is None else np.where(amounts != 0, amounts, raises)
        elif raises is None:
            raises = self._no_raises
        if not self._substitutes:
            records, sizes = self._tables.records, self._tables.setup.sizes
            line = lockstep.first_illegal(records, sizes, self._menus, rows, numbers, raises)
            if line >= 0:
                action = RaiseTo(int(raises[line])) if raises[line] else actions[line]
                raise self._tables.refusal(int(rows[line]), action)
        return numbers, raises

    def step(self, actions: Any, raise_to: Any = None, *, rows: Any = None) -> BatchStep:
        """Plays one action at each table and deals again where a hand ends.

        `actions` holds numbers, RaiseTo or both. The faster way to name amounts is the array
        `raise_to`, whose non-zero entries take the place of those actions. With `rows`, there is
        an action for each of those tables only, and the others wait.
        """
        self._require_dealt("step")
        tables, step = self._tables, self._step
        rows = tables.all_rows if rows is None else distinct_rows(rows, self.num_tables, "rows")[0]
        numbers, raises = self._legal(rows, actions, raise_to)
        if isinstance(tables, SessionTables):
            return self._step_sessions(tables, rows, numbers, raises)
        if len(rows) < self.num_tables:
            self._clear()
        arguments = self._state(), rows, numbers, raises, self._outputs()
        run_split(lockstep.step, arguments, len(rows), self.threads)
        if tables.start is not None:
            tables.begin(dealt := rows[step.dones[rows]])
            self._show(dealt)
        return self._played(rows)

    def _step_sessions(
        self, tables: SessionTables, rows: Array, numbers: Array, raises: Array
    ) -> BatchStep:
        step = self._step
        assert self._finished and step.hand_dones is not None
        assert step.places is not None and step.truncated is not None
        self._clear()
        for setup, lines in tables.by_level(rows):
            moves = rows[lines], numbers[lines], raises[lines]
            arguments = self._state(setup), *moves, self._outputs()
            run_split(lockstep.step, arguments, len(lines), self.threads)
        ended = rows[step.dones[rows]]
        # The kernel knows no sessions and has dealt again, which is undone here.
        tables.records[ended] = self._finished.records[ended]
        closed, hands = tables.close(ended), list(self._last_look(tables, ended))
        step.hand_dones[ended], step.dones[ended] = True, closed.over
        step.rewards[ended], step.places[ended] = closed.rewards, closed.places
        step.truncated[ended] = closed.truncated
        tables.go_on(ended, closed.stacks, closed.over)
        self._show(ended)
        self._show_more(rows)
        self._tell(hands)
        return step

    def load(
        self, hands: Hand | Sequence[Hand], rows: Any = None, *, resample: Any = False
    ) -> BatchStep:
        """Puts copies of hands in play on the tables, and returns the batch's arrays.

        A list goes to the first rows, and a single Hand to every row, unless `rows` says where.
        The hands must have the batch's rules, but bring their own stacks. `resample` is as in
        `copy_rows`.
        """
        records = records_of([hands] if isinstance(hands, Hand) else hands, self.table)
        if rows is None and len(records) > self.num_tables:
            raise HoldemError(f"{len(records):,} hands do not fit {self.num_tables:,} tables")
        if rows is None:
            rows = np.arange(self.num_tables if isinstance(hands, Hand) else len(records))
        targets, _ = distinct_rows(rows, self.num_tables, "rows")
        sources = one_for_each(np.arange(len(records)), len(targets), len(records), "hands")
        return self._copy(records, sources, targets, resample)

    def copy_rows(
        self, sources: Any, targets: Any, actions: Any = None, *, resample: Any = False
    ) -> BatchStep:
        """Copies the hand at each source row to its target row, and returns the batch's arrays.

        All sources are read before any target is written. Once a copy has been played out, its
        table goes on with its own stacks and its own deals.

        Args:
            sources: A row for each target, or one for them all.
            targets: Rows without repeats. No other row of the arrays changes.
            actions: One for each copy to play at once, as in `step`. Where it ends the hand, the
                target gets `dones` and `rewards`, and keeps the hand that it had.
            resample: A copy has the same cards, those to come included. With True, every card
                that its player to act cannot see is dealt anew. A seat, or one for each target,
                names another player.
        """
        self._require_dealt("copy_rows")
        targets, written = distinct_rows(targets, self.num_tables, "targets")
        sources = one_for_each(sources, len(targets), self.num_tables, "sources")
        moves = None if actions is None else self._legal(sources, actions, None)
        records = self._tables.records
        if written[sources].any():
            records, sources = records.take(sources), np.arange(len(sources))
        return self._copy(records, sources, targets, resample, moves)

    def _copy(
        self,
        records: Array,
        sources: Array,
        targets: Array,
        resample: Any,
        moves: tuple[Array, Array] | None = None,
    ) -> BatchStep:
        if isinstance(self._tables, SessionTables):
            raise HoldemError(
                "a hand cannot be copied into the middle of a session; branch in a batch of "
                "single hands, or begin the sessions with reset(options={'hand': hand})"
            )
        seats = viewers(resample, records, sources, self.table.num_players)
        if not self._dealt:
            self.reset()
        self._copyings += 1
        seed = branch(self._seed, -self._copyings)  # the tables' streams have the numbers from 0
        old, new = (each[:, None].view(branching.PART) for each in (records, self._tables.records))
        actions, raises = moves or (self._no_raises[:0], self._no_raises)
        copies = branching.Copies(old, new, sources, targets, seats, seed, actions, raises)

        def copy(start: int, stop: int) -> None:
            spare = np.zeros(new.shape[1], branching.PART)
            branching.copy(self._state(), copies, self._outputs(), spare, start, stop)

        run_split(copy, (), len(targets), self.threads)
        return self._played(targets)

    def _played(self, rows: Array) -> BatchStep:
        self._show_more(rows)
        if self._finished:
            self._tell(self._last_look(self._finished, rows[self._step.dones[rows]]))
        return self._step

    def _last_look(self, finished: Tables, rows: Array) -> Iterable[Hand]:
        """Fills the final observations, and gives the hands if `on_hand` wants them."""
        if (finals := self._step.final_observations) is not None:
            for seat in range(self.table.num_players):
                finals[rows, seat] = observe(finished, rows, np.full(len(rows), seat), self._kind)
        return () if self._on_hand is None else map(finished.hand, rows)

    def _tell(self, hands: Iterable[Hand]) -> None:
        if self._on_hand is not None:
            for hand in hands:
                self._on_hand(hand)

    def hand(self, row: int) -> Hand:
        """A copy of the hand in play at one table. Its events go back 128 actions at most."""
        self._require_dealt("hand")
        return self._tables.hand(row)
