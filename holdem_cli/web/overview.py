"""What the viewer's list of hands and its table of players are sent."""

import threading
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from holdem_arena.reports.sheets import printable
from holdem_arena.variance import style
from holdem_cli.table.hand_summary import HandSummary, SeatSummary, summarise
from holdem_cli.table.history import caveat
from holdem_cli.table.search import FILTERS, ORDERS, Found, Query, search
from holdem_cli.table.summary import COLUMNS, PlayerSummary, Summary
from holdem_cli.table.timeline import money
from holdem_env import HoldemError
from holdem_env.histories import Replay

PAGE = 50  # hands
MOST_PLAYERS = 200  # in the table or the menu at once
MOST_FIND = 200  # characters


def _seats(found: Found) -> list[SeatSummary]:
    """The seats worth a look: where the file gives all cards, most were folded at once."""
    seats = found.hand.seats
    few_known = not all(seat.cards for seat in seats)
    return [
        seat
        for seat in seats
        if seat.counts[style.ENTERED]
        or seat.saw_flop
        or not seat.folded
        or (few_known and seat.cards)
        or seat in found.singled_out
    ]


def _results(found: Found, sort: str) -> list[SeatSummary]:
    """The seats whose result is told: those searched for or sorted by, or else the winners."""
    if not found.nets:
        return []
    if found.singled_out:
        return list(found.singled_out)
    if sort == "loss":
        return [min(found.seats, key=lambda seat: seat.net or 0)]
    return [seat for seat in found.seats if seat.paid]


def _row(found: Found, sort: str, with_unit: bool) -> dict[str, Any]:
    hand, replay, seats = found.hand, found.hand.replay, _seats(found)
    return {
        "place": found.place,
        "name": printable(replay.name),
        "status": replay.status,
        "seats": [{"name": printable(seat.name), "cards": seat.cards} for seat in seats],
        "folded": len(hand.seats) - len(seats),
        "board": hand.board,
        "pot": money(hand.pot, replay.chip) if hand.seats else "",
        "unit": printable(replay.unit) if with_unit and hand.seats else "",
        "blinds": f"{hand.pot / hand.big_blind:,.1f} bb" if hand.seats else "",
        "results": [
            {"name": printable(seat.name), "net": money(seat.net or 0, replay.chip, "+")}
            for seat in _results(found, sort)
        ],
        "caveat": caveat(replay) if replay.reason or replay.duplicate else "",
    }


def _require(name: str, value: str, choices: dict[str, Any]) -> None:
    if value not in choices:
        raise HoldemError(f"{name} must be one of {', '.join(choices)}")


class Overview:
    """Summarises the hands in the background, so that a long file's first hand need not wait."""

    def __init__(self, replays: Sequence[Replay]) -> None:
        self._replays = replays
        self._hands: list[HandSummary] = []
        self._summary = Summary()
        self._mixed = len({replay.unit for replay in replays if replay.players}) > 1
        self._worker = threading.Thread(target=self._summarise, daemon=True)
        self._worker.start()

    def _summarise(self) -> None:
        for replay in self._replays:
            self._summary.add(hand := summarise(replay))
            self._hands.append(hand)

    def progress(self, patience: float = 0.3) -> float | None:
        """The share of the hands summarised so far, or None once all are."""
        self._worker.join(patience)
        if self._worker.is_alive():
            return len(self._hands) / len(self._replays)
        if len(self._hands) < len(self._replays):
            name = printable(self._replays[len(self._hands)].name)
            raise HoldemError(f"Hand {name} cannot be listed. The terminal has the error.")
        return None

    @cached_property
    def _players(self) -> list[PlayerSummary]:
        return self._summary.players()

    def menus(self) -> dict[str, Any]:
        """What the list can be filtered and sorted by, and how many hands are damaged."""
        names = Counter(seat.name for hand in self._hands for seat in hand.seats)
        frequent = [printable(name) for name, _ in names.most_common(MOST_PLAYERS) if name]
        return {
            "hands": len(self._replays),
            "players": sorted(frequent, key=str.casefold),
            "filters": {key: choice.label for key, choice in FILTERS.items()},
            "orders": {key: choice.label for key, choice in ORDERS.items()},
            "damaged": sum(replay.status == "mismatched" for replay in self._replays),
        }

    def hands(self, query: Query, at: int, place: int) -> dict[str, Any]:
        """The places of all the hands found, and one page of them.

        That is the page of the hand at this `place` in the file, or else `at` this index.
        """
        _require("only", query.only, FILTERS)
        _require("sort", query.sort, ORDERS)
        if len(query.find) > MOST_FIND:
            raise HoldemError(f"A search has at most {MOST_FIND} characters.")
        found = search(self._hands, query)
        places = [each.place for each in found]
        at = places.index(place) if place in places else at
        first = max(0, min(at, len(found) - 1)) // PAGE * PAGE
        return {
            "places": places,
            "first": first,
            "rows": [_row(each, query.sort, self._mixed) for each in found[first : first + PAGE]],
        }

    def players(self, find: str, sort: str, rising: bool) -> dict[str, Any]:
        """The first players by a column, of those whose names hold the text to find."""
        _require("sort", sort, COLUMNS)
        wanted = find.strip().casefold()
        found = [each for each in self._players if wanted in printable(each.name).casefold()]

        def figure(player: PlayerSummary) -> Any:
            return player.name.casefold() if sort == "name" else getattr(player, sort)

        ranked = sorted((p for p in found if figure(p) is not None), key=figure, reverse=not rising)
        if sort == "net":
            ranked.sort(key=lambda player: player.unit)
        ranked += [player for player in found if figure(player) is None]
        sheet = self._summary.sheet(ranked[:MOST_PLAYERS], len(self._replays))
        return {
            "title": sheet.title,
            "columns": COLUMNS,
            "rows": [[printable(cell) for cell in row] for row in sheet.rows],
            "note": sheet.note,
            "found": len(found),
        }
