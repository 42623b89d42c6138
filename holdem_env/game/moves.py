"""From what an agent answers to the engine's moves: FOLD, CALL or a street total to raise to."""

from collections.abc import Sequence
from typing import Any

from holdem_env.engine.state import NO_MOVE
from holdem_env.errors import IllegalAction
from holdem_env.game.actions import refusal, split_action
from holdem_env.game.hand import Hand
from holdem_env.table.sizes import RaiseSize


def offered_moves(hand: Hand, raise_sizes: Sequence[RaiseSize] | None = None) -> list[int]:
    """The move behind each numbered action, and NO_MOVE for one that is not offered."""
    return hand._moves(raise_sizes)


def legal_move(hand: Hand, answer: Any, raise_sizes: Sequence[RaiseSize] | None = None) -> int:
    """The move behind a bot's answer, whose numbered raises go by `raise_sizes`.

    Raises IllegalAction, in the words of `Hand.step`, for an answer that is not legal.
    """
    (number, amount), moves = split_action(answer), hand._moves(raise_sizes)
    least, most = hand.legal.raise_to or (1, 0)
    if least <= amount <= most:
        return amount
    if not amount and 0 <= number < len(moves) and moves[number] != NO_MOVE:
        return moves[number]
    raise IllegalAction(refusal(answer, hand.legal, moves))
