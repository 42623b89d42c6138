"""What happens in a hand: events from its record, actions back from events, and their words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from holdem_env.cards.notation import card_names
from holdem_env.engine.pots import first_to_show
from holdem_env.engine.state import BOARD, LOGGED_TOTAL, NOBODY, Record
from holdem_env.game.actions import RaiseTo

STREET_NAMES = ("preflop", "flop", "turn", "river")

EventKind: TypeAlias = Literal[
    "ante", "blind", "hole", "fold", "check", "call", "raise", "board", "return", "show", "win"
]
Status: TypeAlias = Literal["active", "all_in", "folded", "out"]
# What a player does, by the kind of event or its `verb`. The gap takes the event's amount.
PHRASES = {
    "ante": "antes {}",
    "blind": "posts {}",
    "straddle": "straddles {}",
    "hole": "is dealt",
    "fold": "folds",
    "check": "checks",
    "call": "calls {}",
    "bet": "bets {}",
    "raise": "raises to {}",
    "return": "takes back {}",
    "show": "shows",
    "win": "wins {}",
}
DECISIONS: tuple[EventKind, ...] = ("fold", "check", "call", "raise")
_BOARD_PLACES = {
    1: slice(BOARD, BOARD + 3),
    2: slice(BOARD + 3, BOARD + 4),
    3: slice(BOARD + 4, BOARD + 5),
}


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened on a `street` (0 to 3), to a `seat` or, for the board, to None.

    `kind` is "ante", "blind" (a straddle too), "hole", "fold", "check", "call", "raise" (a first
    bet too), "board", "return" (of an uncalled bet), "show" or "win". `amount` is the street total
    for "raise", and otherwise the chips that moved. `cards` are those dealt or shown.
    """

    kind: EventKind
    street: int
    seat: int | None = None
    amount: int = 0
    cards: tuple[str, ...] = ()

    def __str__(self) -> str:
        cards = " ".join(self.cards)
        if self.kind == "board":
            return f"{STREET_NAMES[self.street]}: {cards}"
        return f"seat {self.seat} {PHRASES[self.kind].format(self.amount)} {cards}".rstrip()


def seats_from(first: int, seats: int, players: int) -> list[int]:
    """The members of a set of seats, clockwise from `first`."""
    order = ((first + step) % players for step in range(players))
    return [seat for seat in order if seats >> seat & 1]


class ActionEvents:
    """The events of a hand's actions. Each is made once, however often the hand is looked at.

    Attributes:
        count: The entries of the action log that it has been given.
        by_street: Their events.
        put_in: By seat, the blind and all bets.
    """

    def __init__(self, t: Record) -> None:
        blinds = t["seats"]["blind"].tolist()
        self.count, self.put_in = 0, blinds.copy()
        self.by_street: tuple[list[Event], ...] = ([], [], [], [])
        self._bets = [blinds, *([0] * len(blinds) for _ in _BOARD_PLACES)]

    def add(self, entries: list[int]) -> Self:
        """Takes the next entries of the log."""
        for entry in entries:
            seat, street, kind = entry >> 4 & 15, entry >> 2 & 3, DECISIONS[entry & 3]
            bets = self._bets[street]
            # A site may fold a player after the bets were gathered in.
            total = bets[seat] if kind == "fold" else entry >> 8 & LOGGED_TOTAL
            added, bets[seat] = total - bets[seat], total
            self.put_in[seat] += added
            amount = total if kind == "raise" else added
            self.by_street[street].append(Event(kind, street, seat, amount))
        self.count += len(entries)
        return self


def list_events(t: Record, players: int, actions: ActionEvents, viewer: int | None) -> list[Event]:
    """The public events, and the deal of the viewer's own cards."""
    cards, seated, button = t["cards"].tolist(), int(t["seated"]), int(t["button"])
    antes, blinds = t["seats"]["ante"].tolist(), t["seats"]["blind"].tolist()
    order = seats_from(button + (seated.bit_count() > 2), seated, players)
    events = [Event("ante", 0, seat, antes[seat]) for seat in order if antes[seat]]
    events += [Event("blind", 0, seat, blinds[seat]) for seat in order if blinds[seat]]
    if viewer is not None and viewer in order:
        events.append(
            Event("hole", 0, viewer, cards=card_names(cards[2 * viewer : 2 * viewer + 2]))
        )

    last_street = int(t["street"])
    for street in range(last_street + 1):
        if street:
            events.append(Event("board", street, cards=card_names(cards[_BOARD_PLACES[street]])))
        events += actions.by_street[street]
    if t["actor"] != NOBODY:
        return events

    committed, won = t["seats"]["committed"].tolist(), t["seats"]["won"].tolist()
    for seat in order:
        if (uncalled := actions.put_in[seat] - committed[seat]) > 0:
            events.append(Event("return", last_street, seat, uncalled))
    for seat in seats_from(first_to_show(t), int(t["shown"]), players) if t["shown"] else ():
        shown = card_names(cards[2 * seat : 2 * seat + 2])
        events.append(Event("show", last_street, seat, cards=shown))
    return events + [Event("win", last_street, seat, won[seat]) for seat in order if won[seat]]


def played_actions(events: Iterable[Event]) -> list[int | RaiseTo]:
    """The players' decisions among the events, as `Hand.step` takes them."""
    return [
        RaiseTo(event.amount) if event.kind == "raise" else int(event.kind != "fold")
        for event in events
        if event.kind in DECISIONS
    ]


def position_names(status: Sequence[Status], button: int) -> list[str]:
    """Each seat's position, such as "BTN" or "UTG"; empty for a seat that is out."""
    clockwise = ((button + step) % len(status) for step in range(len(status)))
    order = [seat for seat in clockwise if status[seat] != "out"]
    others = max(0, len(order) - 3)
    late = ["LJ", "HJ", "CO"][max(0, 4 - others) :]
    early = [f"UTG+{after}" if after else "UTG" for after in range(others - len(late))]
    names = ["BTN", "BB"] if len(order) == 2 else ["BTN", "SB", "BB", *early, *late]
    named = dict(zip(order, names, strict=True))
    return [named.get(seat, "") for seat in range(len(status))]


def verb(event: Event, earlier: Sequence[Event]) -> str:
    """The event's kind, or else "straddle", or "bet" for the first raise of a later street."""
    if event.kind == "blind":
        blinds = [each.amount for each in earlier if each.kind == "blind"]
        return "straddle" if len(blinds) > 1 and event.amount > max(blinds) else "blind"
    if event.kind != "raise" or not event.street:
        return event.kind
    last = next((other for other in reversed(earlier) if other.kind == "raise"), None)
    return "raise" if last and last.street == event.street else "bet"
