"""What a player may do, and the words for what they may not."""

import operator
import reprlib
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from holdem_env.engine.state import CALL, FOLD, NO_MOVE

_FAR = 2**62


@dataclass(frozen=True, slots=True)
class RaiseTo:
    """Bets or raises so that the player's total for this street is `amount` chips."""

    amount: int


Action: TypeAlias = int | np.integer[Any] | RaiseTo
"""What a player does: 0 folds, 1 checks or calls, 2 onward raise by size, or an exact RaiseTo."""


@dataclass(frozen=True, slots=True)
class Legal:
    """What the actor may do.

    `can_fold` holds only against a bet. `can_call` covers a check, where `call_amount`, the chips
    that a call adds, is 0. `raise_to` is the least and the most street total, or None.
    """

    can_fold: bool = False
    can_call: bool = False
    call_amount: int = 0
    raise_to: tuple[int, int] | None = None

    def __str__(self) -> str:
        choices = ["fold"] * self.can_fold
        if self.can_call:
            choices.append(f"call {self.call_amount}" if self.call_amount else "check")
        if self.raise_to:
            least, most = self.raise_to
            choices.append(f"raise to {least}" + (f"..{most}" if most > least else ""))
        return ", ".join(choices) or "nothing, as the hand is over"


def split_action(action: Any) -> tuple[int, int]:
    """An action as the engine's (number, raise_to). Nonsense becomes a pair that is never legal."""
    raising = isinstance(action, RaiseTo)
    try:
        value = operator.index(action.amount if raising else action)
    except TypeError:
        return -1, 0
    if not raising <= value < _FAR:
        return -1, 0
    return (0, value) if raising else (value, 0)


def action_of(move: int) -> int | RaiseTo:
    """The action that plays one of the engine's moves under any raise sizes."""
    return 0 if move == FOLD else 1 if move == CALL else RaiseTo(int(move))


def _fault(action: Any) -> str:
    """What is wrong with something that was refused as an action."""
    raising = isinstance(action, RaiseTo)
    plain = action.item() if isinstance(action, np.generic) else action
    text = str(action) if raising else reprlib.repr(plain)
    try:
        operator.index(action.amount if raising else action)
    except TypeError:
        if raising:
            return f"{text} needs its chips as an int"
        if isinstance(action, str):
            return f"{text} is text: give a number or a RaiseTo, as parse_action(view, text) does"
        return f"{text} is no action: give an int or a RaiseTo"
    return f"{text} is not legal"


def refusal(action: Any, legal: Legal, moves: list[int]) -> str:
    """Says what is legal, given the move behind each numbered action."""
    names = {FOLD: "fold", CALL: "call" if legal.call_amount else "check"}
    numbered = ", ".join(
        f"{number} ({names.get(move, f'raise to {move}')})"
        for number, move in enumerate(moves)
        if move != NO_MOVE
    )
    text = f"{_fault(action)}. Legal now: {legal}"
    return f"{text}. By number: {numbered}" if numbered else text
