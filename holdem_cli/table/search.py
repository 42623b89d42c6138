"""Finds and orders the hands of a history."""

import contextlib
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from holdem_arena.reports.sheets import printable
from holdem_arena.variance import style
from holdem_cli.table.hand_summary import HandSummary, SeatSummary
from holdem_env import HoldemError, Range
from holdem_env.cards.notation import card_names, parse_cards


class Query(NamedTuple):
    """Words to `find`, a player's name as it is shown, and keys of FILTERS and of ORDERS."""

    find: str = ""
    player: str = ""
    only: str = "all"
    sort: str = "file"


class Found(NamedTuple):
    """A hand at its `place` in the file, from 1, with the seats that the search is about."""

    place: int
    hand: HandSummary
    singled_out: tuple[SeatSummary, ...]

    @property
    def seats(self) -> tuple[SeatSummary, ...]:
        """The seats that filters and orders go by: those singled out, or else all."""
        return self.singled_out or self.hand.seats

    @property
    def nets(self) -> list[Decimal]:
        """Those seats' results in the file's money. Empty if the hand has no result."""
        chip = self.hand.replay.chip
        return [seat.net * chip for seat in self.seats if seat.net is not None]


class MenuItem(NamedTuple):
    """A filter or an order: what the page calls it, and what it makes of a hand."""

    label: str
    of: Callable[[Found], Any]


def _any_seat(label: str, test: Callable[[SeatSummary], object]) -> MenuItem:
    return MenuItem(label, lambda found: any(map(test, found.seats)))


def _status(label: str, status: str) -> MenuItem:
    return MenuItem(label, lambda found: found.hand.replay.status == status)


def _left_open(found: Found) -> bool:
    replay = found.hand.replay
    return replay.status == "matched" and replay.payoffs is None


def _pot(found: Found) -> Decimal:
    return found.hand.pot * found.hand.replay.chip


FILTERS: dict[str, MenuItem] = {
    "all": MenuItem("All hands", lambda _: True),
    "played": _any_seat("Played", lambda seat: seat.counts[style.ENTERED]),
    "flop": _any_seat("Saw the flop", lambda seat: seat.saw_flop),
    "showdown": _any_seat("Showdown", lambda seat: seat.counts[style.SHOWED]),
    "all-in": _any_seat("All-in", lambda seat: seat.all_in),
    "won": _any_seat("Won", lambda seat: (seat.net or 0) > 0),
    "lost": _any_seat("Lost", lambda seat: (seat.net or 0) < 0),
    "damaged": _status("Damaged", "mismatched"),
    "skipped": _status("Skipped", "skipped"),
    "open": MenuItem("No result", _left_open),
}


def _in_money(label: str, figure: Callable[[Found], Decimal | None]) -> MenuItem:
    """An order that keeps the units apart, with the hands that lack the figure last."""

    def key(found: Found) -> tuple[bool, str, Decimal | int]:
        money = figure(found)
        return (True, "", 0) if money is None else (False, found.hand.replay.unit, money)

    return MenuItem(label, key)


ORDERS: dict[str, MenuItem] = {
    "file": MenuItem("File order", lambda found: found.place),
    "last": MenuItem("Last first", lambda found: -found.place),
    "pot": _in_money("Largest pot", lambda found: -_pot(found) or None),
    "blinds": MenuItem("Largest pot in bb", lambda found: -found.hand.pot / found.hand.big_blind),
    "small": _in_money("Smallest pot", lambda found: _pot(found) or None),
    "win": _in_money("Biggest win", lambda found: min((-net for net in found.nets), default=None)),
    "loss": _in_money("Biggest loss", lambda found: min(found.nets, default=None)),
}


def _plain(text: str) -> str:
    """In lower case, and with no space at a comma, so that a range is one word."""
    return re.sub(r"\s*,\s*", ",", text.casefold())


class _Word:
    """A word of a search, in each way that it can be read."""

    def __init__(self, text: str, names: set[str]) -> None:
        self.text = text
        self.cards, self.holdings = set[str](), set[tuple[str, ...]]()
        with contextlib.suppress(HoldemError):
            self.cards = set(card_names(parse_cards(text)))
        with contextlib.suppress(HoldemError):
            pairs = [(holding[:2], holding[2:]) for holding in Range(text)]
            self.holdings = {*pairs, *(pair[::-1] for pair in pairs)}
        if text in ("all", "any", "random"):  # ranges too, but more likely names
            self.holdings = set()
        self.is_cards = bool(self.cards or self.holdings)
        self.names = {name for name in names if self._names(_plain(printable(name)))}

    def _names(self, name: str) -> bool:
        # "As" is an ace, and no part of "Basil".
        return self.text == name if self.is_cards else self.text in name

    def held_by(self, seat: SeatSummary) -> bool:
        return seat.cards in self.holdings or (bool(self.cards) and self.cards <= set(seat.cards))

    def fits_hand(self, hand: HandSummary, seats: Sequence[SeatSummary]) -> bool:
        """Whether it is the hand's number, or cards that the board and one of the seats have."""
        if self.text.removeprefix("#") == hand.replay.name.casefold():
            return True
        in_hand = self.cards.difference(hand.board)
        return bool(self.cards) and any(in_hand.issubset(seat.cards) for seat in seats)


def _match(
    hand: HandSummary, player: set[str], words: list[_Word]
) -> tuple[SeatSummary, ...] | None:
    """The seats that the search singles out, or None if the hand does not fit it.

    Cards are looked for with the players that it names, if it names any.
    """
    seats = tuple(seat for seat in hand.seats if seat.name in player)
    if player and not seats:
        return None
    others = []
    for word in words:
        if not (named := tuple(seat for seat in hand.seats if seat.name in word.names)):
            others.append(word)
        elif not player:
            seats += tuple(seat for seat in named if seat not in seats)
    among, holders = seats or hand.seats, tuple[SeatSummary, ...]()
    for word in others:
        holding = tuple(filter(word.held_by, among)) if word.is_cards else ()
        if not (holding or word.fits_hand(hand, among)):
            return None
        holders += tuple(seat for seat in holding if seat not in holders)
    return seats or holders


def search(summaries: Sequence[HandSummary], query: Query) -> list[Found]:
    """The hands that fit the whole query, in its order. Ties stay in the order of the file."""
    find, player, only, sort = query
    names = {seat.name for hand in summaries for seat in hand.seats}
    chosen = {player, *(name for name in names if printable(name) == player)} if player else set()
    words = [_Word(text, names) for text in dict.fromkeys(_plain(find).split())]
    matches = (
        Found(place, hand, seats)
        for place, hand in enumerate(summaries, 1)
        if (seats := _match(hand, chosen, words) if chosen or words else ()) is not None
    )
    return sorted(filter(FILTERS[only].of, matches), key=ORDERS[sort].of)
