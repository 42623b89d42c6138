"""What version 2 adds about the cards: certainties, strength against ranges, and blockers."""

import math
from functools import cache

import numpy as np

from holdem_agents.inputs.cards import (
    FULLEST_RUN,
    RUNS_HELD,
    STRAIGHT_OUTS,
    highest,
    write_card_features,
    write_change,
    write_ramps,
    write_strength,
)
from holdem_agents.inputs.slots import CARD_FEATURES, Card
from holdem_agents.inputs.v2.slots import WEAKNESS_RAMPS, Detail
from holdem_env.arrays import Array
from holdem_env.cards.preflop import preflop_equities
from holdem_env.cards.sets import all_ranks, hole_ranks, suit_ranks
from holdem_env.kernels import (
    CATEGORY_SHIFT,
    STRAIGHT,
    STRAIGHTS,
    TRIPS,
    Record,
    compiled,
    count,
    inlined,
    lowest,
    strength,
)

# Starting hands with more equity than these against a random one: about an eighth, and two fifths.
_TIGHT, _LOOSE = 0.615, 0.525
_BROADWAYS = 0b11111 << 8

# By set of board ranks: how many straights it has two cards of, and the top rank of the best one
# that it has three of.
_CONNECTIONS = (RUNS_HELD >= 2).sum(axis=1).astype(np.uint8)
_BEST_STRAIGHT = ((RUNS_HELD >= 3) * np.arange(3, 13)).max(axis=1).astype(np.uint8)


@cache
def range_weights() -> Array:
    """By the kinds of two cards: how many quarters of such holdings are tight, and loose."""
    equities = preflop_equities().reshape(13, 13)
    ranks = np.arange(26) % 13
    high, low = np.maximum.outer(ranks, ranks), np.minimum.outer(ranks, ranks)
    quarters = [
        (equities[high, low] > cut) + 3 * (equities[low, high] > cut) for cut in (_TIGHT, _LOOSE)
    ]
    return np.array(quarters, np.int32)


@inlined
def _write_against(out: Array, start: int, behind: float) -> None:
    out[start], out[start + 1] = 2 - 4 * behind, -math.log(behind + 0.01) / 2 - 0.5


@inlined
def _blocked(left: int, before: int) -> float:
    return 3 * (1 - left / before) if before else 0.0


@compiled
def _compare(s: Record, hole: int, board: int, weights: Array, out: Array) -> tuple[float, float]:
    """Compares the hand with every holding, and gives the shares that are ahead and level."""
    mine = strength(hole | board)
    monster = max(TRIPS, (strength(board) >> CATEGORY_SHIFT) + 1) << CATEGORY_SHIFT
    holdings = ahead = level = monsters = straights = all_ahead = all_monsters = 0
    tight = tight_halves = loose = loose_halves = 0
    for a in range(s.kinds):
        unseen, s.left[a] = count(s.cards[a]), count(s.cards[a] & ~hole)
        left = s.left[a]
        for b in range(a + 1 if unseen else 0):
            pairs = left * s.left[b] if b < a else left * (left - 1) >> 1
            with_mine = unseen * count(s.cards[b]) if b < a else unseen * (unseen - 1) >> 1
            theirs = s.strengths[a, b]
            halves = (theirs > mine) + (theirs >= mine)
            holdings += pairs
            ahead += pairs * (theirs > mine)
            level += pairs * (theirs == mine)
            monsters += pairs * (theirs >= monster)
            straights += pairs * (theirs >= STRAIGHT << CATEGORY_SHIFT)
            all_ahead += with_mine * (theirs > mine)
            all_monsters += with_mine * (theirs >= monster)
            tight += pairs * weights[0, a, b]
            tight_halves += pairs * weights[0, a, b] * halves
            loose += pairs * weights[1, a, b]
            loose_halves += pairs * weights[1, a, b] * halves
    out[Detail.NUTS] = ahead + level == 0
    out[Detail.ALL_TIE] = 2 * (level == holdings)
    out[Detail.CANNOT_WIN] = ahead + level == holdings
    _write_against(out, Detail.AGAINST_TIGHT.value, tight_halves / (2 * tight))
    _write_against(out, Detail.AGAINST_LOOSE.value, loose_halves / (2 * loose))
    out[Detail.MONSTERS] = 2 * math.sqrt(monsters / holdings)
    out[Detail.STRAIGHTS_OR_BETTER] = 2 * math.sqrt(straights / holdings)
    out[Detail.BLOCKS_MONSTERS] = _blocked(monsters, all_monsters)
    out[Detail.BLOCKS_BETTER] = _blocked(ahead, all_ahead)
    return ahead / holdings, level / holdings


@inlined
def _pair(hole: int, ranks: int, out: Array) -> None:
    high, low, _ = hole_ranks(hole)
    if paired := all_ranks(hole) if high == low else all_ranks(hole) & ranks:
        out[Detail.PAIR_RANK] = highest(paired) / 6.5
        out[Detail.TOP_PAIR] = highest(paired) == highest(ranks)
        out[Detail.OVERPAIR] = highest(paired) > highest(ranks)
        out[Detail.KICKER] = highest(all_ranks(hole) ^ paired) / 6.5


@inlined
def _straight_draws(hole: int, ranks: int, to_come: int, out: Array) -> None:
    mine = all_ranks(hole) | ranks
    if STRAIGHTS[mine]:
        return
    out[Detail.BACKDOOR_STRAIGHT] = to_come > 1 and FULLEST_RUN[mine] == 3 > FULLEST_RUN[ranks]
    outs = np.int64(STRAIGHT_OUTS[mine]) & ~np.int64(STRAIGHT_OUTS[ranks])
    while outs:
        rank = outs & -outs
        top = lowest(STRAIGHTS[mine | rank]) - 13
        out[Detail.NUT_STRAIGHT_OUTS] += (top == _BEST_STRAIGHT[ranks | rank]) / 2
        outs ^= rank


@inlined
def _board(hole: int, flop: int, turn: int, river: int, out: Array) -> None:
    ranks, draw_suits = all_ranks(flop | turn | river), 0
    for suit in range(4):
        if count(suit_ranks(flop | turn, suit)) == 2:
            draw_suits += 1
            out[Detail.DRAW_SUIT_HELD] += count(suit_ranks(hole, suit)) / 2
        if turn and count(suit_ranks(flop, suit)) >= 2:
            out[Detail.FLOP_SUITED] = count(suit_ranks(flop, suit)) - 1
    out[Detail.BOARD_TWO_DRAW_SUITS] = draw_suits == 2
    out[Detail.BOARD_CONNECTED] = _CONNECTIONS[ranks] / 4
    out[Detail.BOARD_BROADWAYS] = count(ranks & _BROADWAYS) / 2
    if turn:
        out[Detail.FLOP_HIGH] = highest(all_ranks(flop)) / 6.5 - 1
    if river:
        write_change(flop | turn, turn, out[Detail.TURN_OVERCARD.value :])


@compiled
def write_cards(
    s: Record,
    hole: int,
    streets: tuple[int, int, int],
    board_size: int,
    preflop: Array,
    weights: Array,
    out: Array,
) -> None:
    """Fills zeroed features. `streets` has the flop, turn and river, or 0 for one not dealt."""
    flop, turn, river = streets
    board, details = flop | turn | river, out[CARD_FEATURES:]
    write_card_features(s, hole, board, river or turn, board_size, preflop, out)
    if not board:
        return
    ahead, level = _compare(s, hole, board, weights, details)
    # A hand that only ties must still look like one that nothing beats.
    write_strength(ahead + min(ahead, level / 2), out)
    if not out[Card.BEATS_BOARD]:  # a category that everybody has is no strength
        out[Card.PAIR] = out[Card.TWO_PAIR_OR_TRIPS] = 0
        out[Card.STRAIGHT] = out[Card.FLUSH_OR_BETTER] = 0
    weakness = -math.log2(1 - ahead - level / 2 + 0.01)
    details[Detail.WEAKNESS] = weakness / 3
    write_ramps(weakness - 1, WEAKNESS_RAMPS, details[Detail.WEAKNESS_RAMPS.value :])
    to_come = board_size - count(board)
    details[Detail.CANNOT_LOSE] = 2 * (ahead == 0 and to_come <= 0)
    _pair(hole, all_ranks(board), details)
    if to_come > 0:
        _straight_draws(hole, all_ranks(board), to_come, details)
    _board(hole, flop, turn, river, details)
