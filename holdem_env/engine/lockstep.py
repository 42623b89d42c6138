"""Entry points for a batch, whose tables act together. Actions have a line for each of `rows`."""

from typing import NamedTuple

from holdem_env.arrays import Array
from holdem_env.engine.betting import check_or_fold
from holdem_env.engine.bits import CACHE_LINE, prefetch, prefetch_row, wide
from holdem_env.engine.encoding import write_observation
from holdem_env.engine.jit import inlined, threaded
from holdem_env.engine.menu import offered, resolve, write_mask
from holdem_env.engine.play import act, deal_next
from holdem_env.engine.state import NO_MOVE, NOBODY, TABLE, Record, offset
from holdem_env.engine.tokens import follow
from holdem_env.engine.uncached import LARGEST_CACHED, write_uncached

AHEAD = 4  # tables
_USUAL_TOKENS = 14
_SIZE = TABLE.itemsize
_SEATS, _LOG, _POTS = (offset(TABLE, name) for name in ("seats", "log", "num_pots"))


class State(NamedTuple):
    """A batch's tables, and all else that lasts from step to step."""

    rules: Array
    tables: Array
    sizes: Array
    stacks: Array  # what each table's hands start with
    menus: Array  # each table's offered actions as bits, out of the reach of the caller's masks
    finished: Array  # unless it is empty, a hand that ends is copied here


class Outputs(NamedTuple):
    observations: Array  # at most one of this and the next has rows
    tokens: Array
    lengths: Array  # of each row's tokens
    masks: Array
    actors: Array
    rewards: Array
    dones: Array


@inlined
def prefetch_table(address: int, players: int) -> None:
    for line in range(0, _SEATS + CACHE_LINE * players, CACHE_LINE):
        prefetch(address + line)
    prefetch(address + _LOG)
    prefetch(address + _LOG + CACHE_LINE)
    prefetch(address + _POTS)
    prefetch(address + _POTS + CACHE_LINE)


@inlined
def show(r: Record, t: Record, state: State, out: Outputs, row: int, renewed: bool) -> None:
    """Writes what the table's actor sees and may do, after one action or in a `renewed` hand."""
    out.actors[row] = t.actor
    state.menus[row] = offered(t, state.sizes)
    write_mask(state.menus[row], out.masks[row])
    if len(out.tokens):
        out.lengths[row] = follow(r, t, renewed, wide(out.lengths[row]), out.tokens[row])
    elif out.observations.nbytes > LARGEST_CACHED:
        write_uncached(r, t, wide(t.actor), out.observations[row])
    elif len(out.observations):
        write_observation(r, t, wide(t.actor), out.observations[row])


@threaded
def show_anew(state: State, rows: Array, out: Outputs) -> None:
    for row in rows:
        show(state.rules[0], state.tables[row], state, out, row, True)


@threaded
def first_illegal(
    tables: Array, sizes: Array, menus: Array, rows: Array, actions: Array, raises: Array
) -> int:
    for line, row in enumerate(rows):
        if raises[line]:
            if resolve(tables[row], sizes, 0, 0, raises[line]) == NO_MOVE:
                return line
        elif not (0 <= actions[line] < len(sizes) + 2 and menus[row] >> actions[line] & 1):
            return line
    return -1


@threaded
def step(
    state: State, rows: Array, actions: Array, raises: Array, out: Outputs, start: int, stop: int
) -> None:
    """Plays lines `start` to `stop`. An illegal action checks or folds."""
    rules, tables, sizes, stacks, menus, finished = state
    r = rules[0]
    for line in range(start, stop):
        row, ahead = rows[line], rows[min(line + AHEAD, stop - 1)]
        prefetch_table(tables.ctypes.data + ahead * _SIZE, r.num_players)
        if len(out.tokens):
            prefetch_row(out.tokens, ahead, _USUAL_TOKENS * out.tokens.strides[1])
        elif 0 < out.observations.nbytes <= LARGEST_CACHED:
            prefetch_row(
                out.observations, rows[min(line + 1, stop - 1)], out.observations.strides[0]
            )
        t = tables[row]
        move = resolve(t, sizes, menus[row], actions[line], raises[line])
        act(r, t, check_or_fold(t) if move == NO_MOVE else move)
        for seat in range(r.num_players):
            out.rewards[row, seat] = t.seats[seat].reward
        out.dones[row] = over = t.actor == NOBODY
        if over:
            if len(finished):
                finished[row] = t
            deal_next(r, t, stacks[row])
        show(r, t, state, out, row, over)
