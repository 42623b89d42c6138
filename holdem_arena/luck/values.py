"""Guesses at what a position is worth, given every hole card and the board so far.

They only ever enter a result in terms whose mean is zero, so a poor guess widens an interval
and cannot bias a result.
"""

import numpy as np

from holdem_env.engine.bits import count, has
from holdem_env.engine.dealing import board_set, board_size, draw, hole_set
from holdem_env.engine.jit import compiled, inlined
from holdem_env.engine.ranking import card_bit, strength
from holdem_env.engine.state import CALL, FOLD, MAX_PLAYERS, Array, Record

# One line of play: a real hand, or a side line that branched off from one.
LINE = np.dtype(
    [
        ("weight", "f8"),  # what its result counts for
        ("hand", "i8"),  # the real hand that it belongs to
        ("choices", "i8"),  # the stream for sampling actions
        ("random", "i8"),  # the stream for everything else
        ("move", "i8"),  # the latest one
        ("shares", "f8", MAX_PLAYERS),  # each seat's expected share of the pot at a showdown
        ("scratch", "i8", MAX_PLAYERS),
    ],
    align=True,
)


@inlined
def _add_showdown(r: Record, t: Record, line: Record, board: int) -> None:
    best, winners = -1, 0
    for seat in range(r.num_players):
        if has(t.live, seat):
            value = strength(board | line.scratch[seat])
            winners = (0 if value > best else winners) | (value >= best) << seat
            best = max(best, value)
    share = 1 / count(winners)
    for seat in range(r.num_players):
        line.shares[seat] += has(winners, seat) * share


@compiled
def estimate_shares(r: Record, t: Record, line: Record, street: int, samples: int) -> None:
    """Sets the line's shares as of `street`, without a look at the cards that really follow."""
    missing = board_size(r.streets - 1) - board_size(street)
    used = board = board_set(t, board_size(street))
    for seat in range(r.num_players):
        line.shares[seat], line.scratch[seat] = 0, hole_set(t, seat)
        used |= line.scratch[seat]
    every_river = missing == 1 and samples > 30
    boards = 0
    for trial in range(52 if every_river else samples if missing else 1):
        rest = 0
        for _ in range(missing):
            rest |= card_bit(trial if every_river else draw(line, used | rest))
        if not rest & used:
            _add_showdown(r, t, line, board | rest)
            boards += 1
    for seat in range(r.num_players):
        line.shares[seat] /= boards


@inlined
def _stake(t: Record, seat: int, contenders: int, price: int) -> int:
    player = t.seats[seat]
    return player.committed + has(contenders, seat) * min(price - player.bet, player.stack)


@inlined
def _called(r: Record, t: Record, contenders: int, price: int) -> tuple[int, float, int]:
    """The most that a player puts in, the pot, and the chips that could still be bet after it."""
    largest = second = deepest = behind = 0
    for seat in range(r.num_players):
        stake = _stake(t, seat, contenders, price)
        largest, second = max(largest, stake), max(second, min(largest, stake))
        left = has(contenders, seat) * (t.seats[seat].stack + t.seats[seat].committed - stake)
        deepest, behind = max(deepest, left), max(behind, min(deepest, left))
    pot = 0.0
    for seat in range(r.num_players):
        pot += min(_stake(t, seat, contenders, price), second) + t.seats[seat].ante
    return second, pot, behind


@inlined
def _at_stake(pot: float, behind: int, rounds: int, K) -> float:
    """The chips that ride on the cards: the pot, and some of what later rounds will add."""
    return pot + min(pot * K[0] * rounds, behind * K[1])


@compiled
def riding_on_cards(r: Record, t: Record, K) -> float:
    """What a change in the shares is worth at the start of a betting round."""
    _, pot, behind = _called(r, t, t.live, t.price)
    return _at_stake(pot, behind, r.streets - t.street, K)


@inlined
def _ends_betting(t: Record, move: int) -> bool:
    return move <= FOLD and t.waiting == 1 << t.actor


@compiled
def doubt(r: Record, t: Record, move: int, K) -> float:
    """About how many chips the guess at a move's value may be out by."""
    contenders = t.live & ~((move == FOLD) << t.actor)
    _, pot, behind = _called(r, t, contenders, max(move, t.price))
    settled = _ends_betting(t, move) and t.street + 1 == r.streets
    if settled or count(contenders) == 1:
        return 0.02 * pot
    if _ends_betting(t, move) and not behind:
        return K[7] * pot
    return pot + min(pot * K[2] * (r.streets - t.street), behind * K[3])


@compiled
def add_move_value(
    r: Record, t: Record, line: Record, move: int, scale: float, out: Array, K
) -> None:
    """Adds `scale` times each seat's net chips if the move is called, or perhaps wins outright."""
    contenders = t.live & ~((move == FOLD) << t.actor)
    price = max(move, t.price)
    most, pot, behind = _called(r, t, contenders, price)
    at_stake = _at_stake(pot, behind, r.streets - t.street - _ends_betting(t, move), K)
    total, even = 0.0, 1 / count(contenders)
    for seat in range(r.num_players):
        total += has(contenders, seat) * (line.shares[seat] + 1e-9)
    steals = 0.0
    if move not in (FOLD, CALL):
        # Players fold more often the larger the bet and the further they are behind.
        size = 1 - (t.pot + t.call_amount) / pot
        steals = min(
            max(size * (K[4] + K[5] * line.shares[t.actor]) + K[6] * line.shares[t.actor], 0.0), 1.0
        )
    for seat in range(r.num_players):
        player = t.seats[seat]
        edge = (line.shares[seat] + 1e-9) / total - even
        called = has(contenders, seat) * (even * pot + edge * at_stake)
        called -= min(_stake(t, seat, contenders, price), most)
        stolen = (seat == t.actor) * t.pot - player.committed
        out[seat] += scale * (called + steals * (stolen - called) - player.ante)
