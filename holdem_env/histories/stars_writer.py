"""Writes hands as PokerStars text, which poker trackers import. A chip is written as a dollar."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from holdem_env.cards.strength import rank_hand
from holdem_env.errors import HoldemError
from holdem_env.game.events import DECISIONS
from holdem_env.game.hand import Hand
from holdem_env.game.view import Event, View
from holdem_env.histories.awards import pot_awards
from holdem_env.histories.stars_reader import OWN_TABLE, read_stars
from holdem_env.histories.writing import (
    UniqueNames,
    antes_and_blinds,
    positions,
    require_readable,
    whole_view,
    written_stacks,
)
from holdem_env.table.config import TableConfig

_GAMES = {"no_limit": "No Limit", "pot_limit": "Pot Limit", "fixed_limit": "Limit"}
_STREETS = ("", "Flop", "Turn", "River")
_LONGEST_NAME = 100


def _unwritable(table: TableConfig) -> str | None:
    """What the table has that a reader of the text would take for something else."""
    if table.streets < 4:
        return "a game that ends before the river"
    if min(table.small_bet, table.big_bet) < table.big_blind:
        return "bets below the big blind"
    if table.betting == "fixed_limit" and table.small_bet != table.big_blind:
        return "a small bet other than the big blind"
    antes = set(table.ante) if isinstance(table.ante, tuple) else {table.ante}
    if any(antes) and table.ante_trimming != (len(antes) == 1):
        return "this ante_trimming"
    return None


def _plain(name: str) -> str:
    """A name that is not like a line of chat or a new hand."""
    letters = (letter if letter.isprintable() else "_" for letter in name[:_LONGEST_NAME])
    return "".join(letters).replace("#", "_").replace('"', "'").replace(": ", ":_").strip()


def _cards(cards: Sequence[str]) -> str:
    return f"[{' '.join(cards)}]"


class _Text:
    """The lines of one finished hand."""

    def __init__(self, hand: Hand, view: View, names: list[str]) -> None:
        self.hand, self.view = hand, view
        self.order = order = positions(view)
        self.names = dict(zip(order, names, strict=True))
        self.stacks = written_stacks(hand.starting_stacks, view)
        self.behind = list(self.stacks)
        self.from_small_blind = order[::-1] if len(order) == 2 else order
        self.bets = [0] * len(self.stacks)
        self.price = 0
        self.board: tuple[str, ...] = ()

    def _pay(self, seat: int, chips: int) -> str:
        self.behind[seat] -= chips
        return "" if self.behind[seat] else " and is all-in"

    def opening(self) -> Iterator[str]:
        view, names = self.view, self.names
        yield f"{OWN_TABLE} {len(view.status)}-max Seat #{view.button + 1} is the button"
        for seat in sorted(names):
            yield f"Seat {seat + 1}: {names[seat]} (${self.stacks[seat]} in chips)"
        antes, posted = self.hand._by_seat("ante"), self.hand._by_seat("blind")
        for seat in filter(antes.__getitem__, self.from_small_blind):
            yield f"{names[seat]}: posts the ante ${antes[seat]}{self._pay(seat, antes[seat])}"
        blinds = antes_and_blinds(view)[1]
        self.price, self.bets = max(blinds), posted
        for position, seat in enumerate(self.from_small_blind):
            if position > 1 and posted[seat] < blinds[position]:
                raise HoldemError(
                    "PokerStars text cannot state a straddle that its player is too short for; "
                    "write this hand as PHH"
                )
            if chips := posted[seat]:
                kind = ("small blind", "big blind", "straddle")[min(position, 2)]
                yield f"{names[seat]}: posts {kind} ${chips}{self._pay(seat, chips)}"
        yield "*** HOLE CARDS ***"
        for seat in sorted(names):
            yield f"Dealt to {names[seat]} {_cards(self.hand.hole_cards[seat])}"

    def _decision(self, event: Event, seat: int) -> str:
        if event.kind in ("fold", "check"):
            return f"{event.kind}s"
        added = event.amount - self.bets[seat] * (event.kind == "raise")
        self.bets[seat] += added
        words = f"calls ${added}"
        if event.kind == "raise":
            by, self.price = event.amount - self.price, event.amount
            words = f"raises ${by} to ${event.amount}" if by < event.amount else f"bets ${by}"
        return words + self._pay(seat, added)

    def _street(self, event: Event) -> str:
        earlier = f"{_cards(self.board)} " if self.board else ""
        self.board += event.cards
        self.bets, self.price = [0] * len(self.bets), 0
        return f"*** {_STREETS[event.street].upper()} *** {earlier}{_cards(event.cards)}"

    def play(self) -> Iterator[str]:
        """An uncalled bet goes back after the last action, and before the rest of the board."""
        events = self.view.events
        last = max((n for n, event in enumerate(events) if event.kind in DECISIONS), default=-1)
        returns = [event for event in events if event.kind == "return"]
        later = [event for event in events[last + 1 :] if event.kind == "board"]
        for event in (*events[: last + 1], *returns, *later):
            if event.seat is None:
                yield self._street(event)
            elif event.kind == "return":
                yield f"Uncalled bet (${event.amount}) returned to {self.names[event.seat]}"
            elif event.kind in DECISIONS:
                yield f"{self.names[event.seat]}: {self._decision(event, event.seat)}"

    def _holding(self, seat: int) -> str:
        return rank_hand((*self.view.shown[seat], *self.view.board)).name

    def ending(self) -> Iterator[str]:
        view, names = self.view, self.names
        paid = pot_awards(self.hand) or [dict(enumerate(self.hand._by_seat("won")))]
        if shows := [e.seat for e in view.events if e.kind == "show" and e.seat is not None]:
            yield "*** SHOW DOWN ***"
            for seat in shows:
                yield f"{names[seat]}: shows {_cards(view.shown[seat])} ({self._holding(seat)})"
            unshown = (s for s in self.order if view.status[s] != "folded" and s not in shows)
            yield from (f"{names[seat]}: mucks hand" for seat in unshown)
        sides = [f"side pot-{n}" if len(paid) > 2 else "side pot" for n in range(1, len(paid))]
        pots = dict(zip(["main pot" if sides else "pot", *sides], paid, strict=True))
        for pot, takes in reversed(pots.items()):
            yield from (f"{names[s]} collected ${n} from {pot}" for s, n in takes.items() if n)
        yield "*** SUMMARY ***"
        sizes = (f" {pot.capitalize()} ${sum(takes.values())}." for pot, takes in pots.items())
        yield f"Total pot ${view.pot}{''.join(sizes) if sides else ''} | Rake ${self.hand.rake}"
        if view.board:
            yield f"Board {_cards(view.board)}"
        yield from map(self._seat_summary, sorted(names))

    def _seat_summary(self, seat: int) -> str:
        view, won = self.view, self.hand._by_seat("won")[seat]
        holders = (view.button, *self.from_small_blind)
        roles = zip((" (button)", " (small blind)", " (big blind)"), holders, strict=False)
        who = self.names[seat] + "".join(role for role, holder in roles if holder == seat)
        folds = [e.street for e in view.events if e.kind == "fold" and e.seat == seat]
        if folds:
            end = f"folded on the {_STREETS[folds[0]]}" if folds[0] else "folded before Flop"
        elif view.shown[seat]:
            result = f"won (${won})" if won else "lost"
            end = f"showed {_cards(view.shown[seat])} and {result} with {self._holding(seat)}"
        else:
            end = f"collected (${won})" if won else "mucked"
        return f"Seat {seat + 1}: {who} {end}"


class StarsText:
    """The text of a .txt file. Hands are dated a second apart, from when the file was begun."""

    holds = "PokerStars text"

    def __init__(self) -> None:
        self._begun = datetime.now(UTC)
        self._names = UniqueNames(_plain)

    def hand(self, number: int, hand: Hand, players: Sequence[str] | None) -> str:
        view = whole_view(hand)
        table = view.table
        if not view.done:
            raise HoldemError("PokerStars text holds only finished hands; write this one as PHH")
        if problem := _unwritable(table):
            raise HoldemError(f"PokerStars text cannot state {problem}; write this hand as PHH")
        text = _Text(hand, view, self._names.of(players, view))
        body = "\n".join([*text.opening(), *text.play(), *text.ending()])
        # Trackers drop a hand whose number they have, so it is a hash, longer than a site's own.
        digest = hashlib.sha256(f"{number}{body}".encode()).digest()
        name = 10**14 + int.from_bytes(digest[:8]) % (9 * 10**14)
        limit = table.betting == "fixed_limit"
        stakes = (table.small_bet, table.big_bet) if limit else (table.small_blind, table.big_blind)
        whole = (
            f"PokerStars Hand #{name}:  Hold'em {_GAMES[table.betting]} "
            f"(${stakes[0]}/${stakes[1]} USD) - "
            f"{self._begun + timedelta(seconds=number):%Y/%m/%d %H:%M:%S} UTC\n{body}\n\n\n\n"
        )
        require_readable(whole, hand, self.holds, read_stars)
        return whole

    def end(self) -> str:
        return ""
