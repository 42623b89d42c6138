"""HistoryWriter: records hands in a file."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from holdem_env.errors import HoldemError
from holdem_env.files import Draft, PathLike
from holdem_env.game.hand import Hand
from holdem_env.histories.formats import FORMATS
from holdem_env.histories.reader import MAX_HISTORY_BYTES
from holdem_env.histories.script import MAX_HAND_CHARACTERS

# Leaves room for the hand that crosses it, and for what ends a file.
PART_BYTES = MAX_HISTORY_BYTES - 20 * MAX_HAND_CHARACTERS


class HistoryWriter:
    """Writes .phhs (many hands), .phh (one), .log (ACPC) or .txt (PokerStars), by the suffix.

    The file appears on `close`, or when a `with` block ends without an error, and never in part.
    Before it grows too large to be read, at 1 GB, the hands go on in NAME_part002 and so on.

    Attributes:
        path: The first file.
        hands: How many have been written.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.hands = 0
        writers = {suffix: kind for each in FORMATS for suffix, kind in each.writers.items()}
        if (suffix := self.path.suffix.lower()) not in writers:
            *others, last = (f"{suffix} ({kind.holds})" for suffix, kind in writers.items())
            raise HoldemError(
                f"cannot tell the format of {path}: end it in {', '.join(others)} or {last}"
            )
        self._text = writers[suffix]()
        self._drafts = [Draft(path)]
        self._bytes = 0  # in the last draft

    def write(self, hand: Hand, players: Sequence[str] | None = None) -> None:
        """Adds a hand. `players` are names by seat.

        A hand that the format cannot hold raises HoldemError, and leaves the writer as it was.
        """
        if self._drafts[-1].closed:
            raise HoldemError(f"the writer of {self.path} is closed")
        if self._bytes >= PART_BYTES:
            self._begin_part()
        data = self._text.hand(self.hands, hand, players).encode(errors="replace")
        self._drafts[-1].write(data)
        self._bytes += len(data)
        self.hands += 1

    def _begin_part(self) -> None:
        path = self.path.with_stem(f"{self.path.stem}_part{len(self._drafts) + 1:03}")
        warnings.warn(f"{self._drafts[-1].path} is full; the hands go on in {path}", stacklevel=3)
        self._drafts.append(Draft(path))
        self._bytes = 0
        self._drafts[-2].write(self._text.end())

    def close(self) -> None:
        """Finishes the file and puts it in place. A second call does nothing."""
        try:
            if not self._drafts[-1].closed:
                self._drafts[-1].write(self._text.end())
                for draft in self._drafts:
                    draft.commit()
        finally:
            self._discard()

    def _discard(self) -> None:
        """Removes the drafts that have not been put in place."""
        for draft in self._drafts:
            draft.discard()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.close()
        else:
            self._discard()
