"""Who wins at a showdown. `hole_cards` holds two card numbers a seat, as TABLE.cards does."""

from holdem_env.arrays import Array
from holdem_env.engine.bits import count, lowest, wide
from holdem_env.engine.jit import inlined
from holdem_env.engine.ranking import card_bit, strength


@inlined
def best_hands(hole_cards: Array, contenders: int, board: int) -> int:
    """The set of contenders whose hands are the strongest on this board."""
    best, winners, left = -1, 0, wide(contenders)
    while left:
        seat = lowest(left)
        value = strength(
            board | card_bit(hole_cards[2 * seat]) | card_bit(hole_cards[2 * seat + 1])
        )
        winners = (0 if value > best else winners) | (value >= best) << seat
        best, left = max(best, value), left & left - 1
    return winners


@inlined
def add_shares(hole_cards: Array, contenders: int, board: int, pot: float, shares: Array) -> None:
    """Adds to each seat's entry its even share of `pot`, if it has a best hand."""
    winners = best_hands(hole_cards, contenders, board)
    share = pot / count(winners)
    while winners:
        shares[lowest(winners)] += share
        winners &= winners - 1
