"""The registry of file formats. Each reads into a Script, and writes from a Hand."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from holdem_env.game.hand import Hand
from holdem_env.histories.acpc_guess import STATE_LINE
from holdem_env.histories.acpc_log import LogLines, read_log
from holdem_env.histories.ohh_reader import OHH_KEY, read_ohh
from holdem_env.histories.phh_file import PHH_FIELD, read_phh
from holdem_env.histories.phh_writer import ManyHands, OneHand
from holdem_env.histories.replay import Replay
from holdem_env.histories.stars_reader import STARS_HEADER, read_stars
from holdem_env.histories.stars_writer import StarsText
from holdem_env.table.config import TableConfig


class Writer(Protocol):
    """Makes the text of one file, a hand at a time."""

    holds: str  # what such a file is, for messages

    def hand(self, number: int, hand: Hand, players: Sequence[str] | None) -> str:
        """The text of a hand. `number` counts from 0, and `players` are names by seat."""

    def end(self) -> str:
        """What follows a file's last hand. Any hand after it begins another file."""


class Format(NamedTuple):
    """A file is read by its content, and written by its suffix."""

    name: str
    mark: re.Pattern[str]  # found only in text of this format
    read: Callable[[str, Path, TableConfig | None], Iterator[Replay]]  # given a table, if any
    writers: Mapping[str, type[Writer]]  # by suffix
    other_suffixes: tuple[str, ...] = ()  # by which its files are found in a folder too


FORMATS = (
    Format("PHH", PHH_FIELD, read_phh, {".phhs": ManyHands, ".phh": OneHand}),
    Format("an ACPC log", STATE_LINE, read_log, {".log": LogLines}),
    Format("PokerStars text", STARS_HEADER, read_stars, {".txt": StarsText}),
    Format("Open Hand History", OHH_KEY, read_ohh, {}, (".ohh", ".json", ".jsonl")),
)
SUFFIXES = tuple(suffix for each in FORMATS for suffix in (*each.writers, *each.other_suffixes))


def format_of(text: str) -> Format | None:
    """The format whose mark comes first, since a hand's notes or chat may quote another."""
    found, end = None, len(text)
    for each in FORMATS:
        if mark := each.mark.search(text, 0, end):
            found, end = each, mark.start()
    return found
