"""Writes observations in the layout of `layout.py`."""

from holdem_env.arrays import Array
from holdem_env.engine.betting import logged
from holdem_env.engine.bits import has
from holdem_env.engine.jit import compiled, inlined
from holdem_env.engine.state import BOARD, NOBODY, Record
from holdem_env.layout import ACTION_WIDTH, BIG_BLINDS_PER_UNIT
from holdem_env.limits import MOST_FINITE


@inlined
def _relative(seat: int, viewer: int, players: int) -> int:
    """Seats counted clockwise from the viewer. The mask spares indexing a test of the sign."""
    return (seat - viewer + (players if seat < viewer else 0)) & 15


@inlined
def _write_hole(t: Record, seat: int, out: Array, start: int) -> None:
    if has(t.seated, seat):
        out[start + t.cards[2 * seat]] = out[start + t.cards[2 * seat + 1]] = 1


@inlined
def _write_board(r: Record, t: Record, out: Array) -> None:
    for place in range(BOARD, BOARD + 3):
        out[r.at.flop + t.cards[place]] = t.street > 0
    out[r.at.turn + t.cards[BOARD + 3]] = t.street > 1
    out[r.at.river + t.cards[BOARD + 4]] = t.street > 2
    out[r.at.street + t.street] = 1


@inlined
def _write_seats(r: Record, t: Record, viewer: int, unit: float, out: Array) -> None:
    for seat in range(r.num_players):
        player, place = t.seats[seat], _relative(seat, viewer, r.num_players)
        out[r.at.stacks + place] = player.stack * unit if player.stack < MOST_FINITE else 1.0
        out[r.at.bets + place] = player.bet * unit
        out[r.at.committed + place] = player.committed * unit
        out[r.at.antes + place] = player.ante * unit
        out[r.at.blinds + place] = player.blind * unit
        out[r.at.seated + place] = has(t.seated, seat)
        out[r.at.live + place] = has(t.live, seat)
        out[r.at.all_in + place] = has(t.live ^ t.active, seat)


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
    kept = min(t.num_actions, r.history_length)
    per_seat = 1 / r.num_players
    for index in range(kept):
        seat, street, kind, total = logged(t, t.num_actions + index - kept)
        at = (r.at.history + ACTION_WIDTH * index) & 0xFFFF
        out[at] = (_relative(seat, viewer, r.num_players) + 1) * per_seat
        out[at + 1] = (street + 1) * 0.25
        out[at + 2] = (kind + 1) * 0.25
        out[at + 3] = total * unit


@compiled
def write_observation(r: Record, t: Record, viewer: int, out: Array) -> None:
    for index in range(len(out)):
        out[index] = 0
    unit = 1 / (BIG_BLINDS_PER_UNIT * float(r.big_blind))
    _write_hole(t, viewer, out, r.at.hole)
    _write_board(r, t, out)
    out[r.at.button + _relative(t.button, viewer, r.num_players)] = 1
    if t.actor != NOBODY:
        out[r.at.actor + _relative(t.actor, viewer, r.num_players)] = 1
    out[r.at.small_blind] = r.small_blind / r.big_blind
    out[r.at.level] = r.reward_unit / r.big_blind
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
