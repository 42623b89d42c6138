"""The observation layout. The encoder, the spaces and docs/observations.md all come from here."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import NamedTuple

OBSERVATION_VERSION = TOKENS_VERSION = 1
BIG_BLINDS_PER_UNIT = 100  # so that a usual stack reads as 1
ACTION_WIDTH = 4


def history_length(num_players: int) -> int:
    """How many actions an observation holds: heads-up, enough for any `acpc-limit` hand."""
    return 12 + 6 * num_players


class Field(NamedTuple):
    name: str
    size: Callable[[int], int]
    chips: bool  # an amount of chips, as opposed to a value between 0 and 1
    meaning: str


FIELDS = (
    Field("hole", lambda n: 52, False, "The observer's two cards, a 1 at each card's number"),
    Field("flop", lambda n: 52, False, "The three flop cards, once dealt"),
    Field("turn", lambda n: 52, False, "The turn card, once dealt"),
    Field("river", lambda n: 52, False, "The river card, once dealt"),
    Field("street", lambda n: 4, False, "One-hot: preflop, flop, turn, river"),
    Field("button", lambda n: n, False, "One-hot: the button's seat, which gives the position"),
    Field("actor", lambda n: n, False, "One-hot: who is to act; all 0 when the hand is over"),
    Field("small_blind", lambda n: 1, False, "The small blind over the big blind"),
    Field("level", lambda n: 1, False, "The first level's big blind over the current one"),
    Field("pot", lambda n: 1, True, "The pot, this street's bets included"),
    Field("to_call", lambda n: 1, True, "What a call costs the actor"),
    Field("min_raise", lambda n: 1, True, "The least the actor may raise to; 0 if no raise"),
    Field("max_raise", lambda n: 1, True, "The most the actor may raise to; 0 if no raise"),
    Field("stacks", lambda n: n, True, "Chips behind; an unlimited stack reads as 1"),
    Field("bets", lambda n: n, True, "Chips bet on this street"),
    Field("committed", lambda n: n, True, "Chips bet in the whole hand, blinds included"),
    Field("antes", lambda n: n, True, "The ante that each seat posted"),
    Field("blinds", lambda n: n, True, "The blind or straddle that each seat posted"),
    Field("seated", lambda n: n, False, "1 for a seat that was dealt in"),
    Field("live", lambda n: n, False, "1 for a seat that was dealt in and has not folded"),
    Field("all_in", lambda n: n, False, "1 for a live seat that has bet its last chip"),
    Field(
        "shown",
        lambda n: 4 * n,
        False,
        "Cards shown at the showdown, a seat's higher card first: (rank + 1) / 13, (suit + 1) / 4",
    ),
    Field(
        "history",
        lambda n: ACTION_WIDTH * history_length(n),
        True,
        "The latest actions, oldest first, four numbers each: (seat + 1) / players, "
        "(street + 1) / 4, the kind (fold 0.25, check 0.5, call 0.75, bet or raise 1), "
        "and the player's street total after it, in chips",
    ),
)


TOKEN_COLUMNS = "mask", "kind", "position", "street", "value"


class Token(IntEnum):
    """The kinds of token in `observation="tokens"`. docs/observations.md gives their values."""

    PADDING = 0
    HOLE = 1
    BIG_BLIND = 2
    STACK = 3
    ANTE = 4
    BLIND = 5
    BOARD = 6
    FOLD = 7
    CHECK = 8
    CALL = 9
    RAISE = 10
    SHOWN = 11
    TOTAL = 12


def token_shape(num_players: int) -> tuple[int, int]:
    """Room for seven cards, the big blind, six tokens a seat and the actions; and the columns."""
    return 8 + 6 * num_players + history_length(num_players), len(TOKEN_COLUMNS)


@cache
def _slices(num_players: int) -> tuple[tuple[str, slice], ...]:
    found, start = [], 0
    for field in FIELDS:
        found.append((field.name, slice(start, start + field.size(num_players))))
        start += field.size(num_players)
    return tuple(found)


def observation_layout(num_players: int) -> dict[str, slice]:
    """The named slices of an observation at a table with this many seats."""
    return dict(_slices(num_players))


def observation_size(num_players: int) -> int:
    return _slices(num_players)[-1][1].stop


def state_size(num_players: int) -> int:
    """The central state is seat 0's observation, then each seat's hole cards."""
    return observation_size(num_players) + 52 * num_players
