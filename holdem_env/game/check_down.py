"""Check-down equity: each seat's share of a pot, were the board dealt out with no more bets."""

from holdem_env.arrays import Array
from holdem_env.engine.bits import count
from holdem_env.engine.dealing import board_set, board_size, draw, hole_set
from holdem_env.engine.jit import inlined
from holdem_env.engine.ranking import card_bit
from holdem_env.engine.showdown import add_shares
from holdem_env.engine.state import Record

_ENOUGH_FOR_EVERY_RIVER = 30  # samples


@inlined
def add_check_down(
    r: Record,
    t: Record,
    street: int,
    contenders: int,
    pot: float,
    samples: int,
    stream: Record,
    shares: Array,
) -> None:
    """Adds to `shares` what each contender expects of `pot`, given all hole cards, as of `street`.

    Boards are drawn from `stream`, any record with a `random` field, and never are the hand's own.
    """
    board = board_set(t, board_size(street))
    used = board | r.barred
    for seat in range(r.num_players):
        used |= hole_set(t, seat)
    missing = board_size(r.streets - 1) - board_size(street)
    if missing == 1 and samples > _ENOUGH_FOR_EVERY_RIVER:
        part = pot / (52 - count(used))
        for card in range(52):
            if not used & card_bit(card):
                add_shares(t.cards, contenders, board | card_bit(card), part, shares)
        return
    boards = samples if missing else 1
    for _ in range(boards):
        rest = 0
        for _ in range(missing):
            rest |= card_bit(draw(stream, used | rest))
        add_shares(t.cards, contenders, board | rest, pot / boards, shares)
