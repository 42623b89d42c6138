"""The entry point that copies hands onto a batch's tables."""

from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.betting import check_or_fold
from holdem_env.engine.bits import reader
from holdem_env.engine.dealing import deal_around_fixed, hide_cards
from holdem_env.engine.jit import inlined, threaded
from holdem_env.engine.lockstep import AHEAD, Outputs, State, prefetch_table, show
from holdem_env.engine.menu import offered, resolve
from holdem_env.engine.play import act
from holdem_env.engine.state import LOG_SIZE, NO_MOVE, NOBODY, SEAT, TABLE, Record
from holdem_env.engine.stream import branch

# A record is copied in parts as large as a seat. The log follows the seats, and both start a part.
_ENTRIES = SEAT.itemsize // 8  # of the log, in a part
PART = np.dtype([("entries", "i8", _ENTRIES)], align=True)
_SEATS, _LOG = (TABLE.fields[name][1] // PART.itemsize for name in ("seats", "log"))  # type: ignore[index]
_WHOLE = TABLE.itemsize // PART.itemsize
_table = reader(TABLE)


class Copies(NamedTuple):
    """A line for each hand to copy. Records are seen as rows of PARTs."""

    records: Array
    tables: Array  # the batch's
    sources: Array  # rows of `records`
    targets: Array  # rows of `tables`
    viewers: Array  # the seat whose unseen cards are dealt anew, or NOBODY
    seed: int
    actions: Array  # what each copy then plays, unless this is empty
    raises: Array


@inlined
def _copy_used(r: Record, source: Array, target: Array) -> None:
    """Most of a record is seats and log entries that are not in use."""
    logged = min(_table(source).num_actions, LOG_SIZE)
    for part in range(_SEATS + r.num_players):
        target[part] = source[part]
    for part in range(_LOG, _LOG + (logged + _ENTRIES - 1) // _ENTRIES):
        target[part] = source[part]
    for part in range(_LOG + LOG_SIZE // _ENTRIES, _WHOLE):
        target[part] = source[part]


@threaded
def copy(state: State, copies: Copies, out: Outputs, spare: Array, start: int, stop: int) -> None:
    """Copies lines `start` to `stop`, by way of the `spare` record, where their hands go on."""
    r, t = state.rules[0], _table(spare)
    for line in range(start, stop):
        ahead = min(line + AHEAD, stop - 1)
        prefetch_table(copies.records[copies.sources[ahead]].ctypes.data, r.num_players)
        prefetch_table(copies.tables[copies.targets[ahead]].ctypes.data, r.num_players)
        row = copies.targets[line]
        _copy_used(r, copies.records[copies.sources[line]], spare)
        if copies.viewers[line] != NOBODY:
            t.stream = branch(copies.seed, line)
            hide_cards(r, t, copies.viewers[line])
            deal_around_fixed(r, t)
        t.mucks = 0  # a recorded hand's, which would outlast it
        if len(copies.actions):
            menu = offered(t, state.sizes)
            move = resolve(t, state.sizes, menu, copies.actions[line], copies.raises[line])
            act(r, t, check_or_fold(t) if move == NO_MOVE else move)
        for seat in range(r.num_players):
            out.rewards[row, seat] = t.seats[seat].reward
        out.dones[row] = t.actor == NOBODY
        if t.actor != NOBODY:
            # The table's later hands are still its own.
            t.stream, t.hand_number = state.tables[row].stream, state.tables[row].hand_number
            _copy_used(r, spare, copies.tables[row])
            show(r, t, state, out, row, True)
        elif len(state.finished):
            state.finished[row] = t
