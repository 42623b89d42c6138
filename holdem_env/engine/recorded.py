"""Entry points for recorded hands: what card rooms and the ACPC's dealer allow, and we do not.

`rules` and `table` are the bytes of one record, as in `single`. Those that play return the actor.
"""

from holdem_env.arrays import Array
from holdem_env.engine.betting import apply_move, logged, next_to_act, offer
from holdem_env.engine.bits import count, has, reader
from holdem_env.engine.jit import compiled
from holdem_env.engine.play import act
from holdem_env.engine.pots import build_pots, payoff, settle, take_rake
from holdem_env.engine.single import REFUSED
from holdem_env.engine.state import (
    FIXED_LIMIT,
    FOLD,
    LOG_SIZE,
    NO_LIMIT,
    NOBODY,
    RAISED,
    RULES,
    TABLE,
    Record,
)

_rules, _table = reader(RULES), reader(TABLE)


@compiled
def open_after(rules: Array, table: Array, seat: int) -> int:
    """Gives the first turn to the player after `seat`, whoever posted last. Returns the actor."""
    r, t = _rules(rules), _table(table)
    if not t.forced:
        offer(r, t, next_to_act(r, t, seat))
    return t.actor


@compiled
def reach(rules: Array, table: Array) -> int:
    """The highest street total that an opponent of the actor has made, or could."""
    r, t = _rules(rules), _table(table)
    most = 0
    for seat in range(r.num_players):
        if seat != t.actor and has(t.live, seat):
            most = max(most, t.seats[seat].stack + t.seats[seat].bet)
    return most


@compiled
def step(rules: Array, table: Array, move: int) -> int:
    """Plays a free fold, a short raise that covers every opponent, or one that none can call."""
    t = _table(table)
    if move != FOLD:
        most, player = reach(rules, table), t.seats[t.actor]
        harmless = most <= t.current_bet or most <= move < t.raise_min
        if not (harmless and t.current_bet < move <= player.stack + player.bet):
            return REFUSED
    act(_rules(rules), t, move)
    return t.actor


@compiled
def limit_raise(table: Array) -> int:
    """The total of a fixed-limit raise by the actor, or of their all-in if that is less."""
    t = _table(table)
    return min(t.current_bet + t.full_raise, t.seats[t.actor].stack + t.seats[t.actor].bet)


@compiled
def _dealers_least_raise(r: Record, t: Record) -> int:
    """Each raise of the street could be matched, so a short all-in need not lift the minimum."""
    price = 0
    for position in range(0 if t.street else r.num_players):
        price = max(price, r.blinds[position])
    least = price + r.bet_sizes[t.street]
    for index in range(max(0, t.num_actions - LOG_SIZE), t.num_actions):
        _, street, kind, total = logged(t, index)
        if street == t.street and kind == RAISED:
            least, price = max(least, 2 * total - price), total
    return least


@compiled
def dealers_step(rules: Array, table: Array, move: int) -> int:
    """Plays a raise or a fold that the ACPC's dealer allows.

    There anyone may raise while a second player has chips. In fixed limit that goes even for a
    stack that does not cover the price, which then falls to it: who has bet more takes the
    difference back with a call, or folds.
    """
    r, t = _rules(rules), _table(table)
    if t.actor == NOBODY or t.forced:
        return REFUSED
    all_in = t.seats[t.actor].stack + t.seats[t.actor].bet
    if move == FOLD:
        allowed = t.call_amount != 0
    elif count(t.active) < 2 or t.raises >= r.caps[t.street]:
        allowed = False
    elif r.betting == FIXED_LIMIT:
        allowed = move == limit_raise(table)
    else:
        least = max(t.current_bet + 1, min(_dealers_least_raise(r, t), all_in))
        allowed = r.betting == NO_LIMIT and least <= move <= all_in
    if not allowed:
        return REFUSED
    act(r, t, move)
    return t.actor


@compiled
def fold_unasked(rules: Array, table: Array, seat: int, street: int) -> int:
    """Folds a player who has no decision left. A settled hand is settled anew from `street`."""
    r, t = _rules(rules), _table(table)
    actor = t.actor
    if actor == NOBODY:
        t.street, t.shown = street, 0
        for other in range(r.num_players):
            t.seats[other].stack -= t.seats[other].won
            t.seats[other].won = 0
    t.actor = seat
    apply_move(t, FOLD)
    t.actor = actor
    if actor == NOBODY or count(t.live) == 1:
        settle(r, t)
    return t.actor


@compiled
def raked_pots(rules: Array, table: Array, rake: int) -> None:
    """Fills in the record's pots, less their parts of this rake."""
    build_pots(_rules(rules), _table(table))
    take_rake(_table(table), rake)


@compiled
def pay(rules: Array, table: Array, won: Array) -> None:
    """Replaces what each seat won in a settled hand."""
    r, t = _rules(rules), _table(table)
    for seat in range(r.num_players):
        t.seats[seat].stack += won[seat] - t.seats[seat].won
        t.seats[seat].won = won[seat]
        t.seats[seat].reward = payoff(t, seat) / r.reward_unit
