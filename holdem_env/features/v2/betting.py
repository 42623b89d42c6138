"""What version 2 says of the table. It names no seat, so an empty one changes nothing."""

import math

import numpy as np

from holdem_env.arrays import Array
from holdem_env.features.cards import write_ramps
from holdem_env.features.reading import read_action
from holdem_env.features.v2.slots import (
    BET_RAMPS,
    DEPTH_RAMPS,
    SITUATION_START,
    STREET_FEATURES,
    STREETS_START,
    Position,
    Situation,
    Street,
)
from holdem_env.kernels import (
    CHECKED,
    FOLDED,
    RAISED,
    Record,
    compiled,
    count,
    has,
    inlined,
    next_seat,
)
from holdem_env.layout import ACTION_WIDTH, BIG_BLINDS_PER_UNIT
from holdem_env.limits import MAX_PLAYERS

_DEEPEST = 500.0  # big blinds; deeper stacks play as these do
_LOGS = np.log(np.arange(32).clip(1))  # of a count. Logarithms are slow, and log1p more so

# The hand as the player sees it. Seats count from the player, and amounts are big blinds.
READING = np.dtype(
    [
        ("seated", "i8"),  # this and the next three are sets of seats
        ("live", "i8"),
        ("all_in", "i8"),
        ("answered", "i8"),  # has acted on this street, and since its last raise
        ("button", "i8"),
        ("villain", "i8"),  # the opponent who matters most
        ("raises", "i8"),  # on this street
        ("cap", "f8"),  # the most that the player could bet in the hand and have matched
        ("antes", "f8"),
        ("earlier", "f8", MAX_PLAYERS),  # bet before the street that is being read
        ("bets", "f8", MAX_PLAYERS),
    ],
    align=True,
)


@inlined
def _chips(seen: Array, index: int) -> float:
    return max(0.0, seen[index & 0xFFFF]) * BIG_BLINDS_PER_UNIT


@inlined
def _reach(seen: Array, at: Record, seat: int) -> float:
    return _chips(seen, at.stacks + seat) + _chips(seen, at.committed + seat)


@inlined
def _read_seats(seen: Array, at: Record, players: int, hand: Record) -> None:
    hand.seated = hand.live = 1
    hand.all_in = hand.button = hand.antes = 0
    deepest = 0.0
    for seat in range(players):
        hand.seated |= (seen[at.seated + seat] > 0) << seat
        hand.live |= (seen[at.live + seat] > 0) << seat
        hand.all_in |= (seen[at.all_in + seat] > 0) << seat
        hand.antes += _chips(seen, at.antes + seat)
        if seen[at.button + seat]:
            hand.button = seat
        if seat and has(hand.live, seat):
            deepest = max(deepest, _reach(seen, at, seat))
    hand.cap = min(_reach(seen, at, 0), deepest)


@inlined
def _size(fraction: float) -> float:
    """A bet's share of the pot, on a scale that is finest among the usual sizes."""
    return 3 * fraction / (1 + fraction)


@inlined
def _write_streets(seen: Array, at: Record, players: int, hand: Record, out: Array) -> None:
    """Each street's betting in brief. Also finds the villain, and who has yet to act."""
    pot, current_bet, now, raiser = hand.antes, 1.0, 0, 0
    for seat in range(players):
        hand.earlier[seat], hand.bets[seat] = 0, _chips(seen, at.blinds + seat)
        pot, current_bet = pot + hand.bets[seat], max(current_bet, hand.bets[seat])
    hand.answered = hand.raises = hand.villain = 0
    for start in range(at.history, len(seen), ACTION_WIDTH):
        if not 0 < seen[start] <= 1:
            break
        seat, street, kind = read_action(seen, start, players)
        if street != now:
            now, current_bet, hand.answered, hand.raises = street, 0.0, 0, 0
            for each in range(players):
                hand.earlier[each] += hand.bets[each]
                hand.bets[each] = 0
        if kind == FOLDED:
            continue
        total = max(hand.bets[seat], min(_chips(seen, start + 3), hand.cap - hand.earlier[seat]))
        base, other = STREET_FEATURES * street, int(seat > 0)
        if kind == RAISED:
            fraction = max(0.0, total - current_bet) / max(
                pot + current_bet - hand.bets[seat], 1e-3
            )
            out[base + Street.LAST_SIZE + other] = _size(fraction)
            out[base + Street.AGGRESSOR] = 1 - 2 * other
            if other:
                out[base + Street.OTHERS_OVERBET] = math.log(1 + fraction) / 2
            if not hand.raises:
                out[base + Street.FIRST_SIZE] = _size(fraction)
            current_bet, hand.answered, hand.raises = max(current_bet, total), 0, hand.raises + 1
            slot = Street.RAISES
        else:
            slot = Street.CHECKS if kind == CHECKED or not hand.raises else Street.CALLS
        out[base + slot + other] += 1 / (1 + out[base + slot + other])  # each adds less
        if other and has(hand.live, seat):
            raiser, hand.villain = seat if kind == RAISED else raiser, seat
        hand.answered |= 1 << seat
        pot, hand.bets[seat] = pot + total - hand.bets[seat], total
    if not seen[at.street + now]:
        hand.answered = hand.raises = 0
    hand.villain = raiser or hand.villain or next_seat(hand.live, 0)


@inlined
def _between(seats: int, first: int, last: int) -> int:
    """How many of `seats` sit clockwise from `first`, up to and including `last`."""
    after, through = seats >> first + 1 << first + 1, seats & (2 << last) - 1
    return count(after & through if first <= last else after | through)


@inlined
def _write_position(hand: Record, seat: int, out: Array) -> None:
    small = hand.button if count(hand.seated) == 2 else next_seat(hand.seated, hand.button)
    big = next_seat(hand.seated, small)
    out[Position.BUTTON] = seat == hand.button
    out[Position.SMALL_BLIND] = seat == small
    out[Position.BIG_BLIND] = seat == big
    out[Position.EARLINESS] = _LOGS[_between(hand.seated, seat, big)]


@inlined
def _write_players(hand: Record, out: Array) -> None:
    opponents = hand.live & ~1
    behind = _between(opponents & ~hand.all_in, 0, hand.button)
    out[Situation.PLAYERS] = _LOGS[count(hand.seated) - 1] / 2
    out[Situation.OPPONENTS] = _LOGS[count(opponents)]
    out[Situation.MULTIWAY] = count(opponents) > 1
    out[Situation.STILL_TO_ACT] = _LOGS[1 + count(opponents & ~hand.all_in & ~hand.answered)]
    out[Situation.ALL_INS] = _LOGS[1 + count(opponents & hand.all_in)]
    out[Situation.LAST_TO_ACT] = _between(opponents, 0, hand.button) == 0
    out[Situation.OPPONENTS_BEHIND] = _LOGS[1 + behind]
    out[Situation.VILLAIN_BEHIND] = hand.villain <= hand.button
    _write_position(hand, 0, out[Situation.POSITION.value :])
    _write_position(hand, hand.villain, out[Situation.VILLAIN_POSITION.value :])


@inlined
def _write_prices(seen: Array, at: Record, players: int, hand: Record, out: Array) -> None:
    pot, blind = hand.antes, 1.0
    for seat in range(players):
        pot += min(_chips(seen, at.committed + seat), hand.cap)
        blind = max(blind, _chips(seen, at.blinds + seat))
    pot, paid = max(pot, 1e-3), _chips(seen, at.committed)
    call = max(0.0, min(_chips(seen, at.to_call), hand.cap - paid))
    stack = min(hand.cap, _DEEPEST + paid + call)
    behind = max(0.0, stack - paid - call)
    with_villain = max(0.0, min(stack, _reach(seen, at, hand.villain)) - paid - call)
    out[Situation.POT] = math.log(pot) / 2 - 1
    out[Situation.FACING_BET] = seen[at.to_call] > 0
    out[Situation.FACING_RAISE] = hand.raises > 1
    out[Situation.FACING_RERAISE] = hand.raises > 2
    out[Situation.POT_ODDS] = 4 * call / (pot + call)
    if call > 0:
        bet = math.log2(call / max(pot - call, 0.5))
        write_ramps(bet * 0.8 + 2, BET_RAMPS, out[Situation.BET_RAMPS.value :])
    depth = math.log(1 + behind / (pot + call))
    out[Situation.STACK_TO_POT] = depth / 2 - 1
    out[Situation.COMMITMENT] = (pot + call) / (pot + call + 2 * behind)
    write_ramps(depth * 1.25, DEPTH_RAMPS, out[Situation.DEPTH_RAMPS.value :])
    if with_villain != behind:
        depth = math.log(1 + with_villain / (pot + call))
    out[Situation.VILLAIN_STACK_TO_POT] = depth / 2 - 1
    out[Situation.EFFECTIVE_STACK] = math.log(min(stack, _DEEPEST) / 100 + 0.01) / 2
    out[Situation.SHORT_STACK] = 20 / (stack + 5)
    out[Situation.CALL_ENDS_BETTING] = behind < 1e-5 * stack
    cover = _reach(seen, at, 0) / max(hand.cap, 1e-3)
    if cover > 1:
        out[Situation.COVERS] = min(1.0, math.log(cover))
    if hand.antes or blind > 1:
        out[Situation.ANTES] = math.log1p(hand.antes)
        out[Situation.STRADDLE] = min(2.0, math.log(blind))
    if seen[at.min_raise] > 0:
        extra = _chips(seen, at.min_raise) - _chips(seen, at.bets) - call
        out[Situation.MAY_RAISE] = 1
        out[Situation.MIN_RAISE] = _size(max(0.0, min(extra, behind)) / (pot + call))


@compiled
def write_betting(seen: Array, at: Record, players: int, hand: Record, out: Array) -> None:
    """Fills the zeroed situation and streets of a row of features. `hand` is a spare READING."""
    _read_seats(seen, at, players, hand)
    _write_streets(seen, at, players, hand, out[STREETS_START:])
    situation = out[SITUATION_START:]
    for street in range(4):
        situation[Situation.STREET_ONE_HOT + street] = seen[at.street + street]
    _write_players(hand, situation)
    _write_prices(seen, at, players, hand, situation)
