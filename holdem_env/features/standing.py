"""Where a hand stands among all the holdings that an opponent could have on its board.

Cards of one rank are alike unless they are of the board's flush suit. So there are 13 kinds of
card, or with a flush suit 26, and the holdings are counted by their two kinds: 91 or 351 pairs.
Counting is one loop without branches, which the processor does for several pairs at once.
"""

import math
from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.preflop import preflop_equities
from holdem_env.cards.sets import suit_ranks
from holdem_env.kernels import (
    CATEGORY_SHIFT,
    FLUSHES,
    STRAIGHT,
    TRIPS,
    compiled,
    count,
    inlined,
    lowest,
    strength,
    wide,
)

# Starting hands with more equity than these against a random one: about an eighth, and two fifths.
_TIGHT, _LOOSE = 0.615, 0.525

# The pairs of kinds, in order of how many are of the flush suit. The first two counts are rounded
# up to whole vectors.
_PLAIN, _ALL, _BOTH_SUITED = 96, 352, 91
_PAIRS = np.array([(a, b) for a in range(27) for b in range(a + 1)][:_ALL])
_KINDS = _PAIRS[(_PAIRS >= 13).sum(axis=1).argsort(kind="stable")].T.copy()
_SAME = (_KINDS[0] == _KINDS[1]).astype(np.int64)
_HIGH, _LOW = np.sort(_KINDS % 13, axis=0)[::-1]
_WITHOUT_SUITS = (_HIGH * (_HIGH + 1) // 2 + _LOW).astype(np.uint8)
_SUITED_RANKS = np.bitwise_or(*(_KINDS // 13 == 1) << _KINDS % 13).astype(np.uint16)

# A tally counts cards in four bits a rank: the top one for the flush suit, and three for the rest.
_TALLIES = (np.arange(2**13)[:, None] >> np.arange(13) & 1) @ 16 ** np.arange(13)
_SHIFTS, _MASKS = 4 * (_KINDS % 13) + 3 * (_KINDS // 13), np.array([7, 1, 0])[_KINDS // 13]
_CHOOSE = np.array([[math.comb(n + k, k + 1) for n in range(16)] for k in range(5)])

# Four sums share one number: of the holdings, the tight, the loose, and those of any 52 cards.
_TIGHT_AT, _LOOSE_AT, _UNBLOCKED_AT, _SUM = 13, 26, 39, 2**13 - 1

_SCRATCH = np.dtype(
    [("weights", "u4", _ALL), ("strengths", "i4", _ALL), ("board", "i8")], align=True
)


class Ranker(NamedTuple):
    """What `standing` needs. A thread must have its own."""

    by_ranks: Array  # by a board's ranks and a pair of kinds, the strength without flushes
    scratch: Array


class Count(NamedTuple):
    """Some of the opponent's holdings. The tight and the loose ones are counted in quarters."""

    holdings: int
    tight: int
    loose: int
    unblocked: int  # if the player's own cards were in the deck too


class Standing(NamedTuple):
    """Monsters have trips or better, and more than the board alone."""

    every: Count
    ahead: Count
    level: Count
    monsters: Count
    straights_or_better: Count


@inlined
def _tally(cards: int, flush_suit: int) -> int:
    tally = 0
    for suit in range(4):
        tally += _TALLIES[suit_ranks(cards, suit)] << 3 * (suit == flush_suit)
    return tally


@inlined
def _row_of(board: int) -> int:
    """A number for each choice of up to five ranks. A card that is missing has a 14th rank."""
    tally, row = _tally(board, -1) + (5 << 52), 0
    for place in range(5):
        rank = lowest(tally) >> 2 & 15
        tally, row = tally - (1 << 4 * rank), row + _CHOOSE[place, rank]
    return row


@compiled
def _rank_boards(boards: Array, by_ranks: Array) -> None:
    for ranks in boards:
        board = 0
        for place in range(5):  # the suits take turns, so that there is no flush
            board |= (ranks[place] < 13) << 16 * (place & 3) + ranks[place]
        row = by_ranks[_row_of(board)]
        for pair in range(_PLAIN):
            cards = board
            for rank in (_HIGH[pair], _LOW[pair]):
                free = 0x0001000100010001 << rank & ~cards
                cards |= free & -free
            row[pair] = strength(cards)


@cache
def _lookups() -> Ranker:
    boards = np.array(list(combinations_with_replacement(range(14), 5)))
    by_ranks, scratch = np.zeros((len(boards), _PLAIN), np.int32), np.zeros(1, _SCRATCH)
    _rank_boards(boards[boards[:, 0] < boards[:, 4]], by_ranks)
    equities = preflop_equities().reshape(13, 13)
    tight, loose = (
        (equities[_HIGH, _LOW] > cut) + 3 * (equities[_LOW, _HIGH] > cut)
        for cut in (_TIGHT, _LOOSE)
    )
    scratch["weights"] = 1 | tight << _TIGHT_AT | loose << _LOOSE_AT
    return Ranker(by_ranks, scratch)


def new_ranker() -> Ranker:
    """One with its own scratch."""
    by_ranks, scratch = _lookups()
    return Ranker(by_ranks, scratch.copy())


@inlined
def _pairs(tally: int, pair: int) -> int:
    first = tally >> _SHIFTS[0, pair] & _MASKS[0, pair] & 7
    second = (tally >> _SHIFTS[1, pair] & _MASKS[1, pair]) - _SAME[pair] & 7
    return first * second >> (_SAME[pair] & 1)


@inlined
def _count(sums: int) -> Count:
    tight, loose = sums >> _TIGHT_AT & _SUM, sums >> _LOOSE_AT & _SUM
    return Count(sums & _SUM, tight, loose, sums >> _UNBLOCKED_AT)


@compiled
def holding_sums(ranker: Ranker, hole: int, board: int) -> tuple[int, int, int, int, int]:
    """A Standing with each Count as one number. Takes card sets, the board's of at most five."""
    s, strengths, flush_suit = ranker.scratch[0], ranker.by_ranks[_row_of(board)], -1
    for suit in range(4):
        flush_suit += (suit + 1) * (count(suit_ranks(board, suit)) >= 3)
    if flush_suit >= 0:
        if s.board != board:
            s.board, suited = board, suit_ranks(board, flush_suit)
            first_flush = _ALL - _BOTH_SUITED if count(suited) == 3 else 0
            for pair in range(first_flush):
                s.strengths[pair] = strengths[_WITHOUT_SUITS[pair]]
            for pair in range(first_flush, _ALL):
                flush = FLUSHES[suited | _SUITED_RANKS[pair]]
                s.strengths[pair] = max(strengths[_WITHOUT_SUITS[pair]], flush)
        strengths = s.strengths[:]
    mine, straight = strength(hole | board), STRAIGHT << CATEGORY_SHIFT
    monster = max(TRIPS, (strength(board) >> CATEGORY_SHIFT) + 1) << CATEGORY_SHIFT
    deck = _tally(-1, flush_suit) - _tally(board, flush_suit)
    unseen = deck - _tally(hole & ~board, flush_suit)
    every = ahead = level = monsters = straights = 0
    for pair in range(len(strengths)):
        sums = _pairs(unseen, pair) * wide(s.weights[pair])
        sums, theirs = sums + (_pairs(deck, pair) << _UNBLOCKED_AT), strengths[pair]
        every += sums
        ahead += sums if theirs > mine else 0
        level += sums if theirs == mine else 0
        monsters += sums if theirs >= monster else 0
        straights += sums if theirs >= straight else 0
    return every, ahead, level, monsters, straights


@inlined
def standing_from(sums: tuple[int, ...] | Array) -> Standing:
    return Standing(
        _count(sums[0]), _count(sums[1]), _count(sums[2]), _count(sums[3]), _count(sums[4])
    )


@inlined
def standing(ranker: Ranker, hole: int, board: int) -> Standing:
    return standing_from(holding_sums(ranker, hole, board))
