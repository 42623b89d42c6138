"""Writes observations in the layout of `layout.py`."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.betting import logged
from holdem_env.engine.bits import has, wide
from holdem_env.engine.jit import compiled, inlined
from holdem_env.engine.state import BOARD, NOBODY, Record
from holdem_env.layout import ACTION_WIDTH
from holdem_env.limits import MAX_PLAYERS, MOST_FINITE

# Looking small numbers up is faster than converting them, and takes no branch.
_COUNTS = np.arange(1, 17)
_BITS = np.arange(2, dtype=np.float32)
_QUARTERS = (_COUNTS / 4).astype(np.float32)
_SEAT_SHARES = np.outer(1 / np.arange(MAX_PLAYERS + 1).clip(1), _COUNTS).astype(np.float32)
_IS_DEALT = np.tri(4, dtype=np.float32)  # by the street now, and that of a card


@inlined
def _relative(seat: int, viewer: int, players: int) -> int:
    """Seats counted clockwise from the viewer. The mask spares indexing a test of the sign."""
    return (seat - viewer + (players & seat - viewer >> 63)) & 15


@inlined
def _write_hole(t: Record, seat: int, out: Array, start: int) -> None:
    if has(t.seated, seat):
        out[start + t.cards[2 * seat]] = out[start + t.cards[2 * seat + 1]] = 1


@inlined
def _write_board(r: Record, t: Record, out: Array) -> None:
    street = t.street & 3
    for place in range(BOARD, BOARD + 3):
        out[r.at.flop + t.cards[place]] = _IS_DEALT[street, 1]
    out[r.at.turn + t.cards[BOARD + 3]] = _IS_DEALT[street, 2]
    out[r.at.river + t.cards[BOARD + 4]] = _IS_DEALT[street, 3]
    out[r.at.street + street] = 1


@inlined
def _write_seats(r: Record, t: Record, viewer: int, unit: float, out: Array) -> None:
    players, seated, live, all_in = wide(r.num_players), t.seated, t.live, t.live ^ t.active
    for seat in range(players):
        player, place = t.seats[seat], _relative(seat, viewer, players)
        out[r.at.stacks + place] = player.stack * unit if player.stack < MOST_FINITE else 1.0
        out[r.at.bets + place] = player.bet * unit
        out[r.at.committed + place] = player.committed * unit
        if player.ante:
            out[r.at.antes + place] = player.ante * unit
        out[r.at.blinds + place] = player.blind * unit
        out[r.at.seated + place] = _BITS[has(seated, seat)]
        out[r.at.live + place] = _BITS[has(live, seat)]
        out[r.at.all_in + place] = _BITS[has(all_in, seat)]


@compiled
def _write_shown(r: Record, t: Record, viewer: int, out: Array) -> None:
    for seat in range(r.num_players):
        if has(t.shown, seat):
            first, second = t.cards[2 * seat], t.cards[2 * seat + 1]
            at = r.at.shown + 4 * _relative(seat, viewer, r.num_players)
            for card in (max(first, second), min(first, second)):
                out[at], out[at + 1] = (card // 4 + 1) / 13, (card % 4 + 1) / 4
                at += 2


@inlined
def _write_history(r: Record, t: Record, viewer: int, unit: float, out: Array) -> None:
    players, start, played = wide(r.num_players), wide(r.at.history), wide(t.num_actions)
    kept = min(played, r.history_length)
    for index in range(kept):
        seat, street, kind, total = logged(t, played - kept + index)
        at = (start + ACTION_WIDTH * index) & 0xFFFF
        out[at] = _SEAT_SHARES[players, _relative(seat, viewer, players)]
        out[at + 1] = _QUARTERS[street]
        out[at + 2] = _QUARTERS[kind]
        out[at + 3] = total * unit


@compiled
def write_observation(r: Record, t: Record, viewer: int, out: Array) -> None:
    for index in range(len(out)):
        out[index] = 0
    unit = r.chip
    _write_hole(t, viewer, out, r.at.hole)
    _write_board(r, t, out)
    out[r.at.button + _relative(wide(t.button), viewer, r.num_players)] = 1
    if t.actor != NOBODY:
        out[r.at.actor + _relative(t.actor, viewer, r.num_players)] = 1
    out[r.at.small_blind] = r.blind_ratio
    out[r.at.level] = r.level
    out[r.at.pot] = t.pot * unit
    out[r.at.to_call] = t.call_amount * unit
    out[r.at.min_raise] = t.raise_min * unit
    unbounded = t.raise_max >= MOST_FINITE
    out[r.at.max_raise] = t.raise_min * unit + 1 if unbounded else t.raise_max * unit
    _write_seats(r, t, viewer, unit, out)
    if t.shown:
        _write_shown(r, t, viewer, out)
    _write_history(r, t, viewer, unit, out)


@compiled
def write_state(r: Record, t: Record, out: Array) -> None:
    write_observation(r, t, 0, out)
    for seat in range(r.num_players):
        _write_hole(t, seat, out, len(out) - 52 * (r.num_players - seat))
