"""The registry of file formats. Each reads into a Script, and writes from a Hand."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from holdem_env.game.hand import Hand
from holdem_env.histories.acpc_log import STATE_LINE, LogLines, read_log
from holdem_env.histories.ohh_reader import OHH_KEY, read_ohh
from holdem_env.histories.phh_file import PHH_FIELD, PHH_START, read_phh
from holdem_env.histories.phh_writer import ManyHands, OneHand
from holdem_env.histories.replay import Replay
from holdem_env.histories.script import Pieces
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
    start: re.Pattern[str]  # before which its text can be cut
    read: Callable[[Pieces, Path, TableConfig | None], Iterator[Replay]]  # given a table, if any
    writers: Mapping[str, type[Writer]]  # by suffix
    other_suffixes: tuple[str, ...] = ()  # by which its files are found in a folder too


FORMATS = (
    Format("PHH", PHH_FIELD, PHH_START, read_phh, {".phhs": ManyHands, ".phh": OneHand}),
    Format("an ACPC log", STATE_LINE, STATE_LINE, read_log, {".log": LogLines}),
    Format("PokerStars text", STARS_HEADER, STARS_HEADER, read_stars, {".txt": StarsText}),
    Format("Open Hand History", OHH_KEY, OHH_KEY, read_ohh, {}, (".ohh", ".json", ".jsonl")),
)
SUFFIXES = tuple(suffix for each in FORMATS for suffix in (*each.writers, *each.other_suffixes))

_GLANCE = 20_000  # characters from the start of the file

# How the hands of each site begin whose format is not read, so that the refusal can name it.
_SITES = {
    "888poker": r"\*+ (?:888|pacific|cassava)\w*(?: poker|\.\w+)? (?:snap poker )?hand history",
    "Betfair": r"\*+ betfair poker hand history",
    "partypoker": r"\*+ hand history for game",
    "Ongame": r"\*+ history for hand",
    "Winamax": r"winamax poker - ",
    "Full Tilt": r"full ?tilt ?poker (?:game|hand) #",
    "Ignition": r"ignition hand #",
    "Bovada": r"bovada hand #",
    "Bodog": r"bodog\S* (?:\w+ )?hand #",
    "Absolute Poker": r"stage #\w+:",
    "iPoker": r"(?:<\?xml[^>]*>\s*+)?<session sessioncode|game #[0-9]+:? (?:version|texas|omaha)",
    "Merge": r"<description type=",
    "Microgaming": r"<game hhversion=",
    "Winning Poker Network": r"game started at:|(?:game )?hand #[0-9]+ - ",
    "Unibet": r"unibet hand #|game #[0-9]+: table ",
    "PokerNow": r'"?entry"?,"?at"?,"?order|"?-- starting hand #',
}
_MARKS = {site: re.compile(rf"(?im)^[ \t]*+(?:{mark})") for site, mark in _SITES.items()}
_NAMED_HEADER = re.compile(
    r"(?m)^[ \t]*+(?!PokerStars)(\w[\w .]{1,30}?) (?:Hand|Game) #[A-Z]*[0-9]{5}"
)
_STARS_TABLE = re.compile(r"(?m)^[^\n]{0,20}PokerStars(?! Tournament #)[^\n]{0,30}[0-9]{6}")


def format_of(text: str) -> Format | None:
    """The format whose mark comes first, since a hand's notes or chat may quote another."""
    found, end = None, len(text)
    for each in FORMATS:
        if mark := each.mark.search(text, 0, end):
            found, end = each, mark.start()
    return found


def refusal(text: str) -> str | None:
    """Why this text is not read, if it is some site's hand history."""
    text = text[:_GLANCE]
    site = next((site for site, mark in _MARKS.items() if mark.search(text)), None)
    if site is None and (header := _NAMED_HEADER.search(text)):
        site = header[1]
    if site:
        return (
            f"is a hand history of {site}, whose format is not read; "
            "have a tracker or a converter export it as Open Hand History or PokerStars text"
        )
    if _STARS_TABLE.search(text):
        return "is from PokerStars, but not in English; set the client to save hands in English"
    return None
