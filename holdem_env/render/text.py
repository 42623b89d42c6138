"""A hand in words: positions, actions and the table as text."""

from collections.abc import Sequence

from holdem_env.game.view import STREET_NAMES, Event, Status, View
from holdem_env.limits import MOST_FINITE

_RECENT_EVENTS = 12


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
    """The event's kind, except that the first raise of a later street is a "bet"."""
    opened = any(other.kind == "raise" and other.street == event.street for other in earlier)
    return "bet" if event.kind == "raise" and event.street and not opened else event.kind


def render_text(view: View) -> str:
    """The table as one seat sees it."""
    board = " ".join(view.board) or "-"
    lines = [f"{STREET_NAMES[view.street].capitalize()}   board {board}   pot {view.pot}"]
    for seat, status in enumerate(view.status):
        own = view.hole_cards if seat == view.seat else view.shown[seat]
        cards = " ".join(own) or ("" if status in ("folded", "out") else "?? ??")
        stack = "unlimited" if view.stacks[seat] > MOST_FINITE else view.stacks[seat]
        notes = [
            f"bet {view.bets[seat]}" if view.bets[seat] else "",
            "" if status == "active" else status.replace("_", "-"),
            f"{view.payoffs[seat]:+}" if view.payoffs else "",
        ]
        turn, button = ">" * (seat == view.actor), "(B)" * (seat == view.button)
        line = f"{turn:1} seat {seat:<2} {button:3} {cards:5} {stack:>9}  "
        lines.append((line + "  ".join(filter(None, notes))).rstrip())
    events = [str(event) for event in view.events if event.kind != "hole"]
    lines.append("; ".join(["..."] * (len(events) > _RECENT_EVENTS) + events[-_RECENT_EVENTS:]))
    if view.seat == view.actor:
        lines.append(f"Legal: {view.legal}")
    return "\n".join(lines)
