"""What the viewer's list of hands and its table of players are sent."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any

import numpy as np

from holdem_arena.reports.sheets import printable
from holdem_arena.variance import style
from holdem_cli.table.archive import STATUSES, Archive
from holdem_cli.table.hand_summary import HandSummary, SeatSummary, summarise
from holdem_cli.table.history import caveat
from holdem_cli.table.search import FILTERS, ORDERS, Found, Query, search
from holdem_cli.table.summary import COLUMNS, PlayerSummary
from holdem_cli.table.timeline import money
from holdem_env import HoldemError
from holdem_env.histories.script import CHIPS

PAGE = 50  # hands
MOST_PLAYERS = 200  # in the table or the menu at once
MOST_FIND = 200  # characters


def _seats(hand: HandSummary, singled_out: list[SeatSummary]) -> list[SeatSummary]:
    """The seats worth a look: where the file gives all cards, most were folded at once."""
    seats = hand.seats
    few_known = not all(seat.cards for seat in seats)
    return [
        seat
        for seat in seats
        if seat.counts[style.ENTERED]
        or seat.saw_flop
        or not seat.folded
        or (few_known and seat.cards)
        or seat in singled_out
    ]


def _results(hand: HandSummary, singled_out: list[SeatSummary], sort: str) -> list[SeatSummary]:
    """The seats whose result is told: those searched for or sorted by, or else the winners."""
    if hand.replay.net is None:
        return []
    if singled_out:
        return singled_out
    if sort == "loss":
        return [min(hand.seats, key=lambda seat: seat.net or 0)]
    return [seat for seat in hand.seats if seat.paid]


def _row(
    hand: HandSummary, singled_out: list[SeatSummary], sort: str, mixed: bool
) -> dict[str, Any]:
    replay, seats = hand.replay, _seats(hand, singled_out)
    return {
        "name": printable(replay.name),
        "status": replay.status,
        "seats": [{"name": printable(seat.name), "cards": seat.cards} for seat in seats],
        "folded": len(hand.seats) - len(seats),
        "boards": [hand.board, *replay.other_boards],
        "pot": money(hand.pot, replay.chip) if hand.seats else "",
        "unit": printable(replay.unit) if (mixed or replay.unit != CHIPS) and hand.seats else "",
        "blinds": f"{hand.pot / hand.big_blind:,.1f} bb" if hand.seats else "",
        "results": [
            {"name": printable(seat.name), "net": money(seat.net or 0, replay.chip, "+")}
            for seat in _results(hand, singled_out, sort)
        ],
        "caveat": caveat(replay) if replay.reason or replay.duplicate else "",
    }


def _require(name: str, value: str, choices: dict[str, Any]) -> None:
    if value not in choices:
        raise HoldemError(f"{name} must be one of {', '.join(choices)}")


class Overview:
    """Of an archive that has been read. `costs` are those of reviewed hands, by their places."""

    def __init__(self, archive: Archive, costs: Mapping[int, float]) -> None:
        self._archive, self._costs = archive, costs
        self._found = lru_cache(maxsize=2)(self._search)

    @cached_property
    def _players(self) -> list[PlayerSummary]:
        return self._archive.summary.players()

    def menus(self) -> dict[str, Any]:
        """What the list can be filtered and sorted by, and how many hands are damaged."""
        archive, names = self._archive, list(self._archive.names)
        most = np.argsort(-np.bincount(archive.seats["name"]), kind="stable")[:MOST_PLAYERS]
        return {
            "players": sorted((printable(names[number]) for number in most), key=str.casefold),
            "filters": {key: choice.label for key, choice in FILTERS.items()},
            "orders": {k: each.label for k, each in ORDERS.items() if self._costs or k != "cost"},
            "damaged": int(np.sum(archive.hands["status"] == STATUSES.index("mismatched"))),
        }

    def _search(self, query: Query) -> Found:
        _require("only", query.only, FILTERS)
        _require("sort", query.sort, ORDERS)
        if len(query.find) > MOST_FIND:
            raise HoldemError(f"A search has at most {MOST_FIND} characters.")
        return search(self._archive, query, self._costs)

    def around(self, query: Query, place: int) -> dict[str, Any] | None:
        """Where a hand stands in a list, if it does, and the places of its neighbours."""
        places = self._found(query).places if self._archive.is_read(0) else np.zeros(0)
        for at in np.flatnonzero(places == place).tolist():
            before, after = places[:at][-1:].tolist(), places[at + 1 : at + 2].tolist()
            return {"at": at + 1, "count": len(places), "before": before, "after": after}
        return None

    def hands(self, query: Query, at: int, place: int) -> dict[str, Any]:
        """One page of those found: that of the hand at this `place`, or else `at` this index."""
        (places, singled_out), archive = self._found(query), self._archive
        at = next(iter(np.flatnonzero(places == place).tolist()), at)
        first, rows = max(0, min(at, len(places) - 1)) // PAGE * PAGE, []
        shown = places[first : first + PAGE]
        starts = np.searchsorted(archive.seats["hand"], shown - 1)
        for each, start in zip(shown.tolist(), starts, strict=True):
            hand = summarise(archive.replay(each))
            seats = list(compress(hand.seats, singled_out[start:]))
            row = _row(hand, seats, query.sort, mixed=len(archive.units) > 1)
            rows.append(row | {"place": each, "cost": self._costs.get(each)})
        return {"count": len(places), "first": first, "rows": rows, "whole": query == Query()}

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
        sheet = self._archive.summary.sheet(ranked[:MOST_PLAYERS], len(self._archive))
        return {
            "title": sheet.title,
            "columns": COLUMNS,
            "rows": [[printable(cell) for cell in row] for row in sheet.rows],
            "note": sheet.note,
            "found": len(found),
        }
