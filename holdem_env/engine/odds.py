"""Kernels behind the public hand ranking and equity."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.engine.bits import count
from holdem_env.engine.dealing import draw
from holdem_env.engine.jit import compiled, inlined, threaded
from holdem_env.engine.ranking import card_bit, strength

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


@inlined
def _share(holes: Array, board: int, shares: Array) -> None:
    best, winners = -1, 0
    for player in range(len(holes)):
        value = strength(board | holes[player])
        winners = (0 if value > best else winners) | (value >= best) << player
        best = max(best, value)
    for player in range(len(holes)):
        shares[player] += (winners >> player & 1) / count(winners)


@compiled
def exact_shares(holes: Array, board: int, deck: Array, missing: int, shares: Array) -> None:
    """Adds up the pot shares over every choice of `missing` cards from the deck."""
    choice = (1 << missing) - 1
    while choice < 1 << len(deck):
        cards, rest = board, choice
        while rest:
            cards |= deck[count((rest & -rest) - 1)]
            rest &= rest - 1
        _share(holes, cards, shares)
        if not choice:
            return
        # The next larger number with as many bits set.
        carried = choice + (choice & -choice)
        choice = carried | (choice ^ carried) >> (count((choice & -choice) - 1) + 2)


@compiled
def sampled_shares(
    known: Array, board: int, missing: int, samples: int, stream: Array, holes: Array, shares: Array
) -> None:
    """Adds up the pot shares over random deals of the missing board and hole cards."""
    for _ in range(samples):
        used = cards = board
        for hole in known:
            used |= hole
        for player in range(len(known)):
            holes[player] = known[player]
            while count(holes[player]) < 2:
                holes[player] |= card_bit(draw(stream[0], used))
                used |= holes[player]
        for _ in range(missing):
            cards |= card_bit(draw(stream[0], used | cards))
        _share(holes, cards, shares)
