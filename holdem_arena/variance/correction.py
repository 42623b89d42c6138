"""Moves lines of play forward, and adds up each hand's corrected result.

At a decision, the corrected value is the sum over the moves of

    p * guess + (followed) * p / q * (value found by following the move - guess)

where p is the move's probability and q its chance of being followed. That is unbiased for any
guess and any q above 0. With q = p, only the move that was played is followed, as in AIVAT.
With side lines, q grows with the chips in doubt, so a rare big pot counts in every hand where
it could have happened, and by its probability. Cards are treated alike.

The first rows are the real hands, and the rest is room for side lines.
"""

import numpy as np

from holdem_arena.variance.style import SHOWED, count_move
from holdem_arena.variance.values import (
    add_move_value,
    estimate_shares,
    move_doubt,
    riding_on_cards,
)
from holdem_env.arrays import Array
from holdem_env.kernels import (
    BOARD,
    BURNS,
    NOBODY,
    UNKNOWN,
    Record,
    act,
    board_size,
    branch,
    compiled,
    deal_around_fixed,
    has,
    inlined,
    pick,
    threaded,
    wide,
)

POOL = np.dtype(
    [
        ("threshold", "f8"),  # the weighted chips in doubt that merit a line; infinite for none
        ("samples", "i8"),  # boards for an estimate of the shares
        ("free", "i8"),  # how many rows are free: the first so many of `free_rows`
    ]
)
_MOST_DEALS = 16


@inlined
def _uniform(stream: int, index: int) -> float:
    return (branch(stream, index) >> 11 & 2**53 - 1) / 2**53


@threaded
def begin(rules: Array, state: tuple[Array, ...], rotations: Array) -> None:
    """Opens a real line on each of the first rows, which have just been dealt."""
    tables, lines, pool, _, actors = state
    for row, rotation in enumerate(rotations):
        t, line = tables[row], lines[row]
        line.weight, line.hand, actors[row] = 1, row, t.actor
        # Replays of a deal share this stream, so that its noise cancels as the cards' luck does.
        line.random = branch(t.stream, 1)
        line.choices = branch(t.stream, 2 + rotation)
        estimate_shares(rules[0], t, line, wide(t.street), pool[0].samples)


@compiled
def _fork(r: Record, state: tuple[Array, ...], row: int, label: int, street: int) -> int:
    """Copies a line to a free row, with its own streams and its own cards after `street`."""
    tables, lines, pool, free_rows, actors = state
    pool[0].free -= 1
    twin = free_rows[pool[0].free]
    tables[twin], lines[twin], actors[twin] = tables[row], lines[row], actors[row]
    label += tables[row].num_actions << 8
    lines[twin].random = branch(lines[row].random, label)
    lines[twin].choices = branch(lines[row].choices, -1 - label)
    tables[twin].stream = branch(lines[twin].random, -1)
    for place in range(BOARD + board_size(street), BURNS + 3):
        tables[twin].cards[place] = UNKNOWN
    deal_around_fixed(r, tables[twin])
    return twin


@compiled
def _close(state: tuple[Array, ...], row: int) -> None:
    _, lines, pool, free_rows, actors = state
    actors[row] = NOBODY
    if lines[row].hand != row:
        free_rows[pool[0].free] = row
        pool[0].free += 1


@inlined
def _add_shares(r: Record, line: Record, chips: float, out: Array) -> None:
    for seat in range(r.num_players):
        out[seat] += line.weight * chips * line.shares[seat]


@compiled
def _turn_cards(r: Record, state: tuple[Array, ...], row: int, totals: Array) -> None:
    """Takes out the luck of the cards just dealt, and follows other deals of a large pot."""
    tables, lines, pool, _, _ = state
    t, line, samples = tables[row], lines[row], pool[0].samples
    chips, doubt = riding_on_cards(r, t)
    _add_shares(r, line, chips, totals[line.hand])
    others = min(int(line.weight * doubt / pool[0].threshold), _MOST_DEALS, pool[0].free)
    line.weight /= 1 + others
    for other in range(others):
        twin = _fork(r, state, row, 128 + other, t.street - 1)
        estimate_shares(r, tables[twin], lines[twin], t.street, samples)
        _add_shares(r, lines[twin], -chips, totals[line.hand])
    estimate_shares(r, t, line, t.street, samples)
    _add_shares(r, line, -chips, totals[line.hand])


@compiled
def _follow(r: Record, state: tuple[Array, ...], row: int, move: int, totals: Array) -> None:
    tables, lines, pool, _, actors = state
    t, line = tables[row], lines[row]
    street, live = t.street, t.live
    line.move = move
    act(r, t, move)
    actors[row] = t.actor
    if t.actor == NOBODY:
        for seat in range(r.num_players):
            totals[line.hand, seat] += line.weight * t.seats[seat].reward * r.reward_unit
        _close(state, row)
        return
    if t.live != live or (t.street != street and t.live != t.active):
        estimate_shares(r, t, line, street, pool[0].samples)
    if t.street != street:
        _turn_cards(r, state, row, totals)


@compiled
def _decide(
    r: Record, state: tuple[Array, ...], row: int, chances: Array, moves: Array, totals: Array
) -> tuple[int, float]:
    """Follows side lines and returns the line's own move, with its weight after it or else 0."""
    tables, lines, pool, _, _ = state
    t, line = tables[row], lines[row]
    chosen = pick(chances, _uniform(line.choices, 2 * t.num_actions))
    # One draw spaced evenly over all moves keeps the number of side lines steady.
    spacing, kept = _uniform(line.choices, 2 * t.num_actions + 1), 0.0
    roomy = pool[0].free > len(moves) * (1 + _MOST_DEALS)
    for action, p in enumerate(chances):
        if p <= 0:
            continue
        q = p
        if roomy:
            q = min(line.weight * p * move_doubt(r, t, moves[action]) / pool[0].threshold, 1.0)
            # The real line always goes on. A side line that matters little is often dropped.
            q = max(q, p if line.hand == row else p / 1000)
        spacing += min(q / p, 1.0) if action == chosen else (q - p) / (1 - p) if q > p else 0.0
        followed = spacing >= 1
        spacing -= followed
        weight = line.weight * p / q * followed
        if weight != line.weight * p:
            add_move_value(r, t, line, moves[action], line.weight * p - weight, totals[line.hand])
        if action == chosen:
            kept = weight
        elif followed:
            twin = _fork(r, state, row, action, wide(t.street))
            lines[twin].weight = weight
            _follow(r, state, twin, moves[action], totals)
    return moves[chosen], kept


@threaded
def advance(
    rules: Array,
    state: tuple[Array, ...],
    rows: Array,
    chances: Array,
    moves: Array,
    totals: Array,
    counts: Array,
) -> None:
    """Plays one decision at each row. `state` is the tables, lines, pool, free rows and actors.

    `totals` gains chips by real hand and seat, and `counts` the real hands' style.
    """
    r, tables, lines = rules[0], state[0], state[1]
    for at, row in enumerate(rows):
        t, real = tables[row], lines[row].hand == row
        move, lines[row].weight = _decide(r, state, row, chances[at], moves[at], totals)
        if real:
            count_move(t, move, counts[row, t.actor])
        if real or lines[row].weight:
            _follow(r, state, row, move, totals)
        else:
            _close(state, row)
        if real and t.shown:
            for seat in range(r.num_players):
                counts[row, seat, SHOWED] = has(t.shown, seat)
