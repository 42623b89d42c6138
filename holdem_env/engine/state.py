"""The records that the engine works on. In kernels `r` is a RULES record and `t` a TABLE."""

from typing import Any, TypeAlias

import numpy as np

from holdem_env.layout import FIELDS
from holdem_env.limits import MAX_PLAYERS

Record: TypeAlias = Any

NO_CAP = 2**31 - 1
NOBODY = -1

FIXED_LIMIT, POT_LIMIT, NO_LIMIT = range(3)

# A move is FOLD, CALL (which also checks), or a positive street total to raise to.
FOLD, CALL, NO_MOVE = 0, -1, -2

# The log is a ring of the latest actions: street total << 8 | seat << 4 | street << 2 | kind.
LOG_SIZE = 128
LOGGED_TOTAL = 2**56 - 1  # masks a total, since an unlimited stack's all-in fills the sign bit
FOLDED, CHECKED, CALLED, RAISED = range(4)

# Places in TABLE.cards: two hole cards a seat, then the board, then the burned cards.
BOARD = 2 * MAX_PLAYERS
BURNS = BOARD + 5
UNKNOWN = 255

MOST_OPENING_MOVES = 16  # of an endgame

RULES = np.dtype(
    [
        ("betting", "u1"),
        ("num_players", "u1"),
        ("streets", "u1"),
        ("allow_limp", "?"),
        ("ante_trimming", "?"),
        ("history_length", "u1"),
        ("ev_samples", "i4"),  # boards averaged for an all-in's reward; 0 pays the board dealt
        ("small_blind", "i8"),
        ("big_blind", "i8"),
        ("reward_unit", "i8"),  # the first level's big blind
        ("rake_numerator", "i8"),  # the share as a fraction, which rounds down exactly
        ("rake_denominator", "i8"),
        ("rake_cap", "i8"),
        ("bet_sizes", "i8", 4),  # by street
        ("caps", "i8", 4),
        ("antes", "i8", MAX_PLAYERS),  # by position, from the small blind
        ("blinds", "i8", MAX_PLAYERS),
        ("chip", "f8"),  # this and the next two are as an observation has them
        ("blind_ratio", "f4"),
        ("level", "f4"),
        ("at", [(field.name, "u2") for field in FIELDS]),  # where each observation field starts
        # An endgame, whose hands begin with so many moves played. Without one, these are all 0.
        ("opening_length", "u1"),
        ("board", "u1", 5),  # UNKNOWN where a card is to come
        ("barred", "i8"),  # the set of the cards that never come
        ("opening", "i8", MOST_OPENING_MOVES),
        ("ranges", "f8", (2, 1326)),  # running sums of the holdings' chances; the button's second
    ],
    align=True,
)

SEAT = np.dtype(
    [
        ("stack", "i8"),
        ("bet", "i8"),  # on this street
        ("committed", "i8"),  # in the whole hand, the ante apart
        ("ante", "i8"),
        ("blind", "i8"),
        ("won", "i8"),
        ("reward", "f8"),
        ("padding", "i8"),  # makes a seat one cache line
    ],
    align=True,
)

# The fields that every action touches come first, and the record is whole cache lines long.
TABLE = np.dtype(
    [
        ("pot", "i8"),
        ("current_bet", "i8"),  # the street total that a call matches
        ("full_raise", "i8"),  # the street's last full bet or raise
        ("call_amount", "i8"),
        ("raise_min", "i8"),  # 0 where the actor may not raise
        ("raise_max", "i8"),
        ("stream", "i8"),  # gives each hand number its deal
        ("random", "i8"),
        ("hand_number", "i8"),
        ("num_actions", "u4"),
        ("raises", "u4"),  # on this street
        ("seated", "u2"),  # this and the next five are sets of seats, a bit each
        ("live", "u2"),  # has not folded
        ("active", "u2"),  # live with chips behind
        ("waiting", "u2"),  # has yet to answer the current bet
        ("acted", "u2"),  # on this street
        ("shown", "u2"),
        ("actor", "i1"),
        ("aggressor", "i1"),  # the last bettor or raiser of the latest betting round
        ("button", "u1"),
        ("street", "u1"),
        ("cards", "u1", BURNS + 3),
        ("can_call", "?"),
        ("forced", "?"),  # nobody has a choice, and the hand waits for one check
        ("seats", SEAT, MAX_PLAYERS),
        ("log", "i8", LOG_SIZE),
        ("num_pots", "u1"),
        ("big_blind_seat", "u1"),
        ("mucks", "u2"),  # seats that will give up at a showdown without showing
        ("pot_sizes", "i8", MAX_PLAYERS),
        ("pot_contenders", "u2", 16),
    ],
    align=True,
)


def offset(record: np.dtype[Any], field: str) -> int:
    """The byte at which a field of this kind of record begins."""
    assert record.fields is not None
    return record.fields[field][1]
