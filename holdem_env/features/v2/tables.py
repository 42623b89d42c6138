"""Version 2 of the features straight from a batch's tables, which keep the costliest part.

That part is where each hand stands among the holdings. It is counted once a street, for all
seats together, since they share the work on the board.
"""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.preflop import preflop_equities
from holdem_env.engine.encoding import write_observation
from holdem_env.engine.lockstep import AHEAD, prefetch_table
from holdem_env.features.cards import write_starting_hand
from holdem_env.features.standing import Ranker, holding_sums, new_ranker, standing_from
from holdem_env.features.v2.betting import READING, write_betting
from holdem_env.features.v2.cards import write_after_flop
from holdem_env.features.v2.slots import FEATURE_SIZE
from holdem_env.kernels import (
    BOARD,
    Record,
    board_set,
    card_bit,
    has,
    hole_set,
    inlined,
    prefetch_row,
    threaded,
    wide,
)
from holdem_env.table.setup import Setup

# A seat's `holding_sums` with the cards that they are for, so that they cannot go stale.
KEPT = np.dtype([("hole", "i8"), ("board", "i8"), ("sums", "i8", 5)], align=True)


@inlined
def _keep(r: Record, t: Record, ranker: Ranker, board: int, kept: Array) -> None:
    for seat in range(r.num_players):
        if has(t.active, seat) or seat == t.actor:
            kept[seat].hole, kept[seat].board = hole_set(t, seat), board
            for place, total in enumerate(holding_sums(ranker, hole_set(t, seat), board)):
                kept[seat].sums[place] = total


@threaded
def _write_tables(
    rules: Array,
    tables: Array,
    kept: Array,
    rows: Array,
    preflop: Array,
    spares: tuple[Ranker, Array, Array],
    out: Array,
) -> None:
    r, (ranker, hand, seen) = rules[0], spares
    for line, row in enumerate(rows):
        ahead = rows[min(line + AHEAD, len(rows) - 1)]
        prefetch_table(tables.ctypes.data + ahead * tables.strides[0], r.num_players)
        prefetch_row(kept, ahead, kept.strides[0])
        prefetch_row(out, rows[min(line + 2, len(rows) - 1)], out.strides[0])
        t, inputs = tables[row], out[row]
        write_observation(r, t, wide(t.actor), seen)
        for index in range(FEATURE_SIZE):
            inputs[index] = 0
        flop = board_set(t, 3) * (t.street > 0)
        turn = card_bit(t.cards[BOARD + 3]) * (t.street > 1)
        river = card_bit(t.cards[BOARD + 4]) * (t.street > 2)
        hole, board, own = hole_set(t, wide(t.actor)), flop | turn | river, kept[row, t.actor]
        write_starting_hand(hole, board, preflop, inputs)
        if board:
            if own.hole != hole or own.board != board:
                _keep(r, t, ranker, board, kept[row])
            found = standing_from(own.sums)
            write_after_flop(found, hole, (flop, turn, river), r.streets + 1, inputs)
        write_betting(seen, r.at, wide(r.num_players), hand[0], inputs)


def write_features(setup: Setup, tables: Array, kept: Array, rows: Array, out: Array) -> None:
    """Fills these rows with their actors' features. `kept` has a KEPT for each table and seat."""
    spares = new_ranker(), np.zeros(1, READING), np.empty(setup.observation_size, np.float32)
    preflop = preflop_equities(setup.table.streets)
    _write_tables(setup.rules, tables, kept, rows, preflop, spares, out)
