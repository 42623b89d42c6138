"""Kernels behind the public hand ranking and equity."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.bits import count
from holdem_env.engine.dealing import draw
from holdem_env.engine.jit import compiled, inlined, threaded
from holdem_env.engine.ranking import card_bit, strength
from holdem_env.engine.showdown import add_shares
from holdem_env.engine.state import UNKNOWN

STREAM = np.dtype([("random", "i8")])


@inlined
def _rank_rows(hands: Array, width: int, out: Array) -> int:
    faults = 0
    for row in range(len(hands)):
        cards = beyond = 0
        for column in range(width):
            cards |= card_bit(hands[row, column])
            beyond |= hands[row, column] >> 8
        faults |= beyond | (count(cards) ^ width)
        out[row] = strength(cards)
    return faults


@threaded
def rank_rows(hands: Array, out: Array) -> int:
    """Ranks each row, and returns non-zero if any is not made of distinct cards."""
    if hands.shape[1] == 7:  # a constant width lets the compiler unroll the usual case
        return _rank_rows(hands, 7, out)
    return _rank_rows(hands, hands.shape[1], out)


@compiled
def exact_shares(hole_cards: Array, board: int, deck: Array, missing: int, shares: Array) -> None:
    """Adds up the pot shares over every choice of `missing` cards from the deck."""
    choice = (1 << missing) - 1
    while choice < 1 << len(deck):
        cards, rest = board, choice
        while rest:
            cards |= deck[count((rest & -rest) - 1)]
            rest &= rest - 1
        add_shares(hole_cards, (1 << len(shares)) - 1, cards, 1.0, shares)
        if not choice:
            return
        # The next larger number with as many bits set.
        carried = choice + (choice & -choice)
        choice = carried | (choice ^ carried) >> (count((choice & -choice) - 1) + 2)


@compiled
def sampled_shares(
    known: Array, board: int, samples: int, stream: Array, hole_cards: Array, shares: Array
) -> None:
    """Adds up the pot shares over random deals of the UNKNOWN hole cards and the board's rest."""
    for _ in range(samples):
        used = cards = board
        for card in known:
            used |= card_bit(card)
        for place, card in enumerate(known):
            hole_cards[place] = draw(stream[0], used) if card == UNKNOWN else card
            used |= card_bit(hole_cards[place])
        for _ in range(5 - count(board)):
            cards |= card_bit(draw(stream[0], used | cards))
        add_shares(hole_cards, (1 << len(shares)) - 1, cards, 1.0, shares)
