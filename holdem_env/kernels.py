"""The engine's face for kernels in other packages, which import nothing else of it.

A kernel is a compiled function over the engine's records: `r` for the rules and `t` for a table.
docs/architecture.md says how to write one. These names are not public, and may change.
"""

from holdem_env.engine.betting import pot_after_call
from holdem_env.engine.bits import count, has, lowest, next_seat, prefetch_row, wide
from holdem_env.engine.cache import cache_root
from holdem_env.engine.choices import pick
from holdem_env.engine.dealing import board_set, board_size, deal_around_fixed, draw, hole_set
from holdem_env.engine.jit import compiled, inlined, threaded
from holdem_env.engine.menu import raise_amount
from holdem_env.engine.odds import STREAM
from holdem_env.engine.play import act
from holdem_env.engine.pots import build_pots, rake_on
from holdem_env.engine.ranking import (
    CATEGORY_SHIFT,
    FLUSH,
    FLUSHES,
    PAIR,
    RANKS,
    STRAIGHT,
    STRAIGHTS,
    TOP,
    TRIPS,
    TWO_PAIR,
    card_bit,
    strength,
)
from holdem_env.engine.showdown import add_shares
from holdem_env.engine.state import (
    BOARD,
    BURNS,
    CALL,
    CALLED,
    CHECKED,
    FOLD,
    FOLDED,
    NOBODY,
    RAISED,
    RULES,
    UNKNOWN,
    Record,
)
from holdem_env.engine.stream import branch
from holdem_env.engine.tokens import put_token
