"""A hand's events from its record and its action log, and the actions back from the events."""

from collections.abc import Iterable

from holdem_env.cards.notation import card_names
from holdem_env.engine.pots import first_to_show
from holdem_env.engine.state import BOARD, LOGGED_TOTAL, NOBODY, Record
from holdem_env.game.actions import RaiseTo
from holdem_env.game.view import Event, EventKind

_KINDS: tuple[EventKind, ...] = ("fold", "check", "call", "raise")
_BOARD_PLACES = {
    1: slice(BOARD, BOARD + 3),
    2: slice(BOARD + 3, BOARD + 4),
    3: slice(BOARD + 4, BOARD + 5),
}


def seats_from(first: int, seats: int, players: int) -> list[int]:
    """The members of a set of seats, clockwise from `first`."""
    order = ((first + step) % players for step in range(players))
    return [seat for seat in order if seats >> seat & 1]


def list_events(t: Record, players: int, log: list[int], viewer: int | None) -> list[Event]:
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

    put_in = blinds.copy()
    last_street = int(t["street"])
    for street in range(last_street + 1):
        bets = [0] * players if street else blinds
        if street:
            events.append(Event("board", street, cards=card_names(cards[_BOARD_PLACES[street]])))
        for entry in (entry for entry in log if entry >> 2 & 3 == street):
            seat, kind, total = entry >> 4 & 15, _KINDS[entry & 3], entry >> 8 & LOGGED_TOTAL
            if kind == "fold":  # a site may fold a player after the bets were gathered in
                total = bets[seat]
            added, bets[seat] = total - bets[seat], total
            put_in[seat] += added
            events.append(Event(kind, street, seat, total if kind == "raise" else added))
    if t["actor"] != NOBODY:
        return events

    committed, won = t["seats"]["committed"].tolist(), t["seats"]["won"].tolist()
    for seat in order:
        if put_in[seat] > committed[seat]:
            events.append(Event("return", last_street, seat, put_in[seat] - committed[seat]))
    for seat in seats_from(first_to_show(t), int(t["shown"]), players) if t["shown"] else ():
        shown = card_names(cards[2 * seat : 2 * seat + 2])
        events.append(Event("show", last_street, seat, cards=shown))
    return events + [Event("win", last_street, seat, won[seat]) for seat in order if won[seat]]


def played_actions(events: Iterable[Event]) -> list[int | RaiseTo]:
    """The players' decisions among the events, as `Hand.step` takes them."""
    return [
        RaiseTo(event.amount) if event.kind == "raise" else int(event.kind != "fold")
        for event in events
        if event.kind in _KINDS
    ]
