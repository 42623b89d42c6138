"""Entry points for one table. `rules` and `table` are the bytes of one record, which Numba
takes from Python several times faster than a record.

Those that change the hand return the new actor, which saves Python a look at the record.
"""

from holdem_env.arrays import Array
from holdem_env.engine.betting import check_or_fold
from holdem_env.engine.bits import reader
from holdem_env.engine.dealing import board_set, board_size, deal_around_fixed, hide_cards
from holdem_env.engine.encoding import write_observation, write_state
from holdem_env.engine.jit import compiled
from holdem_env.engine.menu import move_of, offered, resolve, write_mask
from holdem_env.engine.play import act, deal_next, seat_players, start_hand
from holdem_env.engine.pots import build_pots, pot_winners
from holdem_env.engine.state import NO_MOVE, RULES, TABLE
from holdem_env.engine.stream import branch

REFUSED = -2

_rules, _table = reader(RULES), reader(TABLE)


@compiled
def begin(rules: Array, table: Array, stacks: Array, cards: Array, seed: int, button: int) -> int:
    r, t = _rules(rules), _table(table)
    t.stream, t.button = branch(seed, 0), button
    for place in range(len(cards)):
        t.cards[place] = cards[place]
    seat_players(r, t, stacks)
    deal_around_fixed(r, t)
    start_hand(r, t)
    return t.actor


@compiled
def follow(rules: Array, table: Array, previous: Array, stacks: Array) -> int:
    t, before = _table(table), _table(previous)
    t.stream, t.hand_number = before.stream, before.hand_number
    t.button, t.big_blind_seat = before.button, before.big_blind_seat
    deal_next(_rules(rules), t, stacks)
    return t.actor


@compiled
def step(rules: Array, table: Array, sizes: Array, action: int, raise_to: int) -> int:
    t = _table(table)
    move = resolve(t, sizes, offered(t, sizes), action, raise_to)
    if move == NO_MOVE:
        return REFUSED
    act(_rules(rules), t, move)
    return t.actor


@compiled
def fallback(table: Array) -> int:
    return check_or_fold(_table(table))


@compiled
def moves(table: Array, sizes: Array, out: Array) -> None:
    actions = offered(_table(table), sizes)
    for action in range(len(out)):
        out[action] = move_of(_table(table), sizes, action) if actions >> action & 1 else NO_MOVE


@compiled
def observe(rules: Array, table: Array, sizes: Array, seat: int, out: Array, mask: Array) -> None:
    t = _table(table)
    write_observation(_rules(rules), t, seat, out)
    write_mask(offered(t, sizes) if seat == t.actor else 0, mask)


@compiled
def state(rules: Array, table: Array, out: Array) -> None:
    write_state(_rules(rules), _table(table), out)


@compiled
def pots(rules: Array, table: Array) -> None:
    """Fills in the record's pots as they stand."""
    build_pots(_rules(rules), _table(table))


@compiled
def winners(table: Array, contenders: int) -> int:
    """Which of these seats win a pot that they contend for in a finished hand."""
    t = _table(table)
    return pot_winners(t, contenders, board_set(t, board_size(t.street)))


@compiled
def resample(rules: Array, table: Array, viewer: int, seed: int) -> None:
    r, t = _rules(rules), _table(table)
    # A branch of its own, or the seed that dealt the hand would deal the hidden cards back.
    t.stream = branch(seed, -1)
    hide_cards(r, t, viewer)
    deal_around_fixed(r, t)
