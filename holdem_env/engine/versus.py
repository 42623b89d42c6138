"""Entry points for tables at which seat 0 is a learner and the other seats are opponents."""

from holdem_env.arrays import Array
from holdem_env.engine.betting import check_or_fold
from holdem_env.engine.bits import count, lowest
from holdem_env.engine.encoding import write_observation
from holdem_env.engine.jit import threaded
from holdem_env.engine.menu import move_of, offered, resolve, write_mask
from holdem_env.engine.play import act, deal_next
from holdem_env.engine.state import NO_MOVE, NOBODY
from holdem_env.engine.stream import below

_ONLY_CHECK = 0b10


@threaded
def choose(
    tables: Array, sizes: Array, actions: Array, raises: Array, moves: Array, illegal: Array
) -> None:
    """The learner's moves. A hand that ended without the learner takes only the forced check."""
    for row in range(len(tables)):
        t = tables[row]
        menu = _ONLY_CHECK if t.actor == NOBODY else offered(t, sizes)
        move = resolve(t, sizes, menu, actions[row], raises[row])
        illegal[row] = move == NO_MOVE
        moves[row] = check_or_fold(t) if move == NO_MOVE else move


@threaded
def play(rules: Array, tables: Array, moves: Array, playing: Array) -> None:
    for row in range(len(tables)):
        if playing[row] and tables[row].actor != NOBODY:
            act(rules[0], tables[row], moves[row])


@threaded
def play_at_random(rules: Array, tables: Array, sizes: Array, stream: Array) -> None:
    """Plays the opponents uniformly over their masks, until the learner's turn or the end."""
    for row in range(len(tables)):
        t = tables[row]
        while t.actor > 0:
            menu = offered(t, sizes)
            for _ in range(below(stream[0], count(menu))):
                menu &= menu - 1
            act(rules[0], t, move_of(t, sizes, lowest(menu)))


@threaded
def observe(rules: Array, tables: Array, sizes: Array, observations: Array, masks: Array) -> None:
    for row in range(len(tables)):
        t = tables[row]
        write_observation(rules[0], t, 0, observations[row])
        write_mask(_ONLY_CHECK if t.actor == NOBODY else offered(t, sizes), masks[row])


@threaded
def step_and_deal(
    rules: Array,
    tables: Array,
    sizes: Array,
    stacks: Array,
    dealt_stacks: Array,
    stream: Array,
    moves: Array,
    playing: Array,
    rewards: Array,
    dones: Array,
    finals: Array,
    observations: Array,
    masks: Array,
) -> None:
    """A whole step against random opponents, after which every table has a hand in play.

    Each hand that ends takes the next line of `finals` for the learner's last look at it.
    """
    r, ended = rules[0], 0
    play(rules, tables, moves, playing)
    play_at_random(rules, tables, sizes, stream)
    for row in range(len(tables)):
        t = tables[row]
        rewards[row], dones[row] = t.seats[0].reward, t.actor == NOBODY
        if t.actor == NOBODY:
            write_observation(r, t, 0, finals[ended])
            deal_next(r, t, stacks[row])
            for seat in range(r.num_players):
                dealt_stacks[row, seat] = stacks[row, seat]
            ended += 1
    play_at_random(rules, tables, sizes, stream)
    observe(rules, tables, sizes, observations, masks)
