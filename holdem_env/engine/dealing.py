"""Deals the cards. All of a hand's cards are drawn before any action, so play cannot move them."""

from itertools import combinations

import numpy as np

from holdem_env.engine.bits import count, has, lowest
from holdem_env.engine.jit import compiled, inlined
from holdem_env.engine.ranking import card_bit
from holdem_env.engine.state import BOARD, BURNS, UNKNOWN, Record
from holdem_env.engine.stream import advanced, below, branch, fraction, number_at

_HOLDINGS = np.array(list(combinations(range(52), 2)), np.uint8)
_MOST_DRAWS = 100_000  # of an endgame's hole cards. Only stand-in cards can block them all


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
def _places(r: Record) -> int:
    """The set of places in a table's `cards` that are dealt to."""
    return (1 << 2 * r.num_players) - 1 | (1 << BURNS + 3) - (1 << BOARD)


@compiled
def _fill(t: Record, places: int, used: int) -> None:
    """Draws a card for each of these places in turn. `used` has a bit for each card number."""
    state = branch(t.stream, t.hand_number)
    while places:
        state = advanced(state)
        card = t.cards[lowest(places) & 31] = number_at(state, 52)
        # A used card leaves its place to be drawn again, without a branch to mispredict.
        places &= places - 1 + has(used, card)
        used |= 1 << card
    t.random = state


@inlined
def _draw_holding(r: Record, t: Record, seat: int) -> None:
    sums, drawn = r.ranges[int(seat == t.button)], fraction(t)
    low, high = 0, len(sums) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if drawn < sums[middle] else (middle + 1, high)
    t.cards[2 * seat], t.cards[2 * seat + 1] = _HOLDINGS[low, 1], _HOLDINGS[low, 0]


@compiled
def _deal_endgame(r: Record, t: Record) -> None:
    """Of the UNKNOWN cards, deals the board, holdings by the ranges' weights, and those to come."""
    t.random, fixed = branch(branch(t.stream, t.hand_number), -1), 0
    for place in range(BOARD, BOARD + 5):
        t.cards[place] = r.board[place - BOARD] if t.cards[place] == UNKNOWN else t.cards[place]
    for card in t.cards:
        fixed |= card_bit(card)
    unknown, used = (t.cards[0] == UNKNOWN) | (t.cards[2] == UNKNOWN) << 1, fixed
    for _ in range(_MOST_DRAWS):
        used = fixed
        for seat in range(2):
            if has(unknown, seat):
                _draw_holding(r, t, seat)
                used |= hole_set(t, seat)
        if count(used) == count(fixed) + 2 * count(unknown):
            break
    for place in range(BOARD, BOARD + board_size(r.streets - 1)):
        if t.cards[place] == UNKNOWN and count(used | r.barred) < 52:
            t.cards[place] = draw(t, used | r.barred)
            used |= card_bit(t.cards[place])


@inlined
def deal_cards(r: Record, t: Record) -> None:
    """Draws all the cards of the table's hand number."""
    for place in range(BOARD):
        t.cards[place] = UNKNOWN
    if r.opening_length:
        for place in range(BOARD, BURNS + 3):
            t.cards[place] = UNKNOWN
        deal_around_fixed(r, t)
    else:
        _fill(t, _places(r), 0)


@compiled
def deal_around_fixed(r: Record, t: Record) -> None:
    """Draws those that are UNKNOWN."""
    if r.opening_length:
        _deal_endgame(r, t)
    unknown = fixed = 0
    for place, card in enumerate(t.cards):
        unknown |= (card == UNKNOWN) << place
        fixed |= (card < 52) << (card & 63)
    _fill(t, unknown & _places(r), fixed)


@compiled
def hide_cards(r: Record, t: Record, viewer: int) -> None:
    """Makes every card that `viewer` cannot see UNKNOWN."""
    for seat in range(r.num_players):
        if seat != viewer and not has(t.shown, seat):
            t.cards[2 * seat] = t.cards[2 * seat + 1] = UNKNOWN
    for place in range(BOARD + board_size(t.street), BURNS + 3):
        t.cards[place] = UNKNOWN
