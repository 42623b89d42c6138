"""Entry points for one table. `rules` and `table` are arrays of one record.

Those that change the hand return the new actor, which saves Python a look at the record.
"""

from holdem_env.engine.betting import check_or_fold
from holdem_env.engine.dealing import deal_around_fixed, hide_cards
from holdem_env.engine.encoding import write_observation, write_state
from holdem_env.engine.jit import compiled
from holdem_env.engine.menu import move_of, offered, resolve, write_mask
from holdem_env.engine.play import act, deal_next, seat_players, start_hand
from holdem_env.engine.state import NO_MOVE, Array
from holdem_env.engine.stream import branch

REFUSED = -2


@compiled
def begin(rules: Array, table: Array, stacks: Array, cards: Array, seed: int, button: int) -> int:
    r, t = rules[0], table[0]
    t.stream, t.button = branch(seed, 0), button
    for place in range(len(cards)):
        t.cards[place] = cards[place]
    seat_players(r, t, stacks)
    deal_around_fixed(r, t)
    start_hand(r, t)
    return t.actor


@compiled
def follow(rules: Array, table: Array, previous: Array, stacks: Array) -> int:
    t, before = table[0], previous[0]
    t.stream, t.hand_number = before.stream, before.hand_number
    t.button, t.big_blind_seat = before.button, before.big_blind_seat
    deal_next(rules[0], t, stacks)
    return t.actor


@compiled
def step(rules: Array, table: Array, sizes: Array, action: int, raise_to: int) -> int:
    t = table[0]
    move = resolve(t, sizes, offered(t, sizes), action, raise_to)
    if move == NO_MOVE:
        return REFUSED
    act(rules[0], t, move)
    return t.actor


@compiled
def fallback(table: Array) -> int:
    return check_or_fold(table[0])


@compiled
def moves(table: Array, sizes: Array, out: Array) -> None:
    actions = offered(table[0], sizes)
    for action in range(len(out)):
        out[action] = move_of(table[0], sizes, action) if actions >> action & 1 else NO_MOVE


@compiled
def observe(rules: Array, table: Array, sizes: Array, seat: int, out: Array, mask: Array) -> None:
    t = table[0]
    write_observation(rules[0], t, seat, out)
    write_mask(offered(t, sizes) if seat == t.actor else 0, mask)


@compiled
def state(rules: Array, table: Array, out: Array) -> None:
    write_state(rules[0], table[0], out)


@compiled
def rewards(table: Array, out: Array) -> None:
    for seat in range(len(out)):
        out[seat] = table[0].seats[seat].reward


@compiled
def resample(rules: Array, table: Array, viewer: int, seed: int) -> None:
    r, t = rules[0], table[0]
    # A branch of its own, or the seed that dealt the hand would deal the hidden cards back.
    t.stream = branch(seed, -1)
    hide_cards(r, t, viewer)
    deal_around_fixed(r, t)
