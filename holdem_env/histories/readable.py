"""The check that every writer ends with: what we write, we can read."""

from collections.abc import Callable, Iterator
from pathlib import Path

from holdem_env.errors import HoldemError
from holdem_env.game.hand import Hand
from holdem_env.histories.playback import RecordedHand
from holdem_env.histories.replay import Replay
from holdem_env.histories.script import MAX_HAND_CHARACTERS, TOO_LONG
from holdem_env.limits import MAX_CHIPS, MOST_FINITE

_FRAME = 100  # characters that a file adds to a hand's own, such as its number


def _is_unusual(hand: Hand) -> bool:
    """Whether it came from a file or holds amounts that no table starts with."""
    finite = (chips for chips in hand.starting_stacks if chips < MOST_FINITE)
    largest = max(hand.pot, hand.table.big_bet, *finite)
    return isinstance(hand, RecordedHand) or largest > MAX_CHIPS


def require_readable(
    text: str, hand: Hand, format_name: str, read: Callable[[str, Path, None], Iterator[Replay]]
) -> None:
    """Raises HoldemError if `read` would refuse this text of a hand.

    Only an unusual hand is read back, since that takes longer than the writing.
    """
    if len(text) > MAX_HAND_CHARACTERS - _FRAME:
        raise HoldemError(f"this hand cannot be written as {format_name}: {TOO_LONG}")
    for replay in read(text, Path(), None) if _is_unusual(hand) else ():
        if replay.status != "matched":
            where = f"at {replay.action}, " if replay.action else ""
            raise HoldemError(
                f"this hand cannot be written as {format_name}, as it would not read back: "
                f"{where}{replay.reason}"
            )
