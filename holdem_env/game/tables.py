"""Tables: an array of tables driven row by row. The batch and the arena are built on it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from holdem_env.arrays import Array, aligned_zeros
from holdem_env.earlier.records import RECORD_VERSION, current_records
from holdem_env.engine import rows as kernels
from holdem_env.engine.state import TABLE
from holdem_env.errors import IllegalAction
from holdem_env.game.actions import action_of, refusal, split_action
from holdem_env.game.hand import Hand
from holdem_env.game.session_rules import SessionRules
from holdem_env.game.start import Start
from holdem_env.layout import state_size
from holdem_env.settings import whole_number
from holdem_env.table.setup import Setup

MAX_TABLES = 2_000_000


def split_actions(actions: Any, count: int) -> tuple[Array, Array | None]:
    """One action a table, as the engine's arrays of numbers and (if any) raise amounts."""
    try:
        given = np.asarray(actions)
    except ValueError:
        given = np.empty(0)
    if given.shape != (count,):
        raise IllegalAction(f"give one action a table, in the shape ({count},), not {given.shape}")
    if given.dtype.kind in "iu" or not count:
        return np.ascontiguousarray(given, np.int64), None
    numbers, raises = np.array([split_action(action) for action in actions]).T.copy()
    return numbers, raises


class Tables:
    """Tables that wait to be told which rows act. `rows` are int64 arrays without repeats.

    A move is the engine's: FOLD, CALL or a street total. Kernels do not check `rows`.
    """

    start: Start | None = None  # what is given of each hand that `deal` and `deal_again` deal

    def __init__(self, setup: Setup, count: int) -> None:
        count = whole_number(count, 1, MAX_TABLES, "the number of tables")
        self.setup = setup
        self.records = aligned_zeros((count,), TABLE)
        self.stacks = np.tile(setup.stacks, (count, 1))  # what each new hand starts with
        self.all_rows = np.arange(count)

    def __getstate__(self) -> dict[str, Any]:
        return {"version": RECORD_VERSION, **vars(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.setup, self.stacks = state["setup"], state["stacks"].copy()
        self.records = current_records(state["records"], state.get("version", 1))
        self.all_rows, self.start = np.arange(len(self.records)), state.get("start")

    @property
    def rules(self) -> SessionRules:
        """What an episode is: at plain tables, one hand."""
        return SessionRules((self.setup,), (), 1)

    @property
    def first_stacks(self) -> Array:
        """The `stacks`, unless the start gives others."""
        if self.start is None or self.start.stacks is None:
            return self.stacks
        return np.tile(self.start.stacks, (len(self.stacks), 1))

    @property
    def actors(self) -> Array:
        """The seat to act at each table, or NOBODY where the hand is over."""
        return self.records["actor"].astype(np.int64)

    @property
    def rewards(self) -> Array:
        """Big blinds by table and seat; 0 while a hand is in play."""
        return self.records["seats"]["reward"][:, : self.setup.table.num_players]

    def by_level(self, rows: Array) -> Iterator[tuple[Setup, Any]]:
        """Each blind level that some of these rows play at, with their lines among the rows."""
        yield self.setup, slice(None)

    def deal(self, rows: Array, seed: int, deals: Array, button: int | None = None) -> None:
        """Starts each row on the deal with its number.

        The button is by default on the last seat. Where its seat is empty, it goes back to the
        nearest one with chips.
        """
        players, stacks, left = self.setup.table.num_players, self.first_stacks, rows
        seat = players - 1 if button is None else button
        for _ in range(players):
            taken = stacks[left, seat] > 0
            kernels.deal(
                self.setup.rules, self.records, left[taken], stacks, seed, deals[taken], seat
            )
            if taken.all():
                break
            left, deals, seat = left[~taken], deals[~taken], (seat - 1) % players
        self.begin(rows)

    def deal_again(self, rows: Array) -> None:
        """Deals each row's next hand, with the button moved on."""
        kernels.deal_again(self.setup.rules, self.records, rows, self.first_stacks)
        self.begin(rows)

    def begin(self, rows: Array) -> None:
        """Makes the hands just dealt at these rows the first of their episodes."""
        if self.start is not None:
            self.start.impose(self.setup, self.records, rows, self.first_stacks)

    def observe(self, rows: Array, seats: Array, out: Array | None = None) -> Array:
        if out is None:
            out = np.empty((len(rows), self.setup.observation_size), np.float32)
        kernels.observe(self.setup.rules, self.records, rows, seats, out)
        return out

    def states(self, rows: Array, out: Array | None = None) -> Array:
        if out is None:
            out = np.empty((len(rows), state_size(self.setup.table.num_players)), np.float32)
        kernels.states(self.setup.rules, self.records, rows, out)
        return out

    def menu(self, rows: Array, sizes: Array) -> tuple[Array, Array]:
        """The actors' masks under these raise sizes, and the move behind each action."""
        masks = np.empty((len(rows), len(sizes) + 2), np.int8)
        moves = np.empty(masks.shape, np.int64)
        kernels.menu(self.records, rows, sizes, masks, moves)
        return masks, moves

    def play(self, rows: Array, moves: Array) -> None:
        """Plays a move at each row, or none if one of them is illegal."""
        line = kernels.play(self.setup.rules, self.records, rows, moves)
        if line >= 0:
            raise self.refusal(int(rows[line]), action_of(moves[line]))

    def hand(self, row: int) -> Hand:
        """A copy of one table's hand."""
        row = whole_number(row, 0, len(self.records) - 1, "row")
        return Hand._from_record(self.setup, self.records[row : row + 1])

    def refusal(self, row: int, action: Any) -> IllegalAction:
        hand = self.hand(row)
        return IllegalAction(f"row {row}: {refusal(action, hand.legal, hand._moves())}")
