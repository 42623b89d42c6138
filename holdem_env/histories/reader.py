"""Opens a file of hands, whichever format it has, or a folder of such files."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from holdem_env.errors import HoldemError
from holdem_env.files import PathLike, text_pieces
from holdem_env.histories.acpc_notation import load_acpc_table
from holdem_env.histories.formats import FORMATS, SUFFIXES, format_of, refusal
from holdem_env.histories.replay import Replay
from holdem_env.histories.script import Pieces
from holdem_env.table.config import TableConfig, TableLike

MAX_HISTORY_BYTES = 4_000_000_000
MAX_FOLDER_FILES = 1_000_000

# Other sites' files are looked at too, so that they are refused and not lost unnoticed.
_LOOKED_AT = (*SUFFIXES, ".csv", ".xml")
_DECISIONS = ("fold", "call", "raise")


class _NoHands(HoldemError):
    """A file that is no hand history at all."""


def _from(path: Path, replays: Iterator[Replay]) -> Iterator[Replay]:
    for replay in replays:
        replay.path = path
        yield replay


def _whole_hands(pieces: Iterator[str], start: re.Pattern[str]) -> Pieces:
    """The text cut where a hand starts, so that a long file is never in memory at once."""
    text, line = next(pieces), 1
    for piece in pieces:
        if found := start.search(piece, piece.find("\n") + 1):
            yield (text := text + piece[: found.start()]), line
            text, line = piece[found.start() :], line + text.count("\n")
        else:
            text += piece
    yield text.rstrip("\0\ufffd"), line  # a crash leaves zeros


def _read_file(path: Path, table: TableConfig | None) -> Iterator[Replay]:
    # Joined files keep a byte-order mark each, and web pages give no-break spaces.
    pieces = text_pieces(path, MAX_HISTORY_BYTES, salvage=True)
    pieces = (each.replace("\ufeff", "").replace("\xa0", " ") for each in pieces)
    if found := format_of(text := next(pieces, "")):
        return _from(
            path, found.read(_whole_hands(chain([text], pieces), found.start), path, table)
        )
    if reason := refusal(text):
        raise HoldemError(f"{path} {reason}")
    *others, last = (each.name for each in FORMATS)
    raise _NoHands(f"{path} holds no hands: it is not {', '.join(others)} or {last}")


def _files_in(folder: Path, on_error: Callable[[HoldemError], None]) -> list[Path]:
    """In order of their paths. Hidden files and folders are left out, as are linked folders."""

    def unlisted(error: OSError) -> None:
        on_error(HoldemError(f"cannot read {error.filename}: {error.strerror}"))

    files, seen = list[Path](), 0
    for parent, folders, names in os.walk(folder, onerror=unlisted):
        if (seen := seen + len(folders) + len(names)) > MAX_FOLDER_FILES:
            raise HoldemError(f"{folder} holds more than the limit of {MAX_FOLDER_FILES:,} files")
        folders[:] = [name for name in folders if not name.startswith(".")]
        wanted = (name for name in names if name.lower().endswith(_LOOKED_AT) and name[0] != ".")
        files += filter(os.path.isfile, (Path(parent, name) for name in wanted))
    return sorted(files)


def _read_folder(
    folder: Path, table: TableConfig | None, on_error: Callable[[HoldemError], None]
) -> Iterator[Replay]:
    histories = 0
    for file in _files_in(folder, on_error):
        try:
            yield from _read_file(file, table)
        except _NoHands:
            continue
        except HoldemError as error:
            on_error(error)
        histories += 1
    if not histories:
        raise HoldemError(f"{folder} holds no hands in files that end in {', '.join(SUFFIXES)}")


def _stop(error: HoldemError) -> None:
    raise error


def _read(
    path: PathLike, table: TableConfig | None, on_error: Callable[[HoldemError], None]
) -> Iterator[Replay]:
    if os.path.isdir(path):
        return _read_folder(Path(path), table, on_error)
    return _read_file(Path(path), table)


def _read_each(
    paths: Iterable[PathLike], table: TableConfig | None, on_error: Callable[[HoldemError], None]
) -> Iterator[Replay]:
    for path in paths:
        try:
            yield from _read(path, table, on_error)
        except HoldemError as error:
            on_error(error)


def _marking_duplicates(replays: Iterator[Replay]) -> Iterator[Replay]:
    """Converters may give two hands one number, so the players, cards and play must agree too."""
    seen: dict[int, bytes] = {}  # by seat, the hole cards that each hand's first copy gave
    for replay in replays:
        if (script := replay._script) and script.origin.number and replay.payoffs:
            money = tuple(chips * script.chip for chips in script.stacks)
            play = tuple((s.kind, s.seat) for s in script.steps if s.kind in _DECISIONS)
            site, number, *_ = script.origin
            key = hash((site.lower(), number, script.players, money, play, *script.board))
            seats = range(len(script.stacks))
            holes = [sorted(script.holes[seat]) if script.knows(seat) else (0, 0) for seat in seats]
            if first := seen.get(key):
                pairs = zip(zip(first[::2], first[1::2], strict=True), holes, strict=True)
                replay.duplicate = all(a == tuple(b) or not (any(a) and any(b)) for a, b in pairs)
            else:
                seen[key] = bytes(chain(*holes))
        yield replay


def read_histories(
    path: PathLike | Iterable[PathLike],
    table: TableLike | None = None,
    *,
    on_error: Callable[[HoldemError], None] | None = None,
) -> Iterator[Replay]:
    """Plays each hand of a file, a folder with its subfolders, or a list of such, in the engine.

    The formats are PHH, ACPC logs, text in PokerStars' layout, and Open Hand History. `table` is
    for an ACPC log that does not state its own. A bad hand becomes a mismatched Replay, and only
    a file that cannot be read, or holds no hands, raises HoldemError.

    In a folder, files that are no hand histories are passed over. Given `on_error`, the error of
    one file of a folder or a list goes there, and the other files are still read.
    """
    given, on_error = None if table is None else load_acpc_table(table), on_error or _stop
    if isinstance(path, str | os.PathLike):
        return _marking_duplicates(_read(path, given, on_error))
    return _marking_duplicates(_read_each(path, given, on_error))
