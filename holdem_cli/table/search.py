"""Finds and orders the hands of an archive, all at once, by its columns."""

import contextlib
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from holdem_arena.reports.sheets import printable
from holdem_cli.table.archive import STATUSES, Archive, card_bits, name_key
from holdem_env import HoldemError, Range
from holdem_env.arrays import Array
from holdem_env.cards.notation import card_names, parse_cards


class Query(NamedTuple):
    """Words to `find`, a player's name as it is shown, and keys of FILTERS and of ORDERS."""

    find: str = ""
    player: str = ""
    only: str = "all"
    sort: str = "file"


class Found(NamedTuple):
    """The places of the hands, from 1, and for each of all seats whether the search is about it."""

    places: Array
    singled_out: Array


class _Columns:
    """An archive's, with the `costs` of reviewed hands by their places.

    `about` are the seats that filters and orders go by: those singled out, or else all of a hand.
    """

    def __init__(self, archive: Archive, costs: Mapping[int, float]) -> None:
        self.archive, self.costs = archive, costs
        self.hands, self.seats = archive.hands, archive.seats
        self.about = np.ones(len(self.seats), bool)

    def with_any(self, seats: Array) -> Array:
        """Which hands have one of these seats."""
        found = np.zeros(len(self.hands), bool)
        found[self.seats["hand"][seats]] = True
        return found

    def by_seat(self, hands: Array) -> Array:
        return hands[self.seats["hand"]]

    def or_all(self, seats: Array) -> Array:
        """These seats, and all those of a hand that has none of them."""
        return seats | ~self.by_seat(self.with_any(seats))

    def named(self, fits: Callable[[str], bool]) -> Array:
        return np.array([fits(name) for name in self.archive.names], bool)[self.seats["name"]]

    def least_net(self, sign: int) -> Array:
        least = np.full(len(self.hands), np.nan)
        np.fmin.at(least, self.seats["hand"][self.about], sign * self.seats["net"][self.about])
        return least


class MenuItem(NamedTuple):
    """A filter or an order: what the page calls it, and what it makes of each hand."""

    label: str
    of: Callable[[_Columns], Array]


def _any_seat(label: str, test: Callable[[Array], Array]) -> MenuItem:
    return MenuItem(label, lambda columns: columns.with_any(test(columns.seats) & columns.about))


def _status(label: str, status: str) -> MenuItem:
    return MenuItem(label, lambda columns: columns.hands["status"] == STATUSES.index(status))


FILTERS: dict[str, MenuItem] = {
    "all": MenuItem("All hands", lambda columns: np.ones(len(columns.hands), bool)),
    "played": _any_seat("Played", lambda seats: seats["played"]),
    "flop": _any_seat("Saw the flop", lambda seats: seats["flop"]),
    "showdown": _any_seat("Showdown", lambda seats: seats["showdown"]),
    "all-in": _any_seat("All-in", lambda seats: seats["all_in"]),
    "won": _any_seat("Won", lambda seats: seats["net"] > 0),
    "lost": _any_seat("Lost", lambda seats: seats["net"] < 0),
    "damaged": _status("Damaged", "mismatched"),
    "skipped": _status("Skipped", "skipped"),
    "open": _status("No result", "open"),
}


def _in_money(label: str, figure: Callable[[_Columns], Array]) -> MenuItem:
    """An order that keeps the units apart, with the hands that lack the figure last."""

    def keys(columns: _Columns) -> Array:
        money, ranks = figure(columns), np.argsort(np.argsort(list(columns.archive.units) or [""]))
        return np.array([money, np.where(np.isnan(money), np.inf, ranks[columns.hands["unit"]])])

    return MenuItem(label, keys)


def _pots(columns: _Columns) -> Array:
    return np.where(columns.hands["pot"] > 0, columns.hands["pot"], np.nan)


def _cost(columns: _Columns) -> Array:
    keys = np.full(len(columns.hands), np.inf)
    keys[[place - 1 for place in columns.costs]] = np.negative(list(columns.costs.values()))
    return keys


ORDERS: dict[str, MenuItem] = {
    "file": MenuItem("File order", lambda columns: np.arange(len(columns.hands))),
    "last": MenuItem("Last first", lambda columns: -np.arange(len(columns.hands))),
    "pot": _in_money("Largest pot", lambda columns: -_pots(columns)),
    "blinds": MenuItem("Largest pot in bb", lambda columns: -columns.hands["blinds"]),
    "small": _in_money("Smallest pot", _pots),
    "win": _in_money("Biggest win", lambda columns: columns.least_net(-1)),
    "loss": _in_money("Biggest loss", lambda columns: columns.least_net(1)),
    "cost": MenuItem("Costliest", _cost),
}


def _plain(text: str) -> str:
    """In lower case, and with no space at a comma, so that a range is one word."""
    return re.sub(r"\s*,\s*", ",", text.casefold())


class _Word:
    """A word of a search, in each way that it can be read."""

    def __init__(self, text: str, columns: _Columns) -> None:
        self._text, self._columns = text, columns
        self._cards, self._holdings = 0, list[int]()
        with contextlib.suppress(HoldemError):
            self._cards = card_bits(card_names(parse_cards(text)))
        with contextlib.suppress(HoldemError):
            if text not in ("all", "any", "random"):  # ranges too, but more likely names
                self._holdings = [card_bits((name[:2], name[2:])) for name in Range(text)]
        self.named = columns.named(lambda name: text == _plain(printable(name)))
        # "As" is an ace and no part of "Basil", and where there is a Bill, he is not Billy.
        if not (self._cards or self._holdings or self.named.any()):
            self.named = columns.named(lambda name: text in _plain(printable(name)))

    def _within(self, cards: Array) -> Array:
        return (cards & self._cards == self._cards) & bool(self._cards)

    def held(self) -> Array:
        """The seats whose own cards it describes."""
        cards = self._columns.seats["cards"]
        return np.isin(cards, self._holdings) | self._within(cards)

    def fits(self, among: Array) -> Array:
        """The hands whose number it is, or whose cards: the board's and one of these seats'."""
        columns, key = self._columns, name_key(self._text.removeprefix("#") or "#")
        cards = columns.seats["cards"] | columns.by_seat(columns.hands["board"])
        numbered = (columns.hands["name"] == key) | (columns.hands["number"] == key)
        return numbered | columns.with_any(self._within(cards) & among)


def search(archive: Archive, query: Query, costs: Mapping[int, float] | None = None) -> Found:
    """The hands that fit the whole query, in its order. Ties stay in the order of the file.

    Cards are looked for with the players that it names, if it names any.
    """
    columns, player = _Columns(archive, costs or {}), query.player
    seats = columns.named(lambda name: bool(player) and player in (name, printable(name)))
    fit = columns.with_any(seats) | (not player)
    words = [_Word(text, columns) for text in dict.fromkeys(_plain(query.find).split())]
    for word in () if player else words:
        seats |= word.named
    among, holders = columns.or_all(seats), np.zeros_like(seats)
    for word in words:
        is_a_name = columns.with_any(word.named)
        holding = word.held() & among & ~columns.by_seat(is_a_name)
        fit &= is_a_name | columns.with_any(holding) | word.fits(among)
        holders |= holding
    seats |= holders & ~columns.by_seat(columns.with_any(seats))
    columns.about = columns.or_all(seats)
    (places,) = np.nonzero(fit & FILTERS[query.only].of(columns))
    keys = np.atleast_2d(ORDERS[query.sort].of(columns))[:, places]
    return Found(places[np.lexsort(keys)] + 1, seats)
