"""What version 2 adds about the cards: certainties, strength against ranges, and blockers."""

import math

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.sets import all_ranks, hole_ranks, suit_ranks
from holdem_env.features.cards import (
    FULLEST_RUN,
    RUNS_HELD,
    STRAIGHT_OUTS,
    highest,
    write_change,
    write_made_hand,
    write_ramps,
    write_strength,
)
from holdem_env.features.slots import CARD_FEATURES, Card
from holdem_env.features.standing import Standing
from holdem_env.features.v2.slots import WEAKNESS_RAMPS, Detail
from holdem_env.kernels import (
    STRAIGHTS,
    compiled,
    count,
    inlined,
    lowest,
)

_BROADWAYS = 0b11111 << 8

# By set of board ranks: how many straights it has two cards of, and the top rank of the best one
# that it has three of.
_CONNECTIONS = (RUNS_HELD >= 2).sum(axis=1).astype(np.uint8)
_BEST_STRAIGHT = ((RUNS_HELD >= 3) * np.arange(3, 13)).max(axis=1).astype(np.uint8)


@inlined
def _write_against(out: Array, start: int, behind: float) -> None:
    out[start], out[start + 1] = 2 - 4 * behind, -math.log(behind + 0.01) / 2 - 0.5


@inlined
def _blocked(left: int, before: int) -> float:
    return 3 * (1 - left / before) if before else 0.0


@inlined
def _write_standing(found: Standing, out: Array) -> None:
    every, ahead, level, monsters, straights = found
    out[Detail.NUTS] = ahead.holdings + level.holdings == 0
    out[Detail.ALL_TIE] = 2 * (level.holdings == every.holdings)
    out[Detail.CANNOT_WIN] = ahead.holdings + level.holdings == every.holdings
    tight, loose = 2 * ahead.tight + level.tight, 2 * ahead.loose + level.loose
    _write_against(out, Detail.AGAINST_TIGHT.value, tight / (2 * every.tight))
    _write_against(out, Detail.AGAINST_LOOSE.value, loose / (2 * every.loose))
    out[Detail.MONSTERS] = 2 * math.sqrt(monsters.holdings / every.holdings)
    out[Detail.STRAIGHTS_OR_BETTER] = 2 * math.sqrt(straights.holdings / every.holdings)
    out[Detail.BLOCKS_MONSTERS] = _blocked(monsters.holdings, monsters.unblocked)
    out[Detail.BLOCKS_BETTER] = _blocked(ahead.holdings, ahead.unblocked)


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
def write_after_flop(
    found: Standing, hole: int, streets: tuple[int, int, int], board_size: int, out: Array
) -> None:
    """Follows `write_starting_hand`. `streets` has the flop, turn and river, or 0 if not dealt."""
    flop, turn, river = streets
    board, details = flop | turn | river, out[CARD_FEATURES:]
    write_made_hand(found, hole, board, river or turn, board_size, out)
    _write_standing(found, details)
    ahead = found.ahead.holdings / found.every.holdings
    level = found.level.holdings / found.every.holdings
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
