"""HistoryWriter: records hands in a file."""

import contextlib
import warnings
from collections.abc import Callable, Sequence
from io import FileIO
from pathlib import Path
from typing import Self

from holdem_env.errors import HoldemError
from holdem_env.files import PathLike, require_writable, write_atomically
from holdem_env.game.hand import Hand
from holdem_env.histories.formats import FORMATS
from holdem_env.histories.reader import MAX_HISTORY_BYTES
from holdem_env.histories.script import MAX_HAND_CHARACTERS

# Leaves room for the hand that crosses it, and for what ends a file.
PART_BYTES = MAX_HISTORY_BYTES - 20 * MAX_HAND_CHARACTERS


class HistoryWriter:
    """Writes .phhs (many hands), .phh (one), .log (ACPC) or .txt (PokerStars), by the suffix.

    Each hand is in the file once `write` returns, so an error, a kill or a full disk loses none
    that came before. The first hand replaces an older file of that name. Before the file grows
    too large to be read, at 4 GB, the hands go on in NAME_part002 and so on.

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
        require_writable(path)
        self._text = writers[suffix]()
        self._file: FileIO | None = None  # until a part has its first hand
        self._part, self._parts, self._closed = self.path, 1, False

    def write(self, hand: Hand, players: Sequence[str] | None = None) -> None:
        """Adds a hand. `players` are names by seat.

        A hand that the format cannot hold raises HoldemError, and leaves the writer as it was.
        A full disk raises it too, and closes the writer.
        """
        self._write(lambda: self._text.hand(self.hands, hand, players))

    def write_text(self, text: str) -> None:
        """Adds a hand that is in the file's format already, as one with unknown cards may be."""
        self._write(lambda: text)

    def _write(self, text: Callable[[], str]) -> None:
        if self._closed:
            raise HoldemError(f"the writer of {self.path} is closed")
        if self._file and self._file.tell() >= PART_BYTES:
            self._append(self._text.end())
            self._file.close()
            self._file, self._parts, full = None, self._parts + 1, self._part
            self._part = self.path.with_stem(f"{self.path.stem}_part{self._parts:03}")
            warnings.warn(f"{full} is full; the hands go on in {self._part}", stacklevel=2)
        self._append(text())
        self.hands += 1

    def _append(self, text: str) -> None:
        """Adds all of the text or none of it."""
        data = text.encode(errors="replace")
        if self._file is None:
            write_atomically(self._part, data)
            self._file = FileIO(self._part, "a")
            return
        size = self._file.tell()
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            self._closed = True
            with self._file, contextlib.suppress(OSError):
                self._file.truncate(size)
            raise HoldemError(f"cannot write {self._part}: {error.strerror}") from None

    def close(self) -> None:
        """Finishes the file. A second call does nothing."""
        if not self._closed and (self._file or not self.hands):
            self._append(self._text.end())
        self._closed = True
        if self._file:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.close()
        elif self.hands:  # with none, an older file stays
            with contextlib.suppress(HoldemError):  # the first error is the one to tell of
                self.close()
        self._closed = True
