"""Archive: a history's hands in temporary files, so that a million of them need little memory."""

import math
import mmap
import pickle
import tempfile
import threading
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from holdem_arena.reports.sheets import printable
from holdem_arena.variance import style
from holdem_cli.table.hand_summary import HandSummary, summarise
from holdem_cli.table.summary import Summary
from holdem_cli.table.timeline import UNSEEN
from holdem_env import HoldemError
from holdem_env.arrays import Array
from holdem_env.cards.notation import CARD_NAMES
from holdem_env.histories import Replay

MOST_HANDS = 5_000_000
_BLOCK = 32  # hands that are compressed together
_CARD_BITS = {name: 1 << number for number, name in enumerate(CARD_NAMES)} | {UNSEEN: 0}
STATUSES = "matched", "mismatched", "skipped", "open"

# What a search goes by. Texts are hashes or numbers in a list, cards are bits, and amounts money.
_HAND = np.dtype(
    [
        *((name, "i8") for name in ("name", "number", "board")),
        *((name, "i4") for name in ("file", "unit")),
        ("status", "i1"),
        *((name, "f8") for name in ("pot", "blinds")),
    ]
)
_SEAT = np.dtype(
    [
        *((name, "i4") for name in ("hand", "name")),
        ("cards", "i8"),
        ("net", "f8"),
        *((name, "?") for name in ("played", "flop", "showdown", "all_in")),
    ]
)


def card_bits(cards: Iterable[str]) -> int:
    """A set of cards, as the columns hold it."""
    return sum(_CARD_BITS[card] for card in set(cards))


def name_key(name: str) -> int:
    """A hand's name or number, as the columns hold it."""
    return hash(printable(name).casefold())


class _Shelf:
    """An array in a temporary file, which one thread adds to while others read it."""

    def __init__(self, kind: Any) -> None:
        self._file, self._kind = tempfile.TemporaryFile(), np.dtype(kind)  # noqa: SIM115
        self.size = 0

    def add(self, rows: Any) -> None:
        self._file.write((array := np.asarray(rows, self._kind)).tobytes())
        self._file.flush()
        self.size += len(array)

    @property
    def rows(self) -> Array:
        if not (size := self.size * self._kind.itemsize):
            return np.zeros(0, self._kind)
        return np.frombuffer(mmap.mmap(self._file.fileno(), size), self._kind)


class Archive:
    """Reads the hands in the background. Those so far can be looked at meanwhile.

    Attributes:
        names, units, files: Each one's number in the columns.
        left_out: Sentences on what the history holds beyond these hands. The caller may add some.
    """

    def __init__(self, replays: Iterable[Replay], left_out: list[str] | None = None) -> None:
        self.left_out, self.summary = [] if left_out is None else left_out, Summary()
        self.names, self.units, self.files = (
            dict[str, int](),
            dict[str, int](),
            dict[Path | None, int](),
        )
        self._hands, self._seats, self._bytes = _Shelf(_HAND), _Shelf(_SEAT), _Shelf(np.uint8)
        self._ends = [0]
        self._block = lru_cache(maxsize=64)(self._read_block)
        self._add(list(islice(remaining := iter(replays), _BLOCK)))
        self._reader = threading.Thread(target=self._read, args=(remaining,), daemon=True)
        self._reader.start()

    def __len__(self) -> int:
        return self._hands.size

    def _read(self, replays: Iterator[Replay]) -> None:
        wanted = islice(replays, max(0, MOST_HANDS - len(self)))
        try:
            while block := list(islice(wanted, _BLOCK)):
                self._add(block)
            cause = next(replays, None) and f"the viewer holds {MOST_HANDS:,}"
        except (HoldemError, OSError) as error:
            cause = str(error)
        except BaseException:
            self.left_out.append(f"All after hand {len(self):,}: the terminal has the error")
            raise
        if cause:
            self.left_out.append(f"All after hand {len(self):,}: {cause}")

    def _row(self, hand: HandSummary) -> tuple[Any, ...]:
        replay = hand.replay
        status = "open" if replay.status == "matched" and not replay.payoffs else replay.status
        return (
            *(name_key(replay.name), name_key(replay.number), card_bits(hand.board)),
            self.files.setdefault(replay.path, len(self.files)),
            self.units.setdefault(replay.unit, len(self.units)) if hand.seats else 0,
            *(STATUSES.index(status), hand.pot * replay.chip, hand.pot / hand.big_blind),
        )

    def _add(self, block: list[Replay]) -> None:
        hands, seats = list(map(summarise, block)), []
        for place, hand in enumerate(hands, len(self)):
            for seat in hand.seats:
                name = self.names.setdefault(seat.name, len(self.names))
                net = math.nan if seat.net is None else seat.net * hand.replay.chip
                did = seat.counts[style.ENTERED], seat.saw_flop, seat.counts[style.SHOWED]
                seats.append((place, name, card_bits(seat.cards), net, *did, seat.all_in))
        self._bytes.add(np.frombuffer(zlib.compress(pickle.dumps(block), 1), np.uint8))
        self._ends.append(self._bytes.size)
        self._seats.add(seats)
        self._hands.add(list(map(self._row, hands)))
        for hand in hands:
            self.summary.add(hand)

    def is_read(self, patience: float = 0.3) -> bool:
        """Whether all the hands are in, after waiting so many seconds for that."""
        self._reader.join(patience)
        return not self._reader.is_alive()

    @property
    def hands(self) -> Array:
        """A row for each hand."""
        return self._hands.rows

    @property
    def seats(self) -> Array:
        """A row for each seat of each hand, in their order."""
        return self._seats.rows

    def _read_block(self, number: int) -> list[Replay]:
        packed = self._bytes.rows[self._ends[number] : self._ends[number + 1]]
        return pickle.loads(zlib.decompress(packed.tobytes()))  # which nobody else can have written

    def replay(self, place: int) -> Replay:
        """The hand at a place, from 1."""
        return self._block((place - 1) // _BLOCK)[(place - 1) % _BLOCK]
