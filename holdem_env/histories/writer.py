"""HistoryWriter: records hands in a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from holdem_env.errors import HoldemError
from holdem_env.files import Draft, PathLike
from holdem_env.game.hand import Hand
from holdem_env.histories.formats import FORMATS


class HistoryWriter:
    """Writes .phhs (many hands), .phh (one), .log (ACPC) or .txt (PokerStars), by the suffix.

    The file appears on `close`, or when a `with` block ends without an error, and never in part.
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
        self._draft = Draft(path)

    def write(self, hand: Hand, players: Sequence[str] | None = None) -> None:
        """Adds a hand. `players` are names by seat."""
        if self._draft.closed:
            raise HoldemError(f"the writer of {self.path} is closed")
        self._draft.write(self._text.hand(self.hands, hand, players))
        self.hands += 1

    def close(self) -> None:
        """Finishes the file and puts it in place. A second call does nothing."""
        if not self._draft.closed:
            self._draft.write(self._text.end())
            self._draft.commit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.close()
        else:
            self._draft.discard()
