"""Recording hands: in a history file, or as transcripts from which they are played again."""

import contextlib
from collections.abc import Iterator
from typing import Any

from holdem_env import Hand, HoldemError, TableConfig
from holdem_env.files import PathLike
from holdem_env.game.actions import action_of
from holdem_env.histories import HistoryWriter
from holdem_env.kernels import CALL, FOLD
from holdem_env.table.setup import set_up

_MOVES = {"fold": FOLD, "check": CALL, "call": CALL, "raise": None}


@contextlib.contextmanager
def kept_history(path: PathLike | None) -> Iterator[HistoryWriter | None]:
    """A writer for many hands, or None for no path. An error in the block says what was kept."""
    if path is None:
        yield None
        return
    if str(path).lower().endswith(".phh"):
        raise HoldemError(f"{path} can hold only one hand; end its name in .phhs, .log or .txt")
    with HistoryWriter(path) as writer:
        try:
            yield writer
        except HoldemError as error:
            if writer.hands:
                kept = f"{writer.hands:,} hand{' is' if writer.hands == 1 else 's are'} kept"
                error.args = (f"{error} ({kept} in {path})",)
            raise


def transcribe(hand: Hand) -> list[Any]:
    """The button, stacks, hole cards, board and moves. Saved matches hold these lists."""
    moves = [
        event.amount if event.kind == "raise" else _MOVES[event.kind]
        for event in hand.events()
        if event.kind in _MOVES
    ]
    opening = set_up(hand.table).opening_length
    holes = ["".join(cards) or None for cards in hand.hole_cards]
    return [hand.button, hand.starting_stacks, holes, "".join(hand.board), moves[opening:]]


def replay(transcript: list[Any], table: TableConfig) -> Hand:
    """The finished hand that a transcript describes."""
    button, stacks, holes, board, moves = transcript
    hand = Hand(table, 0, button=button, hole_cards=holes, board=board, stacks=stacks)
    for move in moves:
        hand.step(action_of(move))
    return hand
