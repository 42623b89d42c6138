"""Where each feature of version 2 stands. Saved agents depend on this order.

A row is version 1's cards, then their details, the situation, and each street's betting. Every
block counts from its own start.
"""

from enum import IntEnum

from holdem_env.features.slots import CARD_FEATURES

WEAKNESS_RAMPS, BET_RAMPS, DEPTH_RAMPS = 2, 6, 4


class Detail(IntEnum):
    """More about the player's cards and the board, from the flop on."""

    NUTS = 0  # no holding is ahead or level
    CANNOT_LOSE = 1  # none is ahead, and no card is to come
    ALL_TIE = 2  # the board plays for everybody
    CANNOT_WIN = 3  # no holding is behind
    WEAKNESS = 4  # by the share of holdings that are behind, spread out among the worst hands
    WEAKNESS_RAMPS = 5  # WEAKNESS_RAMPS slots
    AGAINST_TIGHT = 7  # 2 slots: the strength against the best starting hands, plain and spread out
    AGAINST_LOOSE = 9  # likewise, against a wider range
    MONSTERS = 11  # the share of holdings with trips or better, above the board's own category
    STRAIGHTS_OR_BETTER = 12  # the share of holdings
    BLOCKS_MONSTERS = 13  # the share of them that the player's cards rule out
    BLOCKS_BETTER = 14  # the same for the holdings that are ahead
    PAIR_RANK = 15  # of the best pair made with a hole card
    TOP_PAIR = 16
    OVERPAIR = 17
    KICKER = 18
    BACKDOOR_STRAIGHT = 19
    NUT_STRAIGHT_OUTS = 20
    DRAW_SUIT_HELD = 21  # hole cards of a suit that the board had two of before the river
    BOARD_CONNECTED = 22
    BOARD_BROADWAYS = 23
    BOARD_TWO_DRAW_SUITS = 24
    FLOP_SUITED = 25  # this and the next describe the flop, from the turn on
    FLOP_HIGH = 26
    TURN_OVERCARD = 27  # this and the rest describe the turn card, on the river
    TURN_PAIRS_BOARD = 28
    TURN_THIRD_OF_SUIT = 29
    TURN_CONNECTS = 30


class Position(IntEnum):
    """Where a player sits."""

    BUTTON = 0
    SMALL_BLIND = 1
    BIG_BLIND = 2
    EARLINESS = 3  # by how many act later before the flop


class Situation(IntEnum):
    """Prices, stacks and position. Chips that the player could neither win nor lose are left out.

    The villain is the live opponent who raised last, or else the one who acted last.
    """

    STREET_ONE_HOT = 0  # 4 slots
    POT = 4
    FACING_BET = 5
    FACING_RAISE = 6
    FACING_RERAISE = 7
    POT_ODDS = 8
    BET_RAMPS = 9  # BET_RAMPS slots
    STACK_TO_POT = 15
    COMMITMENT = 16
    DEPTH_RAMPS = 17  # DEPTH_RAMPS slots
    EFFECTIVE_STACK = 21
    SHORT_STACK = 22
    CALL_ENDS_BETTING = 23
    COVERS = 24  # has more chips than anybody can match
    MAY_RAISE = 25
    MIN_RAISE = 26
    ANTES = 27
    STRADDLE = 28
    PLAYERS = 29
    OPPONENTS = 30
    MULTIWAY = 31
    STILL_TO_ACT = 32  # opponents who have yet to answer the current bet, or to check
    ALL_INS = 33
    LAST_TO_ACT = 34  # this and the next go by the order after the flop
    OPPONENTS_BEHIND = 35
    POSITION = 36  # a Position
    VILLAIN_POSITION = 40  # likewise
    VILLAIN_BEHIND = 44
    VILLAIN_STACK_TO_POT = 45


class Street(IntEnum):
    """One street's betting. The first of two slots is the player's, the second the others'."""

    RAISES = 0  # 2 slots
    LAST_SIZE = 2  # 2 slots
    CHECKS = 4  # 2 slots. A limp counts as one
    CALLS = 6  # 2 slots
    OTHERS_OVERBET = 8  # their last size again, on a scale that tells huge ones apart
    FIRST_SIZE = 9
    AGGRESSOR = 10  # 1 for the player, -1 for another


STREET_FEATURES = max(Street) + 1
SITUATION_START = CARD_FEATURES + max(Detail) + 1
STREETS_START = SITUATION_START + max(Situation) + 1
FEATURE_SIZE = STREETS_START + 4 * STREET_FEATURES
