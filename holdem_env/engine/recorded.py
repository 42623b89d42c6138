"""Entry points for recorded hands: what card rooms allow, and our own tables do not offer.

`rules` and `table` are the bytes of one record, as in `single`. Those that play return the actor.
"""

from holdem_env.arrays import Array
from holdem_env.engine.betting import apply_move, next_to_act, offer
from holdem_env.engine.bits import count, has, reader
from holdem_env.engine.jit import compiled
from holdem_env.engine.play import act
from holdem_env.engine.pots import payoff, settle
from holdem_env.engine.single import REFUSED
from holdem_env.engine.state import FOLD, NOBODY, RULES, TABLE

_rules, _table = reader(RULES), reader(TABLE)


@compiled
def open_after(rules: Array, table: Array, seat: int) -> None:
    """Gives the first turn to the player after `seat`, whoever posted last."""
    r, t = _rules(rules), _table(table)
    if not t.forced:
        offer(r, t, next_to_act(r, t, seat))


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
        harmless = most <= t.price or most <= move < t.raise_min
        if not (harmless and t.price < move <= player.stack + player.bet):
            return REFUSED
    act(_rules(rules), t, move)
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
def pay(rules: Array, table: Array, won: Array) -> None:
    """Replaces what each seat won in a settled hand."""
    r, t = _rules(rules), _table(table)
    for seat in range(r.num_players):
        t.seats[seat].stack += won[seat] - t.seats[seat].won
        t.seats[seat].won = won[seat]
        t.seats[seat].reward = payoff(t, seat) / r.reward_unit
