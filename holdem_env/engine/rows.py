"""Entry points for chosen rows of an array of tables. Outputs have a line for each row."""

from holdem_env.arrays import Array
from holdem_env.engine.betting import is_legal
from holdem_env.engine.dealing import deal_around_fixed
from holdem_env.engine.encoding import write_observation, write_state
from holdem_env.engine.jit import threaded
from holdem_env.engine.menu import move_of, offered, write_mask
from holdem_env.engine.play import act, deal_hand, deal_next, seat_players, start_hand
from holdem_env.engine.state import NO_MOVE, NOBODY
from holdem_env.engine.stream import branch


@threaded
def deal(
    rules: Array, tables: Array, rows: Array, stacks: Array, seed: int, deals: Array, button: int
) -> None:
    for line, row in enumerate(rows):
        t = tables[row]
        t.stream, t.hand_number, t.button = branch(seed, deals[line]), 0, button
        seat_players(rules[0], t, stacks[row])
        deal_hand(rules[0], t)


@threaded
def deal_again(rules: Array, tables: Array, rows: Array, stacks: Array) -> None:
    for row in rows:
        deal_next(rules[0], tables[row], stacks[row])


@threaded
def observe(rules: Array, tables: Array, rows: Array, seats: Array, out: Array) -> None:
    for line, row in enumerate(rows):
        write_observation(rules[0], tables[row], seats[line], out[line])


@threaded
def states(rules: Array, tables: Array, rows: Array, out: Array) -> None:
    for line, row in enumerate(rows):
        write_state(rules[0], tables[row], out[line])


@threaded
def menu(tables: Array, rows: Array, sizes: Array, masks: Array, moves: Array) -> None:
    for line, row in enumerate(rows):
        t = tables[row]
        write_mask(offered(t, sizes), masks[line])
        for action in range(moves.shape[1]):
            moves[line, action] = move_of(t, sizes, action) if masks[line, action] else NO_MOVE


@threaded
def play(rules: Array, tables: Array, rows: Array, moves: Array) -> int:
    """Plays every move and returns -1, or plays none and returns the first illegal line."""
    for line, row in enumerate(rows):
        if not is_legal(tables[row], moves[line]):
            return line
    for line, row in enumerate(rows):
        act(rules[0], tables[row], moves[line])
    return -1


@threaded
def restart(
    rules: Array, tables: Array, rows: Array, stacks: Array, cards: Array, button: int, given: Array
) -> None:
    """Replaces the hands just dealt: with the `given` record if any, and with these cards."""
    r = rules[0]
    for row in rows:
        t = tables[row]
        if len(given):
            stream, hand_number = t.stream, t.hand_number  # the table's later deals stay its own
            tables[row] = given[0]
            t.stream, t.hand_number, t.mucks = stream, hand_number, 0
        else:
            seat_players(r, t, stacks[row])
            t.button = t.button if button == NOBODY else button
            start_hand(r, t)
        for place, card in enumerate(cards):
            t.cards[place] = card
        deal_around_fixed(r, t)
