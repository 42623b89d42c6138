"""The registry of file formats. Each reads into a Script, and writes from a Hand."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from holdem_env.game.hand import Hand
from holdem_env.histories.acpc_guess import STATE_LINE
from holdem_env.histories.acpc_log import LogLines, read_log
from holdem_env.histories.phh_file import PHH_FIELD, read_phh
from holdem_env.histories.phh_writer import ManyHands, OneHand
from holdem_env.histories.replay import Replay
from holdem_env.table.config import TableConfig


class Writer(Protocol):
    """Makes the text of one file, a hand at a time."""

    holds: str  # what such a file is, for messages

    def hand(self, number: int, hand: Hand, players: Sequence[str] | None) -> str:
        """The text of a hand. `number` counts from 0, and `players` are names by seat."""

    def end(self) -> str:
        """What follows the last hand."""


class Format(NamedTuple):
    """A file is read by its content, and written by its suffix."""

    mark: re.Pattern[str]  # found only in text of this format
    mark_name: str
    read: Callable[[str, Path, TableConfig | None], Iterator[Replay]]  # given a table, if any
    writers: Mapping[str, type[Writer]]  # by suffix


# A file is of the first format whose mark it has.
FORMATS = (
    Format(PHH_FIELD, "PHH fields", read_phh, {".phhs": ManyHands, ".phh": OneHand}),
    Format(STATE_LINE, "ACPC STATE lines", read_log, {".log": LogLines}),
)
