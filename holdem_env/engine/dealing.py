"""Deals the cards. All of a hand's cards are drawn before any action, so play cannot move them."""

from holdem_env.engine.bits import has
from holdem_env.engine.jit import compiled, inlined
from holdem_env.engine.ranking import card_bit
from holdem_env.engine.state import BOARD, BURNS, UNKNOWN, Record
from holdem_env.engine.stream import below, branch


@inlined
def board_size(street: int) -> int:
    return street + 2 if street else 0


@inlined
def hole_set(t: Record, seat: int) -> int:
    return card_bit(t.cards[2 * seat]) | card_bit(t.cards[2 * seat + 1])


@inlined
def board_set(t: Record, size: int) -> int:
    cards = 0
    for place in range(BOARD, BOARD + size):
        cards |= card_bit(t.cards[place])
    return cards


@inlined
def draw(record: Record, used: int) -> int:
    """A uniform card from outside the set `used`."""
    while True:
        card = below(record, 52)
        if not used & card_bit(card):
            return card


@inlined
def _fill(t: Record, start: int, stop: int, used: int) -> int:
    for place in range(start, stop):
        if t.cards[place] == UNKNOWN:
            card = draw(t, used)
            t.cards[place] = card
            used |= card_bit(card)
    return used


@inlined
def clear_cards(t: Record) -> None:
    for place in range(BURNS + 3):
        t.cards[place] = UNKNOWN


@compiled
def deal_cards(r: Record, t: Record, fixed: int) -> None:
    """Draws every UNKNOWN card for the table's hand number. `fixed` is the set of the others."""
    t.random = branch(t.stream, t.hand_number)
    used = _fill(t, 0, 2 * r.num_players, fixed)
    _fill(t, BOARD, BURNS + 3, used)


@compiled
def deal_around_fixed(r: Record, t: Record) -> None:
    fixed = 0
    for card in t.cards:
        fixed |= card_bit(card)
    deal_cards(r, t, fixed)


@compiled
def hide_cards(r: Record, t: Record, viewer: int) -> None:
    """Makes every card that `viewer` cannot see UNKNOWN."""
    for seat in range(r.num_players):
        if seat != viewer and not has(t.shown, seat):
            t.cards[2 * seat] = t.cards[2 * seat + 1] = UNKNOWN
    for place in range(BOARD + board_size(t.street), BURNS + 3):
        t.cards[place] = UNKNOWN
