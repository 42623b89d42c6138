"""HistoryWriter: records hands in a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from holdem_env.errors import HoldemError
from holdem_env.files import Draft, PathLike
from holdem_env.game.hand import Hand
from holdem_env.histories.acpc_log import LogLines
from holdem_env.histories.phh_writer import numbered, to_phh


class HistoryWriter:
    """Writes .phhs (many hands), .phh (one) or .log (ACPC), as the suffix says.

    The file appears on `close`, or when a `with` block ends without an error, and never in part.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.hands = 0
        self._suffix = self.path.suffix.lower()
        if self._suffix not in (".phhs", ".phh", ".log"):
            raise HoldemError(
                f"cannot tell the format of {path}: end it in .phhs (many hands), "
                ".phh (one hand) or .log (ACPC)"
            )
        self._log = LogLines()
        self._draft = Draft(path)

    def write(self, hand: Hand, players: Sequence[str] | None = None) -> None:
        """Adds a hand. `players` are names by seat."""
        if self._draft.closed:
            raise HoldemError(f"the writer of {self.path} is closed")
        if self._suffix == ".log":
            text = self._log.hand(self.hands, hand, players)
        elif self._suffix == ".phhs":
            text = numbered(self.hands + 1, to_phh(hand, players))
        elif self.hands:
            raise HoldemError(f"{self.path} can hold only one hand; end its name in .phhs")
        else:
            text = to_phh(hand, players)
        self._draft.write(text)
        self.hands += 1

    def close(self) -> None:
        if not self._draft.closed:
            if self._suffix == ".log":
                self._draft.write(self._log.end())
            self._draft.commit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.close()
        else:
            self._draft.discard()
