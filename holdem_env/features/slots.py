"""Where each feature stands in a network's input. Saved agents depend on this order.

A row is the cards, then the situation, then each street's betting, and at a table of more than
two, each opponent. Every block counts from its own start.
"""

from enum import IntEnum

STRENGTH_RAMPS = 7


class Card(IntEnum):
    """The player's cards and the board."""

    PREFLOP_EQUITY = 0
    STRENGTH = 1  # by the share of holdings that are ahead; before the flop, by equity
    TOP_STRENGTH = 2  # the same, spread out among the best hands
    UNBEATEN = 3
    TIED = 4  # by the share of holdings that are level
    FLUSH_DRAW = 5
    FLUSH_DRAW_RANK = 6
    STRAIGHT_OUTS = 7
    OVERCARDS = 8
    BEATS_BOARD = 9  # makes a higher category than the board does alone
    POCKET_PAIR = 10
    HIGH_CARD = 11
    LOW_CARD = 12
    SUITED = 13
    CONNECTED = 14
    HIGH_ONE_HOT = 15  # 13 slots, before the flop only
    LOW_ONE_HOT = 28  # likewise
    RAMPS = 41  # STRENGTH_RAMPS slots
    BACKDOOR_FLUSH = 48
    FLUSH_CARD_RANK = 49  # of the best card held in the board's flush suit
    PAIR = 50
    TWO_PAIR_OR_TRIPS = 51
    STRAIGHT = 52
    FLUSH_OR_BETTER = 53
    BOARD_OVERCARDS = 54
    BOARD_TWO_SUITED = 55
    BOARD_THREE_SUITED = 56
    BOARD_FOUR_SUITED = 57
    BOARD_PAIR = 58
    BOARD_TWO_PAIR = 59
    BOARD_TRIPS_OR_BETTER = 60
    BOARD_THREE_STRAIGHT = 61
    BOARD_FOUR_STRAIGHT = 62
    BOARD_HIGH = 63
    BOARD_SECOND = 64
    BOARD_LOW = 65
    BOARD_ACE = 66
    LAST_RANK = 67  # this and the rest describe the turn or river card
    LAST_OVERCARD = 68
    LAST_PAIRS_BOARD = 69
    LAST_THIRD_OF_SUIT = 70
    LAST_CONNECTS = 71


class Situation(IntEnum):
    """Prices, stacks and position."""

    STREET_ONE_HOT = 0  # 4 slots
    POT = 4
    FACING_BET = 5
    POT_ODDS = 6
    BET_SIZE = 7
    STACK_TO_POT = 8
    COMMITMENT = 9
    MAY_RAISE = 10
    EFFECTIVE_STACK = 11
    LAST_TO_ACT = 12
    OPPONENTS = 13
    SEATS_TO_BUTTON = 14
    OPPONENTS_BEHIND = 15


class Street(IntEnum):
    """One street's betting. The first of two slots is the player's, the second the others'."""

    RAISES = 0  # 2 slots
    LAST_RAISE_SIZE = 2  # 2 slots
    AGGRESSOR = 4  # 1 for the player, -1 for another
    CHECKED = 5  # 2 slots
    LIMPED = 7


class Opponent(IntEnum):
    """One opponent's part in the hand."""

    CALLS = 0
    RAISES = 1
    LIVE = 2
    BET = 3


CARD_FEATURES, SITUATION_FEATURES = max(Card) + 1, max(Situation) + 1
STREET_FEATURES, OPPONENT_FEATURES = max(Street) + 1, max(Opponent) + 1
