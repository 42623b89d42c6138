"""Guesses at what a position is worth, given every hole card and the board so far.

They only ever enter a result in terms whose mean is zero, so a poor guess widens an interval
and cannot bias a result. The constants are those that gave the narrowest intervals between
trained no-limit agents.
"""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.game.check_down import add_check_down
from holdem_env.kernels import CALL, FOLD, Record, build_pots, compiled, count, has, inlined
from holdem_env.limits import MAX_PLAYERS

# One line of play: a real hand, or a side line that branched off from one.
LINE = np.dtype(
    [
        ("weight", "f8"),  # what its result counts for
        ("hand", "i8"),  # the real hand that it belongs to
        ("choices", "i8"),  # the stream for sampling actions
        ("random", "i8"),  # the stream for everything else
        ("move", "i8"),  # the latest one
        ("shares", "f8", MAX_PLAYERS),  # each seat's expected share of the pot at a showdown
    ],
    align=True,
)
_TINY = 1e-9  # so that players who are all drawing dead to one who folds share the pot


@inlined
def _contested_pots(r: Record, t: Record) -> int:
    """Builds the pots and returns their number. A bet that nobody has answered joins the last."""
    build_pots(r, t)
    last = t.num_pots - 1
    if last and count(t.pot_contenders[last]) < 2:
        t.pot_sizes[last - 1] += t.pot_sizes[last]
        return last
    return last + 1


@compiled
def estimate_shares(r: Record, t: Record, line: Record, street: int, samples: int) -> None:
    """Sets the line's shares as of `street`, without a look at the cards that really follow."""
    for seat in range(r.num_players):
        line.shares[seat] = 0
    start = line.random
    for pot in range(_contested_pots(r, t)):
        line.random, part = start, t.pot_sizes[pot] / t.pot  # every pot on the same boards
        add_check_down(r, t, street, t.pot_contenders[pot], part, samples, line, line.shares)


@inlined
def _stake(t: Record, seat: int, contenders: int, current_bet: int) -> int:
    player = t.seats[seat]
    return player.committed + has(contenders, seat) * min(current_bet - player.bet, player.stack)


@inlined
def _called(r: Record, t: Record, contenders: int, current_bet: int) -> tuple[int, float, int]:
    """The most that a player puts in, the pot, and the chips that could still be bet after it."""
    largest = second = deepest = behind = 0
    for seat in range(r.num_players):
        stake = _stake(t, seat, contenders, current_bet)
        largest, second = max(largest, stake), max(second, min(largest, stake))
        left = has(contenders, seat) * (t.seats[seat].stack + t.seats[seat].committed - stake)
        deepest, behind = max(deepest, left), max(behind, min(deepest, left))
    pot = 0.0
    for seat in range(r.num_players):
        pot += min(_stake(t, seat, contenders, current_bet), second) + t.seats[seat].ante
    return second, pot, behind


@inlined
def _at_stake(pot: float, behind: int, rounds: int) -> float:
    """The chips that ride on the cards: the pot, and some of what later rounds will add."""
    return pot + min(0.45 * pot * rounds, 0.5 * behind)


@inlined
def _doubt(pot: float, behind: int) -> float:
    """About how many chips a guess may be out by. Deep stacks make a small pot less sure."""
    return pot + 0.5 * (pot * min(behind, 100 * pot)) ** 0.5


@compiled
def riding_on_cards(r: Record, t: Record) -> tuple[float, float]:
    """As a betting round opens: what a change in the shares is worth, and the chips in doubt."""
    _, pot, behind = _called(r, t, t.live, t.current_bet)
    return _at_stake(pot, behind, r.streets - t.street), _doubt(pot, behind)


@inlined
def _contenders(t: Record, move: int) -> int:
    return t.live & ~((move == FOLD) << t.actor)


@inlined
def _ends_round(t: Record, move: int) -> bool:
    return move in (FOLD, CALL) and t.waiting == 1 << t.actor


@compiled
def move_doubt(r: Record, t: Record, move: int) -> float:
    _, pot, behind = _called(r, t, _contenders(t, move), max(move, t.current_bet))
    if _ends_round(t, move) and not (behind and t.street + 1 < r.streets):
        return 0.5 * pot
    return _doubt(pot, behind)


@compiled
def add_move_value(r: Record, t: Record, line: Record, move: int, scale: float, out: Array) -> None:
    """Adds `scale` times each seat's net chips if the move is called, or perhaps wins outright."""
    contenders, current_bet = _contenders(t, move), max(move, t.current_bet)
    most, pot, behind = _called(r, t, contenders, current_bet)
    at_stake = _at_stake(pot, behind, r.streets - t.street - _ends_round(t, move))
    total, even = 0.0, 1 / count(contenders)
    for seat in range(r.num_players):
        total += has(contenders, seat) * (line.shares[seat] + _TINY)
    steals = 0.0
    if move not in (FOLD, CALL):
        # Players fold more often the larger the bet and the further they are behind.
        size = 1 - (t.pot + t.call_amount) / pot
        steals = min(max(size * (0.4 + line.shares[t.actor]), 0.0), 1.0)
    for seat in range(r.num_players):
        player = t.seats[seat]
        edge = (line.shares[seat] + _TINY) / total - even
        called = has(contenders, seat) * (even * pot + edge * at_stake)
        called -= min(_stake(t, seat, contenders, current_bet), most) + player.ante
        stolen = (seat == t.actor) * t.pot - player.committed - player.ante
        out[seat] += scale * (called + steals * (stolen - called))
