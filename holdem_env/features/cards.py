"""What a network is told about a player's cards. All of it is exact, and blind to suit names."""

import math

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.sets import all_ranks, hole_ranks, starting_hand, suit_ranks
from holdem_env.features.slots import STRENGTH_RAMPS, Card
from holdem_env.features.standing import Ranker, Standing, standing
from holdem_env.kernels import (
    CATEGORY_SHIFT,
    FLUSH,
    PAIR,
    RANKS,
    STRAIGHT,
    STRAIGHTS,
    TOP,
    TRIPS,
    TWO_PAIR,
    compiled,
    count,
    inlined,
    lowest,
    strength,
)


def _straight_tables() -> tuple[Array, Array]:
    sets = np.arange(len(STRAIGHTS))
    outs = sum((STRAIGHTS[sets | 1 << rank] > 0) << rank for rank in range(13))
    runs = [0b1000000001111, *(0b11111 << low for low in range(9))]
    return np.asarray(outs, np.uint16), np.bitwise_count(sets[:, None] & np.array(runs))


# By set of ranks: the ranks that would make a straight, how many it has of each straight from the
# lowest up, and the most of those.
STRAIGHT_OUTS, RUNS_HELD = _straight_tables()
FULLEST_RUN = RUNS_HELD.max(axis=1)


@inlined
def highest(ranks: int) -> int:
    """The top rank plus 1, or 0 for none."""
    return lowest(TOP[1, ranks]) + 1 if ranks else 0


@inlined
def _flush_draws(hole: int, board: int, to_come: int, out: Array) -> None:
    for suit in range(4):
        own, shared = suit_ranks(hole, suit), suit_ranks(board, suit)
        if not own:
            continue
        better = count(RANKS >> highest(own) << highest(own) & ~shared)  # unseen higher cards
        needed = max(0, 5 - count(own | shared))
        if needed <= to_come:
            if needed == 1:
                out[Card.FLUSH_DRAW] = 1
            elif needed == 2:
                out[Card.BACKDOOR_FLUSH] = 1
            rank = (1.0 if needed < 2 else 0.3) / (1 + better)
            out[Card.FLUSH_DRAW_RANK] = max(out[Card.FLUSH_DRAW_RANK], rank)
        if count(shared) >= 3:
            out[Card.FLUSH_CARD_RANK] = 1 / (1 + better)


@inlined
def write_change(board: int, last: int, out: Array) -> None:
    """Whether the board's last card is its highest, pairs it, allows a flush, and connects it."""
    ranks, before = all_ranks(board), all_ranks(board & ~last)
    out[0] = all_ranks(last) > before
    out[1] = ranks == before
    out[2] = count(suit_ranks(board, lowest(last) >> 4)) >= 3
    out[3] = FULLEST_RUN[ranks] > max(2, FULLEST_RUN[before])


@inlined
def write_ramps(value: float, ramps: int, out: Array) -> None:
    """A slot for each unit of the value, so that the first layer can cut its range finely."""
    for knot in range(ramps):
        out[knot] = min(1.0, max(0.0, value - knot))


@inlined
def write_strength(behind: float, out: Array) -> None:
    """The features that follow from the share of holdings that the hand is behind."""
    out[Card.STRENGTH] = 2 - 4 * behind
    rarity = -math.log(behind + 0.002)
    out[Card.TOP_STRENGTH] = rarity / 2 - 0.5
    write_ramps(rarity * (1.25 / math.log(2)) - 0.4, STRENGTH_RAMPS, out[Card.RAMPS.value :])


@inlined
def _texture(board: int, last: int, out: Array) -> None:
    ranks, longest = all_ranks(board), 0
    for suit in range(4):
        longest = max(longest, count(suit_ranks(board, suit)))
    out[Card.BOARD_TWO_SUITED] = longest == 2
    out[Card.BOARD_THREE_SUITED] = longest == 3
    out[Card.BOARD_FOUR_SUITED] = longest >= 4
    category = strength(board) >> CATEGORY_SHIFT
    out[Card.BOARD_PAIR] = category == PAIR
    out[Card.BOARD_TWO_PAIR] = category == TWO_PAIR
    out[Card.BOARD_TRIPS_OR_BETTER] = category >= TRIPS
    out[Card.BOARD_THREE_STRAIGHT] = FULLEST_RUN[ranks] == 3
    out[Card.BOARD_FOUR_STRAIGHT] = FULLEST_RUN[ranks] >= 4
    out[Card.BOARD_HIGH] = highest(ranks) / 6.5 - 1
    out[Card.BOARD_SECOND] = highest(ranks ^ TOP[1, ranks]) / 6.5 - 1
    out[Card.BOARD_LOW] = lowest(ranks) / 6.5 - 0.5
    out[Card.BOARD_ACE] = highest(ranks) == 13
    if last:
        out[Card.LAST_RANK] = highest(all_ranks(last)) / 6.5 - 1
        write_change(board, last, out[Card.LAST_OVERCARD.value :])


@inlined
def write_starting_hand(hole: int, board: int, preflop: Array, out: Array) -> None:
    """The features of the hole cards alone, which are more before the flop."""
    high, low, suited = hole_ranks(hole)
    start = preflop[starting_hand(hole)]
    out[Card.PREFLOP_EQUITY] = (start - 0.5) * 8
    out[Card.POCKET_PAIR] = high == low
    out[Card.HIGH_CARD] = high / 6 - 1
    out[Card.LOW_CARD] = low / 6 - 1
    out[Card.SUITED] = suited
    out[Card.CONNECTED] = max(0, 4 - high + low) / 3 * (high > low)
    if not board:
        out[Card.HIGH_ONE_HOT + high] = 1
        out[Card.LOW_ONE_HOT + low] = 1
        out[Card.STRENGTH] = (start - 0.5) * 8
        out[Card.TOP_STRENGTH] = max(0.0, start - 0.62) * 12


@inlined
def write_made_hand(
    found: Standing, hole: int, board: int, last: int, board_size: int, out: Array
) -> None:
    """The rest, from the flop on, but for those of `write_strength`."""
    out[Card.UNBEATEN] = found.ahead.holdings == 0
    out[Card.TIED] = math.sqrt(np.float32(found.level.holdings / found.every.holdings))
    category, ranks = strength(hole | board) >> CATEGORY_SHIFT, all_ranks(board)
    out[Card.BEATS_BOARD] = category > strength(board) >> CATEGORY_SHIFT
    out[Card.PAIR] = category == PAIR
    out[Card.TWO_PAIR_OR_TRIPS] = TWO_PAIR <= category <= TRIPS
    out[Card.STRAIGHT] = category == STRAIGHT
    out[Card.FLUSH_OR_BETTER] = category >= FLUSH
    to_come = board_size - count(board)
    _flush_draws(hole, board, to_come, out)
    if to_come > 0:
        mine = all_ranks(hole | board)
        if category < STRAIGHT:
            out[Card.STRAIGHT_OUTS] = (
                count(STRAIGHT_OUTS[mine] & ~np.int64(STRAIGHT_OUTS[ranks])) / 2
            )
        out[Card.OVERCARDS] = count(all_ranks(hole) >> highest(ranks)) / 2
    out[Card.BOARD_OVERCARDS] = count(ranks >> hole_ranks(hole)[0] + 1) / 2
    _texture(board, last, out)


@compiled
def write_card_features(
    ranker: Ranker, hole: int, board: int, last: int, board_size: int, preflop: Array, out: Array
) -> None:
    """Fills zeroed features. `last` is the turn or river card; `board_size` the full board's."""
    write_starting_hand(hole, board, preflop, out)
    if board:
        found = standing(ranker, hole, board)
        ahead = np.float32(found.ahead.holdings / found.every.holdings)
        level = np.float32(found.level.holdings / found.every.holdings)
        write_strength(np.float64(ahead) + np.float64(level) / 2, out)
        write_made_hand(found, hole, board, last, board_size, out)
